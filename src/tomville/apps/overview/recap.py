"""What happened while the owner was away, from the journal."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import roster
from tomville.apps.overview import needs
from tomville.base import clock
from tomville.base.text import counted, one_line
from tomville.store import journal
from tomville.store.journal import Event

Recap = dict[str, Any]

# Where in the journal the owner's last recap ended, and when.
_SEQ_CURSOR, _TIME_CURSOR = "recap", "recap time"
_MOST_LINES = 10
_LISTS = {"allowed": "approved", "answered": "answered", "denied": "refused", "timed_out": "mishaps"}


def _recap_text(recap: Recap) -> str:
    def cards(key: str) -> list[str]:
        return [
            f"{card['id']} {one_line(card['title'], 70)} ({card['agent'] or 'nobody'})" for card in recap[key]
        ]

    def told(key: str) -> list[str]:
        return [f"{each['agent']}: {one_line(each['text'], 90)}" for each in recap[key]]

    sections = {
        "Finished": cards("finished"),
        "Ready for review": cards("in_review"),
        "Approved": told("approved"),
        "Answered": told("answered"),
        "Refused": told("refused"),
        "Went wrong": told("mishaps"),
        "Stuck now": told("stuck"),
    }
    lines = []
    for heading, items in sections.items():
        if items:
            more = [f"and {len(items) - _MOST_LINES} more"] * (len(items) > _MOST_LINES)
            lines += [f"{heading} ({len(items)})", *(f"  {item}" for item in items[:_MOST_LINES] + more)]
    if recap["waited_minutes"]:
        each = ", ".join(f"{name} {minutes:g}" for name, minutes in recap["waited_by_agent"].items())
        lines.append(f"Agents waited {recap['waited_minutes']:g} minutes for you ({each}).")
    since = f"Since {clock.local(recap['since'])}" if recap["since"] else "So far"
    return "\n".join(
        [f"{since}: {counted(recap['messages'], 'message')} sent.", *(lines or ["Nothing else happened."])]
    )


@action(
    "recap",
    remote=True,
    looks_with={"peek": True},
    writes="store",
    informs=True,
    text=_recap_text,
    examples=("tmv recap", "tmv recap --peek", "tmv recap --since 0"),
)
def recap(
    ctx: Context,
    *,
    since: Annotated[int | None, "From this seq of the journal instead"] = None,
    peek: Annotated[bool, "Do not count this as having looked"] = False,
) -> Recap:
    """Sum up what happened since your last recap."""
    store = ctx.store
    with store.transaction(writes=False):
        start = journal.cursor(store, _SEQ_CURSOR) if since is None else since
        tally = _Tally(journal.cursor(store, _TIME_CURSOR) if since is None else 0)
        for event in _events_after(ctx, start):
            tally.count(event)
        agents, end = roster.team(ctx), journal.last_seq(store)
        stuck = [need for need in needs.waiting(ctx, agents) if need["kind"] != "message"]
    tally.close({agent["name"] for agent in agents if agent["status"] == "blocked"})
    if ctx.by_owner and not peek and since is None:
        with store.transaction():
            journal.move_cursor(store, _SEQ_CURSOR, end)
            journal.move_cursor(store, _TIME_CURSOR, int(clock.now()))
    return tally.as_data() | {"stuck": stuck, "seq": end}


def _events_after(ctx: Context, seq: int) -> Iterator[Event]:
    while events := journal.since(ctx.store, seq):
        yield from events
        seq = events[-1]["seq"]


class _Tally:
    def __init__(self, began: float) -> None:
        self._began = began
        self._cards: dict[str, dict[str, Any]] = {}
        self._lists: dict[str, list[dict[str, str]]] = {name: [] for name in _LISTS.values()}
        self._messages = 0
        self._waited: Counter[str] = Counter()
        # When each agent's wait began; None while it is known not to be waiting.
        self._blocked_at: dict[str, float | None] = {}

    def count(self, event: Event) -> None:
        self._began = self._began or clock.seconds_of(event["time"])
        # An agent can write any event, and one that lacks its facts must not break every later recap.
        match event:
            case {
                "type": "task.moved" | "task.taken",
                "task": str(task),
                "title": str(title),
                "column": column,
                "agent": agent,
            }:
                self._cards[task] = {"id": task, "title": title, "column": column, "agent": agent}
            case {"type": "message.sent"}:
                self._messages += 1
            case {
                "type": "request.settled" | "machine.decided",
                "agent": str(),
                "state": str(state),
                "text": str(text),
            } if state in _LISTS:
                self._note(_LISTS[state], event, text.removeprefix(f"{state}: "))
            case {"type": "agent.status", "agent": str(), "status": status, "previous": previous}:
                self._turn(event, was_blocked=previous == "blocked", is_blocked=status == "blocked")
            case {"type": "agent.left" | "agent.arrived", "agent": str()}:
                self._turn(event, was_blocked=event.get("previous") == "blocked", is_blocked=False)
                if event.get("reason") == "crashed":
                    self._note("mishaps", event, "crashed")

    def close(self, blocked_now: set[str]) -> None:
        for name in blocked_now:
            self._turn({"agent": name, "time": clock.stamp()}, was_blocked=True, is_blocked=False)

    def as_data(self) -> Recap:
        return self._lists | {
            "since": clock.stamp(self._began) if self._began else None,
            "finished": [card for card in self._cards.values() if card["column"] == "done"],
            "in_review": [card for card in self._cards.values() if card["column"] == "review"],
            "messages": self._messages,
            "waited_minutes": round(self._waited.total() / 60, 1),
            "waited_by_agent": {
                name: round(seconds / 60, 1) for name, seconds in self._waited.most_common() if seconds
            },
        }

    def _note(self, heading: str, event: Event, text: str) -> None:
        self._lists[heading].append({"agent": event["agent"], "time": event["time"], "text": text})

    def _turn(self, event: Event, *, was_blocked: bool, is_blocked: bool) -> None:
        name, now = event["agent"], clock.seconds_of(event["time"])
        # A wait that was under way when the recap begins counts from there.
        began = self._blocked_at.get(name, self._began if was_blocked else None)
        if began:
            self._waited[name] += max(0, int(now - began))
        self._blocked_at[name] = now if is_blocked else None
