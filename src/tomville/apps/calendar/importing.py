"""Brings the events of an .ics file into the calendar. Each is known by its uid, so none is doubled."""

from collections import Counter
from typing import Any

from tomville.actions.context import Context
from tomville.apps.calendar import events, ics_reading
from tomville.apps.calendar.events import Event
from tomville.apps.calendar.ics_events import leaving_out
from tomville.base.errors import Problem
from tomville.base.text import counted
from tomville.store import journal
from tomville.store.database import Row

FILE_BYTES = 8 * 1024 * 1024


def import_file(ctx: Context, name: str, agents: tuple[str, ...] | None) -> dict[str, Any]:
    """With None for `agents`, an event keeps those that it has here, or else in the file."""
    with open(name, "rb") as file:
        content = file.read(FILE_BYTES + 1)
    if len(content) > FILE_BYTES:
        raise Problem("too_large", f"{name} is over the limit of {FILE_BYTES // 2**20} MiB.")
    contents = ics_reading.read(name, content, ctx.settings["timezone"])
    uids = {event.uid for series in contents.series.values() for event in series}
    counts, strangers, unattended = Counter[str](), set[str](), 0
    with ctx.store.transaction():
        for uid, series in contents.series.items():
            before = _row_of(ctx, uid)
            if uid not in contents.partial:
                for old in filter(None, [before, *events.parts_of(ctx, uid)]):
                    if old["uid"] not in uids:
                        events.remove(ctx, old)
                        counts["removed"] += 1
            elif before:
                # An invitation's update has one occurrence of a series that came earlier.
                events.save(ctx, leaving_out(events.stored(before), series), before)
            for event in series:
                row = _row_of(ctx, event.uid)
                if agents is not None:
                    chosen = agents
                elif known := row or before:
                    chosen = events.agents_in(known["agents"])
                else:
                    chosen = _members(ctx, event.agents, strangers)
                counts[_save(ctx, event._replace(agents=chosen), row, before)] += 1
                unattended += not chosen
        if counts["added"]:
            events.check_room(ctx)
        done = {what: counts[what] for what in ("added", "changed", "unchanged", "removed")}
        if counts.keys() - {"unchanged"}:
            journal.record(ctx.store, "calendar.imported", done)
            ctx.start_keeper()
    if strangers:
        contents.notes.append(f"Not on this team: {', '.join(sorted(strangers)[:10])}.")
    if unattended:
        contents.notes.append(f"Nobody is told of {counted(unattended, 'event')}. --agents says who is.")
    return {"file": name, **done, "left_out": contents.left_out, "notes": contents.notes}


def _save(ctx: Context, event: Event, row: Row | None, series: Row | None) -> str:
    # What the owner has switched off stays off.
    if (known := row or series) and not known["enabled"]:
        event = event._replace(enabled=False)
    if row and all(row[name] == value for name, value in event.columns().items()):
        return "unchanged"
    events.save(ctx, event, row)
    return "changed" if row else "added"


def _members(ctx: Context, names: tuple[str, ...], strangers: set[str]) -> tuple[str, ...]:
    found: list[str] = []
    for name in names:
        try:
            found += events.agents_named(ctx, name)
        except Problem:
            strangers.add(name[:40])
    return tuple(found)


def _row_of(ctx: Context, uid: str) -> Row | None:
    return ctx.store.row("SELECT * FROM events WHERE uid = ?", uid)
