"""Turns the times that the owner types into an event's."""

from datetime import datetime
from itertools import islice, takewhile

from tomville.apps.calendar import rules, timing
from tomville.apps.calendar.events import Event
from tomville.base import clock, dates
from tomville.base.errors import WrongUsage


def with_end(event: Event, typed: str) -> Event:
    """A length, a time of day or a weekday counts from its start. A last day is included."""
    start = event.when.start.timestamp()
    seconds = dates.seconds_in(typed.strip().removeprefix("+"))
    if seconds is None:
        end = dates.read(typed, event.when.zone, day_at=rules.END_OF_DAY, after=start)
        if event.all_day and not end.has_time:
            days = (end.moment.date() - event.when.start.date()).days
            return event._replace(seconds=(days + 1) * dates.DAY_SECONDS if days >= 0 else -1)
        return event._replace(seconds=int(end.moment.timestamp() - start), all_day=False)
    is_whole_days = seconds > 0 and seconds % dates.DAY_SECONDS == 0
    return event._replace(seconds=int(seconds), all_day=event.all_day and is_whole_days)


def with_times(event: Event, start: str | None, every: str | None, zone: str | None) -> Event:
    """What is not typed stays: the day for a new time, the time for a new day, and both in a new zone."""
    before, repeat = event.when, rules.read(every or "")
    when, all_day = before, event.all_day
    if zone:
        when = when._replace(zone=dates.full_zone_name(zone)).starting(when.start)
    if typed := f"{start or ''} {repeat.at}".strip():
        reading = dates.read(typed, when.zone, day_at=when.start.time())
        moment = dates.in_zone(reading.moment.timestamp(), when.zone)
        if reading.has_day:
            when = when._replace(start=moment)
        else:
            when = when.starting(datetime.combine(when.start, moment.time()))
        all_day = all_day and not reading.has_time
    if every is not None:
        until = timing.until_of(repeat.until, when.zone, max(when.start.timestamp(), clock.now()))
        when = when._replace(rule=repeat.rule, until=until)
        all_day = all_day and not rules.interval_seconds(when.rule)
    if not when.rule:
        when = when._replace(skipped=frozenset())
    elif not rules.interval_seconds(when.rule):
        when = when._replace(skipped=frozenset(when.on(before.day_of(moment)) for moment in before.skipped))
    seconds = event.seconds if all_day == event.all_day else 0
    return event._replace(when=when, all_day=all_day, seconds=seconds)


def without_occurrence(event: Event, typed: str) -> Event:
    """A day with no time leaves out all of that day's."""
    when = event.when
    reading = dates.read(typed, when.zone, day_at=rules.START_OF_DAY)
    first = reading.moment.timestamp()
    coming = islice(when.since(first), timing.MOST_SKIPPED + 1)
    if reading.has_time:
        found = set(takewhile(lambda moment: moment == first, coming))
    else:
        found = set(takewhile(lambda moment: when.day_of(moment) == when.day_of(first), coming))
    if not found or not when.rule:
        raise WrongUsage(f"It has no repeat to leave out at `{typed}`. `tmv calendar show` lists the next.")
    return event._replace(when=when._replace(skipped=when.skipped | found))
