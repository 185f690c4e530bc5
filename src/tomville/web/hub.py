"""Follows the ville once for all who watch it, and rings for them when there is news.

Nothing is queued for a viewer. Each fetches the latest when it is ready, so one that stalls costs nothing.
"""

import asyncio
import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tomville.actions.context import Context
from tomville.art.themes import fault_of, theme_or_default
from tomville.base.errors import Problem
from tomville.base.text import as_json
from tomville.staging.feed import Feed, seconds_to_recheck
from tomville.web.calls import Remote
from tomville.web.chronicle import Chronicle
from tomville.web.picture.theatre import Seat, Theatre
from tomville.web.refusals import Faults
from tomville.web.threads import aside

_RETRY_SECONDS = 2.0
# Between two readings, so that a flood of changes leaves time for calls.
_REST_SECONDS = 0.03


class Hub:
    def __init__(self, ctx: Context, faults: Faults) -> None:
        self._ctx = ctx.reopened()
        self._ctx.dialogue = Remote("web")
        self._faults = faults
        self._feed = Feed(self._ctx)
        self._theatre = Theatre(self._ctx, self._feed)
        self.chronicle = Chronicle(self._ctx)
        self._store_file = os.stat(self._ctx.store.path)
        # For pages: the latest `entries` and `state`, encoded.
        self.parts: dict[str, str] = {}
        self.trouble = ""
        self.is_closing = False
        self._bells: set[asyncio.Event] = set()
        self._page_bells: set[asyncio.Event] = set()
        self._woken = asyncio.Event()
        self._reading = asyncio.Lock()
        self._played_until = time.monotonic()
        self._next_step: asyncio.TimerHandle | None = None
        self._take_stock()

    def wake(self) -> None:
        self._woken.set()

    def send_away(self) -> None:
        self.is_closing = True
        self.wake()
        _ring(self._bells)

    async def run(self) -> None:
        """Until it is sent away, or raises because the store is gone."""
        try:
            await self._keep_up()
        finally:
            async with self._reading:
                self._ctx.close()

    async def _keep_up(self) -> None:
        while not self.is_closing:
            patience = _RETRY_SECONDS if self.trouble else seconds_to_recheck()
            with suppress(TimeoutError):
                async with asyncio.timeout(patience if self._bells else None):
                    await self._woken.wait()
            self._woken.clear()
            self._check_store_is_in_place()
            if self._bells:
                await self.renew()
                await asyncio.sleep(_REST_SECONDS)

    def _check_store_is_in_place(self) -> None:
        """SQLite goes on reading a file that was moved, so viewers would be shown a ville that is over."""
        path = self._ctx.store.path
        with suppress(OSError):
            if os.path.samestat(self._store_file, os.stat(path)):
                return
        raise Problem("store_replaced", f"{path} was moved or replaced. Start `tmv web` again.")

    @contextmanager
    def bell(self, *, for_page: bool) -> Iterator[asyncio.Event]:
        """The hub reads nothing for nobody, so a newcomer calls `renew` next."""
        bell = asyncio.Event()
        self._bells.add(bell)
        if for_page:
            self._page_bells.add(bell)
        self.wake()
        try:
            yield bell
        finally:
            self._bells.remove(bell)
            self._page_bells.discard(bell)

    @contextmanager
    def seat(self, columns: int, rows: int, still: bool, rooms: str) -> Iterator[Seat]:
        self._play()
        seat = self._theatre.enter(columns, rows, still, rooms)
        self._play()
        try:
            yield seat
        finally:
            self._theatre.leave(seat)

    async def renew(self) -> None:
        async with self._reading:
            if self.is_closing:
                return
            trouble = ""
            # Each apart: a status that cannot be made must not hold up the journal.
            for read in (self._follow, self.chronicle.renew):
                try:
                    await read()
                except Exception as error:  # noqa: BLE001
                    trouble = self._faults.worded(error).message
            self.trouble = trouble
        _ring(self._bells)

    async def _follow(self) -> None:
        if self._page_bells:
            events = await aside(self._feed.read)
            self._take_stock()
            self._play()
            self._theatre.follow(events)
            self._play()

    def _take_stock(self) -> None:
        feed, theme = self._feed, self._ctx.settings["theme"]
        if fault := fault_of(theme):
            feed.tell_once(fault)
        self.colours = theme_or_default(theme).colours
        self.apps: list[str] = feed.status["apps"]
        self.seq: int = feed.status["seq"]
        self.parts["entries"] = as_json([entry._asdict() for entry in feed.entries])
        # The same object while it is equal, which spares each viewer from comparing it.
        if (state := as_json(feed.status)) != self.parts.get("state"):
            self.parts["state"] = state

    def _play(self) -> None:
        """Brings the worlds up to now, and sets the time of their next step.

        So it is called before a change to them, which must happen now, and again after it.
        """
        before, self._played_until = self._played_until, time.monotonic()
        if self._next_step:
            self._next_step.cancel()
        self._theatre.advance(self._played_until - before)
        if (wait := self._theatre.seconds_to_next_step()) < math.inf:
            self._next_step = asyncio.get_running_loop().call_later(wait, self._step)

    def _step(self) -> None:
        try:
            self._play()
        except Exception as error:  # noqa: BLE001
            self.trouble = self._faults.worded(error).message
        _ring(self._page_bells)


def _ring(bells: set[asyncio.Event]) -> None:
    for bell in bells:
        bell.set()
