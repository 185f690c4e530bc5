"""Writes events as an .ics file."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

import icalendar

from tomville.actions.context import Context
from tomville.apps.calendar import events
from tomville.apps.calendar.events import Event
from tomville.apps.calendar.ics_events import AGENTS, ENABLED, ZONE
from tomville.base import clock, dates
from tomville.base.errors import Problem
from tomville.base.files import write_atomically
from tomville.store.database import Row

# How far ahead the file spells out when each zone's clocks change.
_ZONE_YEARS = 20


def export_file(ctx: Context, name: str | None, rows: list[Row]) -> dict[str, Any]:
    """With no file's name, the result has the text."""
    kept = []
    for row in sorted(rows, key=lambda row: row["number"]):
        try:
            kept.append(events.stored(row))
        except Problem:
            ctx.dialogue.tell(f"E{row['number']} is damaged, so it is left out.")
    content = _calendar(kept)
    if not name:
        return {"file": None, "events": len(kept), "text": content.decode()}
    path = Path(name)
    if path.exists() and path.suffix.lower() not in (".ics", ".ical"):
        raise Problem("exists", f"{name} exists and is no .ics file, so it was left as it is.")
    if not ctx.dry_run:
        write_atomically(path, content)
    return {"file": name, "events": len(kept), "text": ""}


def _calendar(kept: list[Event]) -> bytes:
    calendar: Any = icalendar.Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Tomville//Calendar//EN")
    for event in kept:
        calendar.add_component(_component(event))
    years = [datetime.fromtimestamp(clock.now()).year, *(event.when.start.year for event in kept)]
    calendar.add_missing_timezones(date(min(years), 1, 1), date(max(years) + _ZONE_YEARS, 1, 1))
    return bytes(calendar.to_ical())


def _component(event: Event) -> Any:
    when, zone = event.when, dates.zone_of(event.when.zone)

    def written(moment: float) -> date:
        """On a machine whose zone has no name, a time has none either."""
        return when.day_of(moment) if event.all_day else datetime.fromtimestamp(moment, zone)

    start = when.start.date() if event.all_day else when.start.replace(tzinfo=zone)
    end = written(event.span(when.start.timestamp())[1])
    # The second of two hours that the clocks show alike can be named only in UTC.
    if not when.rule and when.on(when.start.date()) != when.start.timestamp():
        start = when.start.astimezone(UTC)
    component: Any = icalendar.Event()
    component.add("UID", event.uid)
    component.add("DTSTAMP", datetime.fromtimestamp(int(clock.now()), UTC))
    component.add("SUMMARY", event.title)
    component.add("DTSTART", start)
    if event.all_day:
        component.add("DTEND", end)
    elif event.seconds:
        component.add("DURATION", timedelta(seconds=event.seconds))
    if when.rule:
        rule = icalendar.vRecur.from_ical(when.rule)
        if when.until is not None:
            is_in_utc = zone and not event.all_day
            rule["UNTIL"] = [datetime.fromtimestamp(when.until, UTC) if is_in_utc else written(when.until)]
        component.add("RRULE", rule)
    for moment in sorted(when.skipped):
        component.add("EXDATE", [written(moment)], parameters={"VALUE": "DATE"} if event.all_day else None)
    texts = {"LOCATION": event.location, "DESCRIPTION": event.description, AGENTS: " ".join(event.agents)}
    texts |= {ENABLED: "" if event.enabled else "FALSE", ZONE: when.zone if event.all_day else ""}
    for name, text in texts.items():
        if text:
            component.add(name, text)
    return component
