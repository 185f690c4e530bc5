"""Every route, behind the guard."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tomville.actions import gating, registry
from tomville.actions.context import Context
from tomville.apps.web.links import Links
from tomville.base.errors import Problem
from tomville.base.text import one_line, suggestion
from tomville.web import openapi
from tomville.web.calls import Calls
from tomville.web.hub import Hub
from tomville.web.operations import ROOT, operations
from tomville.web.refusals import Faults, answer, refusal
from tomville.web.streams import Streams

_PACKAGE = Path(__file__).parent

Handler = Callable[[Request], Awaitable[ASGIApp]]


class App:
    def __init__(self, ctx: Context, links: Links, hub: Hub, faults: Faults) -> None:
        self._faults = faults
        self._calls = Calls(ctx, links, hub.wake)
        self._files = StaticFiles(directory=_PACKAGE / "static")
        streams = Streams(hub, links, demo=ctx.is_scratch)
        # By path, then by method. `/static/` stands for all that is under it.
        self.routes: dict[str, dict[str, Handler]] = defaultdict(dict)
        self.routes |= {
            "/": {"GET": self._page},
            "/static/": {"GET": self._file},
            "/page/stream": {"GET": streams.page},
            f"{ROOT}/events": {"GET": streams.events},
            f"{ROOT}/openapi.json": {"GET": self._description},
        }
        for operation in operations():
            self.routes[operation.path][operation.method] = partial(self._calls.answer, operation=operation)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def send_noted(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            responder = await self._responder(Request(scope, receive))
            await responder(scope, receive, send_noted)
        except Exception as error:  # noqa: BLE001
            problem = self._faults.worded(error)
            # A stream is just cut, and its reader resumes.
            if not has_begun:
                await refusal(problem)(scope, receive, send)

    async def _responder(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        handlers = self.routes.get("/static/" if path.startswith("/static/") else path)
        if not handlers:
            raise self._no_route(path)
        if handler := handlers.get("GET" if request.method == "HEAD" else request.method):
            return await handler(request)
        response = refusal(Problem("wrong_method", f"This route takes {' or '.join(handlers)}."))
        response.headers["Allow"] = ", ".join(handlers)
        return response

    async def _page(self, _: Request) -> ASGIApp:
        return FileResponse(_PACKAGE / "static/index.html")

    async def _file(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        try:
            return await self._files.get_response(path.removeprefix("/static/"), request.scope)
        except HTTPException:
            raise self._no_route(path) from None

    async def _description(self, _: Request) -> ASGIApp:
        return answer(openapi.document(gating.apps_of_ville(self._calls.context("api"))))

    def _no_route(self, path: str) -> Problem:
        shown = one_line(path, 80)
        words = shown.removeprefix(ROOT).strip("/").replace("/", " ")
        meant = registry.ALIASES.get(words, words).replace(" ", "/")
        known = [each.removeprefix(f"{ROOT}/") for each in self.routes if each.startswith(ROOT)]
        near = suggestion(meant, known) if path.startswith(ROOT) else ""
        return Problem("no_route", f"There is no `{shown}`.{near} {ROOT}/openapi.json lists the routes.")
