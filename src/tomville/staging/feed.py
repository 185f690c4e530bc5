"""Follows the ville: its status now, and the events that led there."""

from collections import deque
from contextlib import suppress

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.staging.entries import Entry, entry, entry_for, said_of
from tomville.staging.look import Record
from tomville.staging.retelling import completed, retold
from tomville.staging.rooms import HERE, rooms_of
from tomville.store import journal

_KEPT_ENTRIES = 60
_KEPT_FINISHED = 12
# Most events are tool calls and changes of status, which the panel does not list.
_HISTORY = 400
# More than this at once, as after a laptop's sleep, is old news: it is listed, but not acted out.
_MOST_ACTED_OUT = 100
# The clock, ages, and messages that have waited too long, change with no event to say so.
_RECHECK_SECONDS = 30.0


def seconds_to_recheck() -> float:
    """Until a feed should be read though nothing has changed. It falls just after each full minute, too."""
    return _RECHECK_SECONDS - clock.now() % _RECHECK_SECONDS + 0.05


def _explains(request: Record, status: Record) -> bool:
    """A request and its agent's turning blocked come in either order, and the request says more."""
    is_pair = (request.get("type"), status.get("status")) == ("request.opened", "blocked")
    return is_pair and request.get("agent") == status.get("agent")


class Feed:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.entries: deque[Entry] = deque(maxlen=_KEPT_ENTRIES)
        self._finished: dict[str, list[Record]] = {}
        self._told: set[str] = set()
        self._seq = 0
        # The event of the newest entry, while it may still be one of a pair.
        self._last_listed: Record = {}
        self.changed()
        self.read()

    def changed(self) -> bool:
        return self._ctx.store.changed()

    def read(self) -> list[Record]:
        """Renews `status` and `rooms`, and gives the new events that are worth acting out."""
        try:
            self._ctx.refresh_settings()
        except Problem as problem:
            self.tell_once(problem.message)
        self.status: Record = perform(self._ctx, "status")
        behind = self.status["seq"] - self._seq
        store = self._ctx.store
        news = journal.tail(store, _HISTORY) if behind > _HISTORY else journal.since(store, self._seq)
        self._seq = self.status["seq"]
        events: list[Record] = []
        for event in (event for event in news if event["seq"] <= self._seq):
            # An agent can write any row, and a bad one would stop every office that opens after it.
            with suppress(KeyError, TypeError, AttributeError):
                self._note(event)
                events.append(event)
        self.rooms = rooms_of(self.status, self._finished)
        for room in self.rooms.values():
            for error in room.facts["errors"]:
                self.tell_once(f"{room.label}: {error}" if room.machine else error)
        return events if behind <= _MOST_ACTED_OUT else []

    def tell_once(self, trouble: str) -> None:
        if trouble not in self._told:
            self._told.add(trouble)
            self._last_listed = {}
            self.entries.append(entry(clock.stamp(), "", trouble, "unknown"))

    def _note(self, event: Record) -> None:
        machine = HERE
        if event["type"] == "machine.event":
            machine, event = event["machine"], retold(event)
        if listed := entry_for(event):
            self._list(said_of(machine, listed) if machine else listed, event)
        if event["type"] in ("task.moved", "task.taken"):
            self._note_card(machine, completed(event))

    def _list(self, listed: Entry, event: Record) -> None:
        if _explains(self._last_listed, event):
            self._last_listed = {}
            return
        if _explains(event, self._last_listed):
            self.entries.pop()
        self.entries.append(listed)
        self._last_listed = event

    def _note_card(self, machine: str, event: Record) -> None:
        others = [card for card in self._finished.get(machine, ()) if card["id"] != event["task"]]
        closed = [{**event, "id": event["task"]}] if event["column"] == "done" else []
        self._finished[machine] = [*closed, *others][:_KEPT_FINISHED]
