"""Follows the ville: its status now, and the events that led there."""

from collections import deque

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.staging.entries import Entry, entry, entry_for
from tomville.staging.look import Record
from tomville.store import journal
from tomville.world.pet import Board, Card, Member

_KEPT_ENTRIES = 60
_KEPT_FINISHED = 12
_LONGEST_TITLE = 80
# Most events are tool calls and changes of status, which the panel does not list.
_HISTORY = 400
# More than this at once, as after a laptop's sleep, is old news: it is listed, but not acted out.
_MOST_ACTED_OUT = 100


def _explains(request: Record, status: Record) -> bool:
    """A request and its agent's turning blocked come in either order, and the request says more."""
    is_pair = (request.get("type"), status.get("status")) == ("request.opened", "blocked")
    return is_pair and request.get("agent") == status.get("agent")


class Feed:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.entries: deque[Entry] = deque(maxlen=_KEPT_ENTRIES)
        # Cards that were closed lately, newest first. The status has only the open ones.
        self.finished: list[Record] = []
        self._told: set[str] = set()
        self._seq = 0
        self._previous: Record = {}
        self.changed()
        self.read()

    def changed(self) -> bool:
        return self._ctx.store.changed()

    def read(self) -> list[Record]:
        """Renews `status`, and gives the new events that are worth acting out."""
        try:
            self._ctx.refresh_settings()
        except Problem as problem:
            self.tell_once(problem.message)
        self.status: Record = perform(self._ctx, "status")
        behind = self.status["seq"] - self._seq
        store = self._ctx.store
        news = journal.tail(store, _HISTORY) if behind > _HISTORY else journal.since(store, self._seq)
        events: list[Record] = [event for event in news if event["seq"] <= self.status["seq"]]
        self._seq = self.status["seq"]
        for event in events:
            self._note(event)
        for error in self.status["errors"]:
            self.tell_once(error)
        return events if behind <= _MOST_ACTED_OUT else []

    def tell_once(self, trouble: str) -> None:
        if trouble not in self._told:
            self._told.add(trouble)
            self._previous = {}
            self.entries.append(entry(clock.stamp(), "", trouble, "unknown"))

    def team(self) -> list[Member]:
        stages = {name: number for number, name in enumerate(self.status["stages"], 1)}
        return [
            Member(
                agent["name"],
                role=agent["role"],
                present=agent["presence"] in ("starting", "running"),
                status=agent["status"],
                seconds=max(0, clock.now() - clock.seconds_of(agent["since"])) if agent["since"] else 0,
                task=agent["task"],
                tool=one_line(agent["tool"][:_LONGEST_TITLE]),
                unread=agent["unread"],
                helpers=agent["subagents"],
                partner=agent["partner"],
                stage=stages.get(agent["name"], 0),
                branch=agent["branch"],
            )
            for agent in self.status["agents"]
        ]

    def board(self) -> Board:
        cards = tuple(
            Card(
                card["id"],
                one_line(card["title"][:_LONGEST_TITLE]),
                card["column"],
                card["agent"],
                card["rounds"],
            )
            for card in self.status["cards"]
        )
        return Board(cards, self.status["columns"]["done"])

    def _note(self, event: Record) -> None:
        if listed := entry_for(event):
            previous, self._previous = self._previous, event
            if _explains(event, previous):
                self.entries.pop()
            if not _explains(previous, event):
                self.entries.append(listed)
        if event["type"] in ("task.moved", "task.taken"):
            others = [card for card in self.finished if card["id"] != event["task"]]
            closed = [{**event, "id": event["task"]}] if event.get("column") == "done" else []
            self.finished = [*closed, *others][:_KEPT_FINISHED]
