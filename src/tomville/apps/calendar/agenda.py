"""Each occurrence in a span of time."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from heapq import merge
from itertools import islice, takewhile
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.calendar import events, rules
from tomville.apps.calendar.briefing import IS_FOR_AGENT
from tomville.apps.calendar.events import Entry
from tomville.apps.calendar.timing import Timing
from tomville.base import clock, dates
from tomville.base.errors import Problem
from tomville.store.database import Row

MOST = 10_000


class Window(NamedTuple):
    since: float
    until: float
    # None for everyone's events.
    agent: str | None
    # 0 for all of a day's.
    per_day: int
    with_disabled: bool


class _Occurrence(NamedTuple):
    span: tuple[float, float]
    number: int
    # How many more of that day's are not listed.
    more: int


def occurrences(ctx: Context, window: Window, count: int) -> list[Entry]:
    """Those that touch the window, soonest first."""
    # A day to spare at each end, since `start` is by the clocks of its own zone.
    query = f"SELECT * FROM events WHERE (? OR enabled) AND start < ? AND (? IS NULL OR {IS_FOR_AGENT})"
    values = (window.with_disabled, clock.stamp(window.until + dates.DAY_SECONDS), window.agent, window.agent)
    once = f"{query} AND rule = '' AND strftime('%s', start) + seconds >= ? LIMIT {events.MOST}"
    rows = ctx.store.rows(f"{query} AND rule != '' LIMIT {events.MOST_REPEATING}", *values)
    rows += ctx.store.rows(once, *values, window.since - dates.DAY_SECONDS)
    zone = ctx.settings["timezone"]
    found = list(islice(merge(*(_occurrences_of(row, window, zone) for row in rows)), min(count, MOST + 1)))
    if len(found) > MOST:
        raise Problem("too_large", f"That is over {MOST:,} occurrences. Ask for a shorter time.")
    numbers = {each.number for each in found}
    entries = {row["number"]: events.entry_of(ctx, row) for row in rows if row["number"] in numbers}
    return [entries[each.number] | events.stamps_of(each.span) | {"more": each.more} for each in found]


def _occurrences_of(row: Row, window: Window, zone: str) -> Iterator[_Occurrence]:
    # One that is damaged shows as such in the plain list.
    with suppress(Problem):
        event = events.stored(row)
        earliest = window.since - event.seconds
        moments = ((moment, 0) for moment in event.when.since(earliest))
        is_thinned = window.per_day and rules.interval_seconds(event.when.rule)
        for moment, more in _thinned(event.when, earliest, window, zone) if is_thinned else moments:
            start, end = event.span(moment)
            if start > window.until:
                return
            if end > window.since or start >= window.since:
                yield _Occurrence((start, end), row["number"], more)


def _thinned(when: Timing, earliest: float, window: Window, zone: str) -> Iterator[tuple[float, int]]:
    """The first few of each day. The rest are counted, and not gone through."""
    while (first := next(when.since(earliest), None)) is not None:
        end = datetime.combine(dates.in_zone(first, zone), rules.END_OF_DAY, dates.zone_of(zone)).timestamp()
        *others, last = islice(takewhile(end.__ge__, when.since(first)), min(window.per_day, MOST))
        latest = when.around(min(end, window.until))[0] or last
        yield from ((moment, 0) for moment in others)
        yield last, max(0, int(latest - last) // rules.interval_seconds(when.rule))
        earliest = end + 1
