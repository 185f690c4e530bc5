"""Stands before every route: whose request this is, and whether it may go on."""

from collections import defaultdict
from html import escape
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tomville.apps.web.links import Link, Links, derived
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.web import limits
from tomville.web.address import Address
from tomville.web.refusals import refusal, status_of

KEY_HEADER = "X-Tomville-Key"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    b"content-security-policy": _POLICY.encode(),
    b"cross-origin-opener-policy": b"same-origin",
    b"cross-origin-resource-policy": b"same-origin",
    # Under `no-referrer`, some browsers name no origin even in the page's own calls.
    b"referrer-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
    b"x-frame-options": b"DENY",
}
_CLOSED_DOOR = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark light"><title>Tomville</title>
<h1>The office is locked</h1><p>{}</p></html>
"""


class Visitor(NamedTuple):
    link: Link
    # "web" for the page, "api" for a script.
    surface: str
    # Whether the link or the server allows no change.
    read_only: bool
    # Cookies ignore ports, so any other server on this host is sent ours. Alone, it can only watch.
    lacks_key: bool

    @property
    def only_watches(self) -> bool:
        return self.read_only or self.lacks_key

    def check_may(self, doing: str) -> None:
        if self.read_only:
            raise Problem("read_only", f"This link can only watch, so it cannot {doing}.")
        if self.lacks_key:
            raise Problem(
                "no_key", f"To {doing}, open the link that `tmv web` printed in this browser again."
            )


class Guard:
    """What it lets through has its `Visitor` as `request.user`."""

    def __init__(self, app: ASGIApp, address: Address, links: Links, *, read_only: bool) -> None:
        self.app = app
        self._address = address
        self._links = links
        self._read_only = read_only
        self._allowances: dict[str, limits.Allowance] = defaultdict(limits.Allowance)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS.items(), (b"cache-control", caching)]
            await send(message)

        try:
            responder = self._responder(request)
        except Problem as problem:
            responder = _refusal(request, problem)
        await responder(scope, receive, send_guarded)

    def _responder(self, request: Request) -> ASGIApp:
        origin = self._origin_of(request)
        path, only_reads = request.scope["path"], request.method in ("GET", "HEAD")
        if path == "/" and only_reads and "token" in request.query_params:
            return self._trade(request.query_params["token"], origin)
        request.scope["user"] = visitor = self._visitor(request, origin)
        if not only_reads:
            visitor.check_may("change anything")
        if path.startswith(("/api/", "/page/")):
            self._allowances[visitor.link.id].spend()
        return self.app

    def _origin_of(self, request: Request) -> str:
        """Ours, as this client calls it. A stranger's name can be made to point here, so none is taken."""
        ours, headers = self._address.origins(request.scope["server"][0]), request.headers
        host = headers.get("host", "").lower()
        if host not in ours:
            raise Problem(
                "foreign_host",
                f"This server does not answer to `{one_line(host, 80)}`. If that is your tunnel or proxy, "
                "give its address to `tmv web --public-url`.",
            )
        opens_the_page = request.scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not opens_the_page
        if is_embedded or any(origin not in ours.values() for origin in headers.getlist("origin")):
            raise Problem(
                "foreign_origin",
                "Another site's page may not call this server. If the page is the office behind your proxy, "
                "give its address to `tmv web --public-url`.",
            )
        return ours[host]

    def _trade(self, token: str, origin: str) -> Response:
        """The page's script takes the key from the fragment, which no server is ever sent."""
        link = _known(self._links.find("token", token))
        response = RedirectResponse(f"/#key={derived(token, 'key')}", 303)
        response.set_cookie(
            _cookie_name(origin),
            derived(token, "cookie"),
            max_age=int(link.expires - clock.now()),
            secure=origin.startswith("https:"),
            httponly=True,
            # `strict` would be withheld after a link in a chat or a mail. Only a GET of `/` gains by this.
            samesite="lax",
        )
        return response

    def _visitor(self, request: Request, origin: str) -> Visitor:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            link = _known(self._links.find("token", token.strip()))
            return Visitor(link, "api", self._read_only or link.read_only, lacks_key=False)
        if cookie := request.cookies.get(_cookie_name(origin)):
            link = _known(self._links.find("cookie", cookie))
            has_key = link.has("key", request.headers.get(KEY_HEADER, ""))
            return Visitor(link, "web", self._read_only or link.read_only, lacks_key=not has_key)
        raise Problem(
            "no_token",
            "Open the whole link that `tmv web` printed. A script sends that link's token as "
            "`Authorization: Bearer TOKEN`.",
        )


def _known(link: Link | None) -> Link:
    if not link:
        raise Problem(
            "bad_token", "This link has expired, was revoked or is cut short. `tmv web` prints a new one."
        )
    return link


def _cookie_name(origin: str) -> str:
    """One for each port, as the page's key is, so that two offices on one host keep their own."""
    port = origin.rpartition(":")[2]
    return f"tomville-{port}" if port.isdigit() else "tomville"


def _refusal(request: Request, problem: Problem) -> Response:
    if request.scope["path"] != "/" or "text/html" not in request.headers.get("accept", ""):
        return refusal(problem)
    pieces = escape(problem.message).split("`")
    words = "".join(f"<code>{piece}</code>" if at % 2 else piece for at, piece in enumerate(pieces))
    return HTMLResponse(_CLOSED_DOOR.format(words), status_of(problem))
