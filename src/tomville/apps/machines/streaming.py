"""What a ville that follows this one reads from it."""

import os
import select
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere, presence
from tomville.apps.machines import forms, visits, wire
from tomville.apps.messages import crossing
from tomville.base.errors import Problem
from tomville.base.files import version_of, write_atomically
from tomville.store import journal

Record = dict[str, Any]

_POLL_MILLISECONDS = 100
_STDOUT = 1


class Stream:
    """The events after a cursor, in batches. A checkpoint ends each, with what else is new."""

    def __init__(self, ctx: Context, request: Record, since: int | None) -> None:
        self._ctx = ctx
        self._store_file = os.stat(ctx.store.path)
        self._name = visits.admit(ctx, request)
        self._beat = max(forms.count(request.get("beat")), 1)
        self._is_reset = since is not None and not wire.is_same_journal(ctx.store, since, request.get("mark"))
        self._seq = journal.last_seq(ctx.store) if since is None or self._is_reset else since
        self._mark = wire.mark_of(ctx.store, self._seq)
        self._status: Record = {}
        self._last_letter = 0
        # A stream whose reader vanished without a word would go on until TCP gives up.
        self._claim = ctx.ville.private / f"visitor-{self._name}.stream"
        write_atomically(self._claim, b"", 0o600)
        self._claimed = version_of(self._claim)

    def lines(self) -> Iterator[Record]:
        # Either store may have been restored since the last stream.
        crossing.offer_again(self._ctx, self._name)
        # With no event asked for, it reports only that the reader has gone.
        reader = select.poll()
        reader.register(_STDOUT, 0)
        due, is_behind = 0.0, False
        while not reader.poll(0 if is_behind or not due else _POLL_MILLISECONDS):
            is_due = time.monotonic() >= due
            if self._ctx.store.changed() or is_due or is_behind:
                if not self._is_current():
                    return
                # As an office does. Without a keeper, mail would wait and statuses go stale.
                if is_due and presence.everyone_present(self._ctx):
                    self._ctx.start_keeper()
                events, news = self._news()
                is_behind = len(events) == wire.MOST_EVENTS or bool(news["letters"])
                if events or news["status"] or news["letters"] or is_due:
                    yield from events
                    yield {"type": wire.CHECKPOINT, "seq": self._seq, "mark": self._mark, **news}
                    self._is_reset, due = False, time.monotonic() + self._beat

    def _is_current(self) -> bool:
        store = self._ctx.store
        with suppress(OSError):
            return (
                os.path.samestat(self._store_file, os.stat(store.path))
                and wire.is_same_journal(store, self._seq, self._mark)
                and version_of(self._claim) == self._claimed
                and self._name in elsewhere.visitors(self._ctx)
            )
        return False

    def _news(self) -> tuple[list[Record], Record]:
        ctx = self._ctx
        with suppress(Problem):
            ctx.refresh_settings()
        # The status comes after the events, so that it is never behind them.
        events = journal.since(ctx.store, self._seq, wire.MOST_EVENTS)
        rows = crossing.unsent(ctx, self._name, after=self._last_letter)
        is_catching_up = len(events) == wire.MOST_EVENTS and bool(self._status)
        status = self._status if is_catching_up else visits.own_status(ctx)
        changes = {key: value for key, value in status.items() if self._status.get(key, ...) != value}
        self._status = status
        self._last_letter = rows[-1]["number"] if rows else self._last_letter
        if events:
            self._seq = events[-1]["seq"]
            self._mark = wire.mark_of(ctx.store, self._seq)
        news = {"name": self._name, "reset": self._is_reset, "status": changes}
        letters = [crossing.as_letter(ctx, row) for row in rows]
        # An agent may have written an event of any size, or one that looks like a checkpoint.
        return [_sendable(event) for event in events], news | {"letters": letters}


def _sendable(event: Record) -> Record:
    flat = forms.event(event)
    return flat | {"type": "unreadable"} if flat["type"] == wire.CHECKPOINT else flat
