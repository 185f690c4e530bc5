"""Stores events, and finds them and their occurrences."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.calendar import timing
from tomville.apps.calendar.briefing import EVERYONE, IS_FOR_AGENT
from tomville.apps.calendar.timing import Timing
from tomville.apps.messages import addresses
from tomville.base import clock, dates, limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import one_line
from tomville.store.database import Row

Entry = dict[str, Any]

MOST = 10_000
MOST_REPEATING = 500
LONGEST_DAYS = 366


class Event(NamedTuple):
    uid: str
    title: str
    when: Timing
    seconds: int
    # It starts at `dates.MORNING`, which is when its agents are told, and lasts whole days.
    all_day: bool
    # In their stored form.
    agents: tuple[str, ...] = ()
    enabled: bool = True
    location: str = ""
    description: str = ""

    def columns(self) -> dict[str, Any]:
        own = {name: value for name, value in self._asdict().items() if name != "when"}
        return own | {"agents": " ".join(self.agents)} | self.when.columns()

    def span(self, moment: float) -> tuple[float, float]:
        """The start and the end of its occurrence at that moment."""
        if not self.all_day:
            return moment, moment + self.seconds
        midnight = datetime.combine(self.when.day_of(moment), time(), dates.zone_of(self.when.zone))
        return midnight.timestamp(), (midnight + timedelta(seconds=self.seconds)).timestamp()


def stored(row: Row) -> Event:
    """Checked anew, because an agent in a sandbox can write any row."""
    uid, title, location = (one_line(str(row[name])) for name in ("uid", "title", "location"))
    event = Event(
        uid,
        title,
        timing.stored(row),
        row["seconds"] if isinstance(row["seconds"], int) else -1,
        bool(row["all_day"]),
        agents_in(row["agents"]),
        bool(row["enabled"]),
        location,
        str(row["description"]),
    )
    return checked(event)


def agents_in(column: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(column).split(maxsplit=limits.AGENTS + 1)[: limits.AGENTS + 1]))


def checked(event: Event) -> Event:
    if not event.title:
        raise WrongUsage("The title is empty.")
    if max(len(event.title), len(event.location), len(event.uid)) > limits.TITLE_CHARACTERS:
        raise Problem("too_large", f"A title or a place has at most {limits.TITLE_CHARACTERS:,} characters.")
    limits.check_text(event.description, "description")
    if event.seconds < 0:
        raise WrongUsage("It ends before it starts.")
    if event.seconds > LONGEST_DAYS * dates.DAY_SECONDS:
        raise Problem("too_large", f"An event lasts at most {LONGEST_DAYS} days.")
    if len(event.when.skipped) > timing.MOST_SKIPPED:
        raise Problem("too_large", f"An event leaves out at most {timing.MOST_SKIPPED:,} occurrences.")
    return event


def agents_named(ctx: Context, typed: str) -> tuple[str, ...]:
    """From names with commas or spaces between them, `all` or `none`."""
    members = callers.members(ctx)
    words = {"all": EVERYONE, "everyone": EVERYONE, EVERYONE: EVERYONE, "none": "", "nobody": "", "and": ""}
    names = [
        words[name] if name in words and name not in members else addresses.resolve(ctx, name)
        for name in typed.lower().replace(",", " ").split()
    ]
    chosen = tuple(dict.fromkeys(filter(None, names)))
    limits.check_team_size(len(chosen))
    return chosen


def find(ctx: Context, event_id: str) -> Row:
    number = re.fullmatch(r"(?:e|evt-|event-)?([0-9]{1,15})", event_id.strip().lower())
    if number and (row := ctx.store.row("SELECT * FROM events WHERE number = ?", int(number[1]))):
        return row
    raise Problem(
        "unknown_event", f"There is no event `{one_line(event_id, 60)}`. `tmv calendar list` shows them."
    )


def save(ctx: Context, event: Event, before: Row | None = None) -> Row:
    """Call it in a transaction. An occurrence that is due stays due, unless its times change."""
    columns = checked(event).columns()
    if not before or any(before[name] != columns[name] for name in ("enabled", *event.when.columns())):
        columns["next"] = _first_to_come(event, before["last"] if before else None)
    if before:
        ctx.store.update("events", "number", before["number"], **columns)
    number = before["number"] if before else ctx.store.insert("events", **columns)
    return ctx.store.rows("SELECT * FROM events WHERE number = ?", number)[0]


def _first_to_come(event: Event, last: str | None) -> str | None:
    coming = map(clock.stamp, event.when.since(clock.now() - timing.GRACE_SECONDS))
    return next((stamp for stamp in coming if stamp != last), None) if event.enabled else None


def check_count(total: int, repeating: int) -> None:
    if total > MOST or repeating > MOST_REPEATING:
        raise Problem(
            "too_large",
            f"A calendar holds at most {MOST:,} events, of which {MOST_REPEATING} may repeat. "
            f"This would be {total:,} and {repeating:,}.",
        )


def check_room(ctx: Context) -> None:
    """After adding, in the same transaction."""
    check_count(*ctx.store.rows("SELECT count(*), count(nullif(rule, '')) FROM events")[0])


def remove(ctx: Context, row: Row) -> None:
    ctx.store.run("DELETE FROM events WHERE number = ?", row["number"])
    ctx.store.run("DELETE FROM scheduled_posts WHERE source = ?", f"E{row['number']}")


def parts_of(ctx: Context, uid: str) -> list[Row]:
    """The occurrences that an imported series has moved or added."""
    query = "SELECT * FROM events WHERE uid > ? AND uid < ? AND substr(uid, ?) GLOB '#????-??-??T??:??:??Z'"
    return ctx.store.rows(query, f"{uid}#", f"{uid}$", len(uid) + 1)


def soonest_first(ctx: Context, agent: str | None, count: int) -> list[Row]:
    """After those that are to come, the others, latest first."""
    query = f"SELECT * FROM events WHERE ? IS NULL OR {IS_FOR_AGENT} ORDER BY next IS NULL, next, start DESC"
    return ctx.store.rows(f"{query} LIMIT ?", agent, agent, count)


def entry_of(ctx: Context, row: Row) -> Entry:
    """As commands give it. `start` and `end` are those of its first occurrence."""
    entry = {
        "id": f"E{row['number']}",
        "title": one_line(str(row["title"]), limits.TITLE_CHARACTERS),
        "agents": [addresses.shown(ctx, name) for name in agents_in(row["agents"])],
        "state": "damaged",
        "enabled": bool(row["enabled"]),
        "all_day": bool(row["all_day"]),
        **dict.fromkeys(("start", "end", "next", "every")),
        **dict.fromkeys(("rule", "timezone", "location"), ""),
    }
    with suppress(Problem, ValueError, TypeError, OverflowError):
        event = stored(row)
        span = event.span(event.when.start.timestamp())
        done = "started" if span[1] > clock.now() and not event.when.rule else "over"
        return entry | {
            "state": "scheduled" if row["next"] else done if event.enabled else "disabled",
            **stamps_of(span),
            "next": row["next"] and clock.stamp(clock.seconds_of(row["next"])),
            "every": timing.every_of(event.when),
            "rule": event.when.rule,
            "timezone": event.when.zone,
            "location": event.location,
        }
    return entry


def stamps_of(span: tuple[float, float]) -> dict[str, str]:
    return {"start": clock.stamp(span[0]), "end": clock.stamp(span[1])}
