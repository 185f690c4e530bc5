"""Reads events from an .ics file. What Tomville cannot represent is reported, and never silently changed."""

import hashlib
import warnings
from collections import Counter, defaultdict
from typing import NamedTuple

from icalendar import Calendar

from tomville.apps.calendar import events
from tomville.apps.calendar.events import Event
from tomville.apps.calendar.ics_events import Component, Reader, leaving_out, title_of, values_of
from tomville.base import dates
from tomville.base.errors import Problem
from tomville.base.text import counted, one_line

# The parser takes as long for a property or a parameter of three letters as for a real one.
_MOST_PROPERTIES = 500_000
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
        reader = Reader(dates.full_zone_name(zone_name), calendar)
        groups: dict[str, list[Component]] = defaultdict(list)
        for component in calendar.subcomponents:
            if component.name == "VEVENT":
                groups[_uid(component)].append(component)
                unkept.update(what for key, what in _NOT_KEPT.items() if key in component)
                unkept.update({"alarms"} if component.walk("VALARM") else ())
            elif component.name in _OTHER_KINDS:
                contents.left_out.append(
                    {"title": title_of(component), "reason": _OTHER_KINDS[component.name]}
                )
        for uid, group in groups.items():
            try:
                is_partial = all("RECURRENCE-ID" in component for component in group)
                _add(contents, uid, reader.series(uid, group), is_partial=is_partial)
            except Problem as problem:
                contents.left_out.append({"title": title_of(group[0]), "reason": problem.message})
            except (ValueError, TypeError, AttributeError, OverflowError):
                contents.left_out.append({"title": title_of(group[0]), "reason": "Its times cannot be read."})
    contents.notes.extend(
        f"Not kept: {what}, of {counted(count, 'event')}." for what, count in unkept.items()
    )
    return contents


def _add(contents: Contents, uid: str, found: list[Event], *, is_partial: bool) -> None:
    """Of several calendars in one file, a later one updates the earlier, as a later file would."""
    if not is_partial:
        contents.series[uid] = found
        contents.partial.discard(uid)
        return
    if uid not in contents.series:
        contents.partial.add(uid)
    by_uid = {event.uid: event for event in contents.series.get(uid, []) + found}
    if uid in by_uid:
        by_uid[uid] = events.checked(leaving_out(by_uid[uid], found))
    contents.series[uid] = list(by_uid.values())


def _calendars(name: str, content: bytes) -> list[Component]:
    try:
        # Lines are folded by bytes, which may split a character.
        unfolded = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\n\t", b"\n ")
        text = unfolded.replace(b"\n ", b"").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Problem("bad_file", f"{name} is not UTF-8 text. Save or export it again as UTF-8.") from None
    if not (text := "\n".join(filter(None, map(str.rstrip, text.split("\n")))).strip()):
        raise Problem("bad_file", f"{name} is empty.")
    _check_size(name, text)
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


def _check_size(name: str, text: str) -> None:
    if (count := text.upper().count("\nBEGIN:VEVENT")) > events.MOST:
        raise Problem("too_large", f"{name} has {count:,} events, and a calendar holds {events.MOST:,}.")
    if text.count("\n") + text.count(";") - text.count("\\;") > _MOST_PROPERTIES:
        raise Problem("too_large", f"{name} is over the limit of {_MOST_PROPERTIES:,} properties.")


def _uid(component: Component) -> str:
    """One with none is known by its title and start, so that importing it twice doubles nothing."""
    known_by = f"{title_of(component)} {[start.to_ical() for start in values_of(component, 'DTSTART')]}"
    return one_line(str(component.get("UID", ""))) or hashlib.sha256(known_by.encode()).hexdigest()[:32]
