"""The journal for many readers: its newest events are read and encoded once for all."""

from collections import deque
from collections.abc import Iterable
from contextlib import closing
from itertools import takewhile
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.base.text import as_json
from tomville.store import journal
from tomville.web.threads import aside

KEPT = 200


class Line(NamedTuple):
    seq: int
    text: str


class Chronicle:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._recent: deque[Line] = deque()
        # `_recent` has every event after the first of these, up to the second.
        self._start = self.end = journal.last_seq(ctx.store)

    async def renew(self) -> None:
        end, lines = await aside(self._read)
        if not lines and end != self.end:
            self._recent.clear()
            self._start = end
        self._recent += lines
        self.end = end
        while len(self._recent) > KEPT:
            self._start = self._recent.popleft().seq

    async def after(self, seq: int) -> list[Line]:
        """The next ones, oldest first."""
        if seq >= self._start:
            return list(takewhile(lambda line: line.seq > seq, reversed(self._recent)))[::-1]
        lines = await aside(lambda: self._older(seq))
        return [line for line in lines if line.seq <= self.end]

    def _read(self) -> tuple[int, list[Line]]:
        store = self._ctx.store
        with store.transaction(writes=False):
            end = journal.last_seq(store)
            return end, _lines(journal.since(store, self.end, KEPT)) if end - self.end <= KEPT else []

    def _older(self, seq: int) -> list[Line]:
        with closing(self._ctx.reopened()) as ctx:
            return _lines(journal.since(ctx.store, seq, KEPT))


def _lines(events: Iterable[journal.Event]) -> list[Line]:
    return [Line(event["seq"], as_json(event)) for event in events]
