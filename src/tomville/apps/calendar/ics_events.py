"""Turns the VEVENTs of one uid into events, or says why Tomville cannot represent them."""

from datetime import date, datetime, timedelta
from typing import Any

from tomville.apps.calendar import events, rules
from tomville.apps.calendar.events import Event
from tomville.apps.calendar.ics_zones import Zones
from tomville.apps.calendar.timing import MOST_SKIPPED, Timing
from tomville.base import clock, dates
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import clean, one_line

AGENTS = "X-TOMVILLE-AGENTS"
ENABLED = "X-TOMVILLE-ENABLED"
# A whole day has no zone in iCalendar, but its morning needs one.
ZONE = "X-TOMVILLE-ZONE"

Component = Any

_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "EXDATE", "RDATE", "RECURRENCE-ID")
_SINGLE = ("DTSTART", "DTEND", "DURATION", "RRULE", "RECURRENCE-ID", "UID", "SUMMARY", "DESCRIPTION")


def _zone_in(component: Component, name: str, otherwise: str) -> str:
    try:
        return dates.full_zone_name(str(component.get(name, otherwise)))
    except Problem:
        return otherwise


class Reader:
    def __init__(self, zone_name: str, calendar: Component) -> None:
        self._own_zone, self._zones = zone_name, Zones(_zone_in(calendar, "X-WR-TIMEZONE", zone_name))
        self._is_cancellation = str(calendar.get("METHOD", "")).upper() == "CANCEL"

    def series(self, uid: str, group: list[Component]) -> list[Event]:
        """A changed occurrence is left out of its series, and becomes an event of its own."""
        for component in group:
            _check(component)
        group = sorted(group, key=_sequence)
        changes = [component for component in group if "RECURRENCE-ID" in component]
        masters = [component for component in group if "RECURRENCE-ID" not in component]
        if len({(title_of(each), each["DTSTART"].dt) for each in masters[-2:]}) > 1 and (
            _sequence(masters[-1]) == _sequence(masters[-2])
        ):
            raise WrongUsage(f"Different events have the same UID, `{one_line(uid, 60)}`.")
        parts: dict[float, Event | None] = {}
        master = self._event(uid, masters[-1]) if masters else None
        if master:
            master = self._with_repeats(master, masters[-1], parts)
        deleted = {moment for moment, event in parts.items() if not event}
        for change in changes:
            event = self._event(uid, change, master)
            moment = _occurrence(change["RECURRENCE-ID"].dt, master or event)
            # An occurrence may have been changed first, and deleted later.
            if moment not in deleted or _sequence(change) >= _sequence(masters[-1]):
                parts[moment] = event
        found = [event._replace(uid=f"{uid}#{clock.stamp(at)}") for at, event in parts.items() if event]
        if master and master.when.rule:
            when = master.when._replace(skipped=master.when.skipped | parts.keys())
            found.insert(0, master._replace(when=when))
        elif master and master.when.start.timestamp() not in parts:
            found.insert(0, master)
        is_off = self._is_cancellation or (master is not None and not master.enabled)
        return [events.checked(event._replace(enabled=event.enabled and not is_off)) for event in found]

    def _event(self, uid: str, component: Component, master: Event | None = None) -> Event:
        start = component["DTSTART"].dt
        all_day = not isinstance(start, datetime)
        if all_day:
            when = Timing(datetime.combine(start, dates.MORNING), _zone_in(component, ZONE, self._own_zone))
        elif (zone := self._zones.name_of(start.tzinfo)) is None and component.get("RRULE"):
            raise WrongUsage(f"It repeats by the clocks of `{_tzid(component)}`, which no known zone has.")
        else:
            when = Timing(start, self._zones.usual if zone is None else zone)
        if when.start.tzinfo and not component.get("RRULE"):
            when = when._replace(start=dates.in_zone(start.timestamp(), when.zone))
        else:
            when = when.starting(when.start)
        if when.start.year not in dates.YEARS:
            raise WrongUsage(f"It starts outside the years {dates.YEARS[0]} to {dates.YEARS[-1]}.")
        if "DTEND" not in component:
            seconds = (component["DURATION"].dt if "DURATION" in component else timedelta()).total_seconds()
        elif all_day:
            seconds = (component["DTEND"].dt.toordinal() - start.toordinal()) * dates.DAY_SECONDS
        else:
            seconds = _moment(component["DTEND"].dt, when) - when.start.timestamp()
        if all_day and seconds % dates.DAY_SECONDS:
            raise WrongUsage("It starts on a day with no time, but does not last whole days.")
        is_cancelled = str(component.get("STATUS", "")).upper() == "CANCELLED"
        return Event(
            uid,
            master.title if master and "SUMMARY" not in component else title_of(component),
            when,
            int(seconds) or dates.DAY_SECONDS * all_day,
            all_day,
            events.agents_in(component.get(AGENTS, "")),
            not is_cancelled and str(component.get(ENABLED, "")).upper() != "FALSE",
            one_line(", ".join(values_of(component, "LOCATION"))),
            clean(str(component.get("DESCRIPTION", ""))).strip(),
        )

    def _with_repeats(self, event: Event, component: Component, parts: dict[float, Event | None]) -> Event:
        """Puts into `parts` the occurrences that its rule does not give, and None for those left out."""
        when = event.when
        added = [each.dt for line in values_of(component, "RDATE") for each in line.dts]
        if len(added) > MOST_SKIPPED:
            raise WrongUsage(f"It lists over {MOST_SKIPPED:,} dates.")
        if component.get("RRULE"):
            when = _repeating(event, component["RRULE"])
            aligned = when.aligned()
            if not aligned or aligned.start.date() != when.start.date():
                # By the standard, the start is the first occurrence even where the rule does not have it.
                added.append(component["DTSTART"].dt)
                when = (aligned and _one_fewer(aligned)) or event.when
        for value in added:
            first, last = value if isinstance(value, tuple) else (value, timedelta(seconds=event.seconds))
            moment = _occurrence(first, event)
            seconds = last.total_seconds() if isinstance(last, timedelta) else _moment(last, when) - moment
            alone = Timing(dates.in_zone(moment, when.zone), when.zone)
            parts[moment] = event._replace(when=alone, seconds=int(seconds))
        for line in values_of(component, "EXDATE"):
            parts.update(dict.fromkeys(_occurrence(each.dt, event) for each in line.dts))
        return event._replace(when=when)


def leaving_out(series: Event, changed: list[Event]) -> Event:
    """The series without the occurrences that these events stand in for."""
    moments = {clock.seconds_of(event.uid.rpartition("#")[2]) for event in changed}
    return series._replace(when=series.when._replace(skipped=series.when.skipped | moments))


def _repeating(event: Event, recurrence: Any) -> Timing:
    when = event.when
    parts = rules.parts_of(recurrence.to_ical().decode().upper())
    until = None
    if parts.pop("UNTIL", ""):
        last = recurrence["UNTIL"][0]
        last = last if isinstance(last, datetime) else datetime.combine(last, rules.END_OF_DAY)
        # Some programs write a year like 4500 for "never".
        until = _moment(last, when) if last.year in dates.YEARS else None
        if until and event.all_day:
            until = _moment(datetime.combine(when.day_of(until), rules.END_OF_DAY), when)
    if not rules.interval_seconds(f"FREQ={parts.get('FREQ')}"):
        for name in ("hour", "minute", "second"):
            if parts.get(f"BY{name.upper()}") == str(getattr(when.start, name)):
                del parts[f"BY{name.upper()}"]
    return when._replace(rule=rules.checked(rules.written(parts)), until=until)


def _moment(value: date, when: Timing) -> float:
    """A day alone, or a time with no zone, is by the event's own clocks."""
    if not isinstance(value, datetime):
        return when.on(value)
    return (value if value.tzinfo else when.starting(value).start).timestamp()


def _occurrence(value: date, event: Event) -> float:
    """Outlook names a day of an all-day series by its midnight."""
    return _moment(value.date() if event.all_day and isinstance(value, datetime) else value, event.when)


def _sequence(component: Component) -> int:
    return int(component.get("SEQUENCE", 0))


def _one_fewer(when: Timing) -> Timing | None:
    parts = rules.parts_of(when.rule)
    if "COUNT" in parts:
        parts["COUNT"] = str(int(parts["COUNT"]) - 1)
    return None if parts.get("COUNT") == "0" else when._replace(rule=rules.written(parts))


def _check(component: Component) -> None:
    for name, error in component.errors:
        if name is None or name in _TIMES:
            raise WrongUsage(f"{name or 'A line'} cannot be read: {one_line(str(error), 200)}")
    if "DTSTART" not in component:
        raise WrongUsage("It has no DTSTART.")
    if twice := [name for name in _SINGLE if isinstance(component.get(name), list)]:
        raise WrongUsage(f"It has more than one {twice[0]}.")
    if "EXRULE" in component:
        raise WrongUsage("Tomville cannot follow its EXRULE.")
    if "RECURRENCE-ID" in component and component["RECURRENCE-ID"].params.get("RANGE"):
        raise WrongUsage("Tomville cannot follow a change to `this and all later` occurrences.")
    for line in (line for name in _TIMES for line in values_of(component, name) if line.params.get("TZID")):
        first = getattr(line, "dts", [line])[0].dt
        if isinstance(first, datetime) and not first.tzinfo:
            raise WrongUsage(
                f"The file does not define its time zone, `{one_line(line.params['TZID'], 60)}`."
            )


def values_of(component: Component, name: str) -> list[Any]:
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def _tzid(component: Component) -> str:
    return one_line(component["DTSTART"].params.get("TZID", ""), 60)


def title_of(component: Component) -> str:
    return one_line(" ".join(map(str, values_of(component, "SUMMARY")))) or "Untitled"
