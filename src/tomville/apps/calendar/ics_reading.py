"""Reads events from an .ics file. What Tomville cannot represent is reported, and never silently changed."""

import hashlib
import warnings
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from icalendar import Calendar

from tomville.apps.calendar import events, rules
from tomville.apps.calendar.events import Event
from tomville.apps.calendar.ics_zones import Zones
from tomville.apps.calendar.timing import MOST_SKIPPED, Timing
from tomville.base import clock, dates
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import clean, counted, one_line

AGENTS = "X-TOMVILLE-AGENTS"
ENABLED = "X-TOMVILLE-ENABLED"

Component = Any

_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "EXDATE", "RDATE", "RECURRENCE-ID")
_SINGLE = ("DTSTART", "DTEND", "DURATION", "RRULE", "RECURRENCE-ID", "UID", "SUMMARY", "DESCRIPTION")
_OTHER_KINDS = {"VTODO": "It is a to-do, and no event.", "VJOURNAL": "It is a journal entry, and no event."}
_NOT_KEPT = {"ATTENDEE": "invitees", "ATTACH": "attachments", "URL": "a link"}


class Contents(NamedTuple):
    # By uid: the event, and the occurrences that it moves or adds. What is cancelled is disabled.
    series: dict[str, list[Event]]
    # The uids of which the file has only some changed occurrences.
    partial: set[str]
    left_out: list[dict[str, str]]
    notes: list[str]


def read(name: str, content: bytes, zone_name: str) -> Contents:
    contents, unkept = Contents({}, set(), [], []), Counter[str]()
    calendars = _calendars(name, content)
    found = [event for calendar in calendars for event in calendar.walk("VEVENT")]
    events.check_count(len(found), sum("RRULE" in event for event in found))
    for calendar in calendars:
        reader = _Reader(_usual_zone(calendar, zone_name))
        groups: dict[str, list[Component]] = defaultdict(list)
        for component in calendar.subcomponents:
            if component.name == "VEVENT":
                groups[_uid(component)].append(component)
                unkept.update(what for key, what in _NOT_KEPT.items() if key in component)
                unkept.update({"alarms"} if component.walk("VALARM") else ())
            elif component.name in _OTHER_KINDS:
                contents.left_out.append({"title": _title(component), "reason": _OTHER_KINDS[component.name]})
        for uid, group in groups.items():
            try:
                contents.series[uid] = reader.series(uid, group, str(calendar.get("METHOD", "")).upper())
                if all("RECURRENCE-ID" in component for component in group):
                    contents.partial.add(uid)
            except Problem as problem:
                contents.left_out.append({"title": _title(group[0]), "reason": problem.message})
            except (ValueError, TypeError, AttributeError, OverflowError):
                contents.left_out.append({"title": _title(group[0]), "reason": "Its times cannot be read."})
    contents.notes.extend(
        f"Not kept: {what}, of {counted(count, 'event')}." for what, count in unkept.items()
    )
    return contents


def _calendars(name: str, content: bytes) -> list[Component]:
    try:
        # Lines are folded by bytes, which may split a character.
        text = content.replace(b"\r\n", b"\n").replace(b"\n ", b"").replace(b"\n\t", b"").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Problem("bad_file", f"{name} is not UTF-8 text. Save or export it again as UTF-8.") from None
    try:
        # It warns of each zone name that has a vendor's prefix.
        with warnings.catch_warnings(action="ignore"):
            calendars = Calendar.from_ical(text.encode(), multiple=True)
    except (ValueError, TypeError, AttributeError, LookupError, OSError) as error:
        raise Problem("bad_file", f"{name} is not an .ics file: {one_line(str(error), 200)}") from None
    begun = f"\n{text}".upper().count("\nBEGIN:VCALENDAR")
    if not calendars or [calendar.name for calendar in calendars] != ["VCALENDAR"] * begun:
        raise Problem(
            "bad_file", f"{name} does not run from BEGIN:VCALENDAR to END:VCALENDAR. Was it cut short?"
        )
    return list(calendars)


def _usual_zone(calendar: Component, zone_name: str) -> str:
    try:
        return dates.full_zone_name(str(calendar.get("X-WR-TIMEZONE", zone_name)))
    except Problem:
        return dates.full_zone_name(zone_name)


class _Reader:
    def __init__(self, zone_name: str) -> None:
        self._zones = Zones(zone_name)

    def series(self, uid: str, group: list[Component], method: str) -> list[Event]:
        """A changed occurrence is left out of its series, and becomes an event of its own."""
        for component in group:
            _check(component)
        group = sorted(group, key=lambda component: int(component.get("SEQUENCE", 0)))
        changes = [component for component in group if "RECURRENCE-ID" in component]
        masters = [component for component in group if "RECURRENCE-ID" not in component]
        if len({(_title(each), each["DTSTART"].dt) for each in masters[-2:]}) > 1 and (
            masters[-1].get("SEQUENCE") == masters[-2].get("SEQUENCE")
        ):
            raise WrongUsage(f"Different events have the same UID, `{one_line(uid, 60)}`.")
        parts: dict[float, Event | None] = {}
        master = self._event(uid, masters[-1]) if masters else None
        if master:
            master = self._with_repeats(master, masters[-1], parts)
        for change in changes:
            event = self._event(uid, change, master)
            moment = self._moment(change["RECURRENCE-ID"].dt, (master or event).when)
            parts[moment] = event._replace(enabled=event.enabled and method != "CANCEL")
        found = [event._replace(uid=f"{uid}#{clock.stamp(at)}") for at, event in parts.items() if event]
        if master and master.when.rule:
            when = master.when._replace(skipped=master.when.skipped | parts.keys())
            found.insert(0, master._replace(when=when))
        elif master and master.when.start.timestamp() not in parts:
            found.insert(0, master)
        is_off = method == "CANCEL" or (master is not None and not master.enabled)
        return [events.checked(event._replace(enabled=event.enabled and not is_off)) for event in found]

    def _event(self, uid: str, component: Component, master: Event | None = None) -> Event:
        start = component["DTSTART"].dt
        all_day = not isinstance(start, datetime)
        zone = self._zones.name_of(None if all_day else start.tzinfo)
        if zone is None and "RRULE" in component:
            raise WrongUsage(f"It repeats by the clocks of `{_tzid(component)}`, which no known zone has.")
        when = Timing(datetime.combine(start, dates.MORNING), self._zones.usual if zone is None else zone)
        if zone is None:
            when = when._replace(start=dates.in_zone(start.timestamp(), when.zone))
        else:
            when = when.starting(when.start if all_day else start)
        if when.start.year not in dates.YEARS:
            raise WrongUsage(f"It starts outside the years {dates.YEARS[0]} to {dates.YEARS[-1]}.")
        if "DTEND" not in component:
            seconds = (component["DURATION"].dt if "DURATION" in component else timedelta()).total_seconds()
        elif all_day:
            seconds = (component["DTEND"].dt - start).total_seconds()
        else:
            seconds = self._moment(component["DTEND"].dt, when) - when.start.timestamp()
        is_cancelled = str(component.get("STATUS", "")).upper() == "CANCELLED"
        return Event(
            uid,
            master.title if master and "SUMMARY" not in component else _title(component),
            when,
            int(seconds) or dates.DAY_SECONDS * all_day,
            all_day,
            events.agents_in(component.get(AGENTS, "")),
            not is_cancelled and str(component.get(ENABLED, "")).upper() != "FALSE",
            one_line(", ".join(_all(component, "LOCATION"))),
            clean(str(component.get("DESCRIPTION", ""))).strip(),
        )

    def _with_repeats(self, event: Event, component: Component, parts: dict[float, Event | None]) -> Event:
        """Puts into `parts` the occurrences that its rule does not give, and None for those left out."""
        when = event.when
        added = [each.dt for line in _all(component, "RDATE") for each in line.dts]
        if len(added) > MOST_SKIPPED:
            raise WrongUsage(f"It lists over {MOST_SKIPPED:,} dates.")
        if "RRULE" in component:
            when = self._repeating(when, component["RRULE"])
            aligned = when.aligned()
            if not aligned or aligned.start.date() != when.start.date():
                # By the standard, the start is the first occurrence even where the rule does not have it.
                added.append(component["DTSTART"].dt)
                when = (aligned and _one_fewer(aligned)) or event.when
        for value in added:
            first, last = value if isinstance(value, tuple) else (value, timedelta(seconds=event.seconds))
            moment = self._moment(first, when)
            seconds = (
                last.total_seconds() if isinstance(last, timedelta) else self._moment(last, when) - moment
            )
            alone = Timing(dates.in_zone(moment, when.zone), when.zone)
            parts[moment] = event._replace(when=alone, seconds=int(seconds))
        for line in _all(component, "EXDATE"):
            parts.update(dict.fromkeys(self._moment(each.dt, when) for each in line.dts))
        return event._replace(when=when)

    def _repeating(self, when: Timing, recurrence: Any) -> Timing:
        parts = rules.parts_of(recurrence.to_ical().decode().upper())
        until = None
        if parts.pop("UNTIL", ""):
            last = recurrence["UNTIL"][0]
            last = last if isinstance(last, datetime) else datetime.combine(last, rules.END_OF_DAY)
            # Some programs write a year like 4500 for "never".
            until = self._moment(last, when) if last.year in dates.YEARS else None
        if not rules.interval_seconds(f"FREQ={parts.get('FREQ')}"):
            for name in ("hour", "minute", "second"):
                if parts.get(f"BY{name.upper()}") == str(getattr(when.start, name)):
                    del parts[f"BY{name.upper()}"]
        return when._replace(rule=rules.checked(rules.written(parts)), until=until)

    def _moment(self, value: date, when: Timing) -> float:
        """A day alone, or a time with no zone, is by the event's own clocks."""
        if not isinstance(value, datetime):
            return when.on(value)
        return (value if value.tzinfo else when.starting(value).start).timestamp()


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
    for line in (line for name in _TIMES for line in _all(component, name) if line.params.get("TZID")):
        first = getattr(line, "dts", [line])[0].dt
        if isinstance(first, datetime) and not first.tzinfo:
            raise WrongUsage(
                f"The file does not define its time zone, `{one_line(line.params['TZID'], 60)}`."
            )


def _all(component: Component, name: str) -> list[Any]:
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def _tzid(component: Component) -> str:
    return one_line(component["DTSTART"].params.get("TZID", ""), 60)


def _title(component: Component) -> str:
    return one_line(" ".join(map(str, _all(component, "SUMMARY")))) or "Untitled"


def _uid(component: Component) -> str:
    """One with none is known by its title and start, so that importing it twice doubles nothing."""
    known_by = f"{_title(component)} {[start.to_ical() for start in _all(component, 'DTSTART')]}"
    return one_line(str(component.get("UID", ""))) or hashlib.sha256(known_by.encode()).hexdigest()[:32]
