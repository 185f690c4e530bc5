"""Sends what is due. An occurrence and its messages commit together, so each is sent once."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tomville.actions import callers, gating
from tomville.actions.context import Context
from tomville.apps.calendar import due, events, messages, text, timing
from tomville.apps.calendar.briefing import EVERYONE, is_stamp
from tomville.apps.messages import addresses, mailbox
from tomville.apps.tasks import board
from tomville.base import clock, dates, limits
from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE, is_name
from tomville.base.text import clean, one_line
from tomville.store import journal
from tomville.store.database import Row

Fired = dict[str, Any]

LATE_SECONDS = 120
MOST_A_MINUTE = 20

_ROWS = 2000
_RECENT = """SELECT count(*) FROM (SELECT via, time FROM messages WHERE recipient = ? ORDER BY number DESC
    LIMIT 200) WHERE via IN ('calendar', 'scheduler') AND time > ? AND time <= ?"""


def run(ctx: Context, most_seconds: float) -> list[Fired]:
    """What has no time left, or would crowd its recipient, stays due."""
    deadline, fired = time.monotonic() + most_seconds, []
    for outcome in _Round(ctx).outcomes():
        fired += [outcome] if outcome else []
        if time.monotonic() > deadline:
            break
    return fired


class _Round:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._store, self._now = ctx, ctx.store, clock.now()
        self._members = callers.members(ctx)
        self._crowded: set[str] = set()

    def outcomes(self) -> Iterator[Fired | None]:
        stamp = clock.stamp(self._now)
        for table in due.TABLES:
            query = f"SELECT number FROM {table} WHERE next <= ? AND {is_stamp('next')} ORDER BY next, number"
            for (number,) in self._store.rows(f"{query} LIMIT {_ROWS}", stamp):
                yield self._fire(table, number)
            for number in due.sent_by_a_wrong_clock(self._ctx, table, _ROWS):
                self._bring_back(table, number)
                yield None
        query = f"SELECT number FROM {due.UNREMINDED} AND due <= ? ORDER BY due LIMIT {_ROWS}"
        for (number,) in self._store.rows(query, stamp):
            yield self._remind(number)

    def _fire(self, table: str, number: int) -> Fired | None:
        row = self._row(table, number)
        if not row or not row["next"]:
            return None
        is_event = table == "events"
        source = f"{'E' if is_event else 'S'}{number}"
        recipients = self._attendees(row) if is_event else [str(row["recipient"])]
        if self._is_any_crowded(recipients):
            return None
        # Worked out before the write lock is taken, which nobody should have to wait for.
        try:
            first = clock.seconds_of(row["next"])
            latest, following = timing.stored(row).around(self._now)
            moment, late = max(first, latest or first), self._now - first > LATE_SECONDS
            words = _event_text(source, row, moment, late) if is_event else _message_text(row, moment, late)
        except (Problem, ValueError, TypeError, OverflowError):
            with self._store.transaction():
                self._store.update(table, "number", number, next=None)
                journal.record(self._store, "schedule.damaged", {"id": source})
            return None
        with self._store.transaction():
            # Another scheduler may have sent it meanwhile, or the owner changed it.
            if first > self._now or self._row(table, number) != row:
                return None
            stamps = {"last": clock.stamp(moment), "fired": clock.stamp(self._now)}
            self._store.update(table, "number", number, next=following and clock.stamp(following), **stamps)
            outcome = None
            if row["last"] != stamps["last"]:
                outcome = self._send(source, row, recipients, words, {"due": stamps["last"], "late": late})
            if not is_event and not following:
                messages.remove(self._ctx, number)
        return outcome

    def _send(self, source: str, row: Row, recipients: list[str], words: str, facts: Fired) -> Fired:
        is_event = source[0] == "E"
        sender, via = (TOMVILLE, "calendar") if is_event else (str(row["sender"]), "scheduler")
        waiting = [name for name in recipients if row["rule"] and self._has_not_got_last(source, name)]
        told = [name for name in recipients if name not in waiting]
        for name in told:
            number = mailbox.number_of(mailbox.post(self._ctx, sender, name, words, via)["id"])
            self._store.run("INSERT OR REPLACE INTO scheduled_posts VALUES (?, ?, ?)", source, name, number)
        title = one_line(str(row["title" if is_event else "text"]), 200)
        outcome = {"id": source, "title": title, "agents": self._shown(told), "waiting": self._shown(waiting)}
        journal.record(self._store, "calendar.fired" if is_event else "schedule.fired", outcome | facts)
        return outcome | facts

    def _remind(self, number: int) -> Fired | None:
        """A task that nobody holds is the owner's to hear of."""
        with self._store.transaction():
            query = f"SELECT agent, due FROM {due.UNREMINDED} AND due <= ? AND number = ?"
            if not (task := self._store.row(query, clock.stamp(self._now), number)):
                return None
            is_held = task["agent"] in self._members and self._has_app(task["agent"], "tasks")
            recipient = task["agent"] if is_held else addresses.OWNER
            if self._is_any_crowded([recipient]):
                return None
            self._store.run("INSERT OR REPLACE INTO task_reminders VALUES (?, ?)", number, task["due"])
            if not self._has_app(recipient, "tasks"):
                return None
            card, moment = board.numbered(self._store, number), clock.seconds_of(task["due"])
            late = self._now - moment > LATE_SECONDS
            when = dates.shown(moment, self._ctx.settings["timezone"])
            # No title, which a stranger may have written, goes into a prompt in Tomville's name.
            news = f"(late) {card['id']} was due {when}" if late else f"{card['id']} is due now, {when}"
            words = f"{news}. See `tmv task show {board.as_typed(card['id'])}`."
            mailbox.post(self._ctx, TOMVILLE, recipient, words, "scheduler")
            outcome = {"id": card["id"], "title": one_line(str(card["title"]), 200), "due": task["due"]}
            outcome |= {"agents": self._shown([recipient]), "waiting": [], "late": late}
            journal.record(self._store, "schedule.reminded", outcome)
        return outcome

    def _bring_back(self, table: str, number: int) -> None:
        sooner = None
        with suppress(Problem):
            row = self._row(table, number)
            sooner = row and timing.stored(row).next_stamp(self._now)
        query = (
            f"UPDATE {table} SET fired = NULL, next = coalesce(?, next) WHERE number = ? AND next NOT NULL"
        )
        self._store.run(query, sooner, number)

    def _row(self, table: str, number: int) -> Row | None:
        return self._store.row(f"SELECT * FROM {table} WHERE number = ?", number)

    def _attendees(self, row: Row) -> list[str]:
        """Without those who have left the team, or do not have the calendar."""
        named = events.agents_in(row["agents"])
        others = [name for name in named if not is_name(name) and _is_address(name)]
        agents = [name for name in self._members if name in named or EVERYONE in named]
        return [name for name in agents + others if self._has_app(name, "calendar")]

    def _has_app(self, recipient: str, app: str) -> bool:
        # A SOUL.md with a slip in it must not cost its agent a message.
        with suppress(Problem):
            return app in gating.apps_of(self._ctx, recipient)
        return app in gating.apps_of_ville(self._ctx)

    def _is_any_crowded(self, recipients: list[str]) -> bool:
        # Up to the present, since another scheduler may be sending too.
        minute = (clock.stamp(clock.now() - 60), clock.stamp())
        for name in recipients:
            if name in self._crowded or self._store.value(_RECENT, name, *minute) >= MOST_A_MINUTE:
                self._crowded.add(name)
                return True
        return False

    def _has_not_got_last(self, source: str, recipient: str) -> bool:
        query = """SELECT 1 FROM scheduled_posts AS post JOIN messages ON number = message
            WHERE source = ? AND post.recipient = ? AND state = 'queued'"""
        return self._store.row(query, source, recipient) is not None

    def _shown(self, recipients: list[str]) -> list[str]:
        return [addresses.shown(self._ctx, name) for name in recipients]


def _is_address(stored: str) -> bool:
    return stored == addresses.OWNER or is_name(stored.removeprefix(addresses.CHANNEL))


def _event_text(source: str, row: Row, moment: float, late: bool) -> str:
    event = events.stored(row)
    when = text.span_text(*event.span(moment), event.when.zone, all_day=event.all_day)
    head = f"Calendar {source}{' (late)' if late else ''}: {event.title}, {when}"
    return clean("\n".join(filter(None, (head, event.location, event.description))))


def _message_text(row: Row, moment: float, late: bool) -> str:
    limits.check_text(words := clean(str(row["text"])), "message")
    if not _is_address(str(row["recipient"])):
        raise ValueError(row["recipient"])
    return f"(late: due {dates.shown(moment, row['zone'])}) {words}" if late else words
