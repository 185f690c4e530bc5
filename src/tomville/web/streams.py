"""Server-sent events: the journal for scripts, and everything that the page shows."""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractContextManager, aclosing, suppress
from functools import partial

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from tomville.apps.web.links import Link, Links
from tomville.base import clock
from tomville.base.errors import WrongUsage
from tomville.base.text import as_json
from tomville.store.database import LARGEST_INTEGER
from tomville.store.journal import KEPT_WHOLE
from tomville.web import arguments, chronicle, limits, operations
from tomville.web.guard import Visitor
from tomville.web.hub import Hub
from tomville.web.picture.theatre import Seat

PING_SECONDS = 15

_PING = ": ping\n\n"
# The second asks nginx and its kind not to hold events back.
_HEADERS = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no")]

# Gives what is new each time that it is asked, which may be nothing. It rings its bell if it has more.
Source = AsyncGenerator[str, None]


class Streams:
    def __init__(self, hub: Hub, links: Links, *, demo: bool) -> None:
        self._hub, self._links, self._demo = hub, links, demo
        self._open = limits.Quota(limits.STREAMS, "streams open")

    async def events(self, request: Request) -> ASGIApp:
        since = arguments.in_query(request, {"since": str}).get("since")
        # A browser that reconnects by itself repeats the address that it began with.
        since = request.headers.get("last-event-id") or since
        source = partial(self._journal, None if since is None else _number(since, "Last-Event-ID or `since`"))
        return partial(self._respond, source, for_page=False)

    async def page(self, request: Request) -> ASGIApp:
        given = arguments.in_query(
            request, {"since": str, "columns": str, "rows": str, "still": bool, "rooms": str}
        )
        since = _number(given["since"], "`since`") if "since" in given else None
        columns, rows = (_number(given.get(name, "0"), f"`{name}`") for name in ("columns", "rows"))
        still, rooms = given.get("still") is True, str(given.get("rooms", "here"))
        take_seat = partial(self._hub.seat, columns, rows, still, rooms)
        source = partial(self._page, request.user, since, take_seat)
        return partial(self._respond, source, for_page=True)

    async def _journal(self, seq: int | None, bell: asyncio.Event) -> Source:
        if seq is None:
            seq = self._hub.chronicle.end
            # With no data, this is no event. It gives the reader a place to resume from.
            yield f"id: {seq}\n\n"
        elif seq < (whole := self._hub.chronicle.end - KEPT_WHOLE):
            yield _event("pruned", as_json({"seq": whole}))
        while True:
            if seq > self._hub.chronicle.end and not self._hub.trouble:
                seq = self._hub.chronicle.end
                yield f"id: {seq}\n" + _event("reset", as_json({"seq": seq}))
            elif lines := await self._hub.chronicle.after(seq):
                seq = lines[-1].seq
                bell.set()
                yield "".join(f"id: {line.seq}\ndata: {line.text}\n\n" for line in lines)
            else:
                yield ""

    async def _page(
        self,
        visitor: Visitor,
        since: int | None,
        take_seat: Callable[[], AbstractContextManager[Seat]],
        _bell: asyncio.Event,
    ) -> Source:
        hub = self._hub
        had: dict[str, str] = {}
        greeted: object = None
        seq = hub.seq if since is None else since
        with take_seat() as seat:
            while True:
                journal, seq = await self._journal_for_page(seq)
                news = []
                if greeted != (hub.colours, hub.apps):
                    greeted = hub.colours, hub.apps
                    news.append(("hello", self._hello(visitor)))
                news += seat.news()
                latest = {"trouble": as_json({"message": hub.trouble}), **hub.parts}
                news += [(name, text) for name, text in latest.items() if text != had.get(name)]
                had = latest
                yield "".join(_event(name, text) for name, text in news + journal)

    async def _journal_for_page(self, seq: int) -> tuple[list[tuple[str, str]], int]:
        """A page that is far behind reads everything afresh, which is quicker than hearing it all."""
        end = self._hub.chronicle.end
        if (seq > end and not self._hub.trouble) or end - seq > chronicle.KEPT:
            return [("reset", as_json({"seq": end}))], end
        lines = await self._hub.chronicle.after(seq)
        return [("journal", line.text) for line in lines], lines[-1].seq if lines else seq

    def _hello(self, visitor: Visitor) -> str:
        return as_json(
            {
                "read_only": visitor.only_watches,
                "demo": self._demo,
                "colours": self._hub.colours,
                "actions": operations.offered(self._hub.apps, only_watches=visitor.only_watches),
                "ping_seconds": PING_SECONDS,
            }
        )

    async def _respond(
        self,
        source_for: Callable[[asyncio.Event], Source],
        scope: Scope,
        receive: Receive,
        send: Send,
        *,
        for_page: bool,
    ) -> None:
        link: Link = scope["user"].link
        with self._open.one_for(link.id), self._hub.bell(for_page=for_page) as bell:
            await self._hub.renew()
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            gone = asyncio.create_task(_disconnection(receive))
            gone.add_done_callback(lambda _: bell.set())
            try:
                if scope["method"] == "GET":
                    async with aclosing(source_for(bell)) as source:
                        await self._pour(source, bell, link, gone, send)
            finally:
                gone.cancel()
        await send({"type": "http.response.body"})

    async def _pour(
        self, source: Source, bell: asyncio.Event, link: Link, gone: asyncio.Task[None], send: Send
    ) -> None:
        loop = asyncio.get_running_loop()
        next_ping = loop.time() + PING_SECONDS
        while not (gone.done() or self._hub.is_closing):
            bell.clear()
            text = await anext(source) or (_PING if loop.time() >= next_ping else "")
            if link not in self._links.valid():
                return
            if text:
                body = text.encode("utf-8", "replace")
                await send({"type": "http.response.body", "body": body, "more_body": True})
                next_ping = loop.time() + PING_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(min(next_ping - loop.time(), link.expires - clock.now())):
                    await bell.wait()
            # A bell that has rung already lets nobody else in.
            await asyncio.sleep(0)


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _event(name: str, text: str) -> str:
    return f"event: {name}\ndata: {text}\n\n"


def _number(text: object, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", str(text)) or int(str(text)) > LARGEST_INTEGER:
        raise WrongUsage(f"{what} must be a whole number, 0 or more.")
    return int(str(text))
