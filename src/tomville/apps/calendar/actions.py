"""Events, once or recurring, of which agents are told when they start."""

import os
from itertools import islice
from typing import Annotated

from tomville.actions.context import Context
from tomville.actions.declare import LOCAL, action
from tomville.actions.listing import Limit, limited
from tomville.apps.calendar import agenda, editing, events, rules, text, timing
from tomville.apps.calendar.briefing import EVERYONE
from tomville.apps.calendar.events import Entry, Event
from tomville.base import clock, dates
from tomville.base.errors import WrongUsage
from tomville.base.text import counted, one_line
from tomville.store import journal
from tomville.store.database import Row

Id = Annotated[str, "Like E3"]
Every = Annotated[str | None, "How it repeats: 2h, daily, weekdays, mon,thu, `weekly until 1 June`, none"]
Zone = Annotated[str | None, "Its time zone, like Europe/Berlin"]
Description = Annotated[str | None, "What its agents are told, after the title"]
Location = Annotated[str | None, "A place or a link"]

_WINDOW_SECONDS = 7 * dates.DAY_SECONDS


@action(
    "calendar list",
    remote=True,
    text=text.listing,
    examples=("tmv calendar list", "tmv calendar list --agent all --since today --until friday"),
)
def list_events(
    ctx: Context,
    *,
    agent: Annotated[str | None, "Whose events, or `all`. An agent sees its own unless it says so"] = None,
    since: Annotated[str | None, "List each occurrence from then on, by default for a week"] = None,
    until: Annotated[str | None, "List each occurrence up to then, by default from now"] = None,
    per_day: Annotated[int, "In such a list, the most occurrences of one event on a day; 0 for all"] = 0,
    disabled: Annotated[bool, "In such a list, those of disabled events too"] = False,
    limit: Limit = 50,
) -> list[Entry]:
    """List events, soonest first."""
    ctx.require_ville()
    whose = _whose(ctx, agent)
    if not since and not until:
        rows = limited(ctx, limit, lambda count: events.soonest_first(ctx, whose, count), "events")
        return [events.entry_of(ctx, row) for row in rows]
    zone = ctx.settings["timezone"]
    first = dates.moment_of(since or "now", zone, day_at=rules.START_OF_DAY)
    last = timing.until_of(until or "", zone, first) or first + _WINDOW_SECONDS - 1
    if last < first:
        raise WrongUsage(f"--until is {dates.shown(last, zone)}, which is before {dates.shown(first, zone)}.")
    window = agenda.Window(first, last, whose, per_day, disabled)
    return limited(ctx, limit, lambda count: agenda.occurrences(ctx, window, count), "occurrences")


@action("calendar show", remote=True, text=text.details, examples=("tmv calendar show E3",))
def show(ctx: Context, id: Id) -> Entry:
    """Show an event, with its next occurrences."""
    row = events.find(ctx, id)
    entry = events.entry_of(ctx, row)
    if entry["state"] == "damaged":
        return entry | {"description": "", "coming": [], "skipped": [], "last": None}
    event = events.stored(row)
    coming = islice(event.when.since(clock.seconds_of(entry["next"])), 5) if entry["next"] else ()
    return entry | {
        "description": event.description,
        "coming": [clock.stamp(moment) for moment in coming],
        "skipped": [clock.stamp(moment) for moment in sorted(event.when.skipped)],
        # An agent can have written anything there, and SQLite gives null for what is no time.
        "last": ctx.store.value("SELECT strftime('%Y-%m-%dT%H:%M:%SZ', ?)", row["last"]),
    }


@action(
    "calendar create",
    remote=True,
    who="owner",
    writes="store",
    text=text.line,
    examples=(
        'tmv calendar create codex1 "Standup" "monday 9:00" 9:15 weekdays',
        'tmv calendar create all "Release day" "2 March" --description "Merge nothing"',
        'tmv calendar create ann,bob "Triage" 02:30 --every day --timezone Europe/Berlin',
    ),
)
def create(
    ctx: Context,
    agents: Annotated[str, "Who is told: names with commas between them, or `all`"],
    title: Annotated[str, "What it is"],
    start: Annotated[str, "Like `friday 17:00` or 2027-03-02T09:00Z. A day alone makes an all-day event"],
    end: Annotated[str | None, "A time, or a length like 30m"] = None,
    recurrence: Annotated[str | None, "The same as --every"] = None,
    *,
    every: Every = None,
    timezone: Zone = None,
    description: Description = None,
    location: Location = None,
) -> Entry:
    """Add an event.

    Each of its agents gets a message when it starts.
    """
    ctx.require_ville()
    if end and not (recurrence or every) and rules.is_only_a_repeat(end):
        end, recurrence = None, end
    if recurrence and every:
        raise WrongUsage(f"It cannot repeat both `{recurrence}` and `{every}`. Give one.")
    when, has_time = timing.typed(ctx.settings["timezone"], timezone, start, every or recurrence)
    all_day = not has_time and not rules.interval_seconds(when.rule)
    event = Event(
        f"{os.urandom(16).hex()}@tomville",
        one_line(title),
        when,
        dates.DAY_SECONDS * all_day,
        all_day,
        events.agents_named(ctx, agents),
        location=one_line(location or ""),
        description=(description or "").strip(),
    )
    # The end belongs to the start as it was typed, which the rule may then move to its first day.
    event = editing.with_end(event, end) if end else event
    with ctx.store.transaction():
        return _save(ctx, "created", event._replace(when=timing.require_occurrence(when)))


@action(
    "calendar edit",
    remote=True,
    who="owner",
    writes="store",
    text=text.line,
    examples=(
        'tmv calendar edit E3 --title "Team standup" --start 10:00',
        "tmv calendar edit E3 --skip friday",
    ),
)
def edit(
    ctx: Context,
    id: Id,
    *,
    title: Annotated[str | None, "What it is"] = None,
    agents: Annotated[str | None, "Who is told: names with commas between them, `all` or `none`"] = None,
    start: Annotated[str | None, "A new day, a new time of day, or both"] = None,
    end: Annotated[str | None, "A time, or a length like 30m"] = None,
    every: Every = None,
    timezone: Zone = None,
    skip: Annotated[list[str] | None, "The day or time of an occurrence to leave out"] = None,
    description: Description = None,
    location: Location = None,
) -> Entry:
    """Change an event.

    What you do not name stays as it is, its length included.
    """
    if all(
        given is None for given in (title, agents, start, end, every, timezone, skip, description, location)
    ):
        raise WrongUsage("Say what to change, like `--title` or `--start`. See `tmv calendar edit --help`.")
    with ctx.store.transaction():
        row = events.find(ctx, id)
        event = events.stored(row)
        event = event._replace(
            title=event.title if title is None else one_line(title),
            agents=event.agents if agents is None else events.agents_named(ctx, agents),
            location=event.location if location is None else one_line(location),
            description=event.description if description is None else description.strip(),
        )
        if start or timezone or every is not None:
            event = editing.with_times(event, start, every, timezone)
        event = editing.with_end(event, end) if end else event
        event = event._replace(when=timing.require_occurrence(event.when))
        for typed in skip or ():
            event = editing.without_occurrence(event, typed)
        return _save(ctx, "edited", event, row)


@action(
    "calendar enable",
    remote=True,
    who="owner",
    writes="store",
    text=text.line,
    examples=("tmv calendar enable E3",),
)
def enable(ctx: Context, id: Id) -> Entry:
    """Switch an event back on.

    What it missed meanwhile is not made up.
    """
    return _switch(ctx, id, enabled=True)


@action(
    "calendar disable",
    remote=True,
    who="owner",
    writes="store",
    text=text.line,
    examples=("tmv calendar disable E3",),
)
def disable(ctx: Context, id: Id) -> Entry:
    """Keep an event, but tell nobody of it."""
    return _switch(ctx, id, enabled=False)


@action(
    "calendar delete",
    remote=True,
    who="owner",
    writes="store",
    text=lambda entry: f"Deleted {entry['id']}: {entry['title']}",
    examples=("tmv calendar delete E3",),
)
def delete(ctx: Context, id: Id) -> Entry:
    """Delete an event, with all its occurrences."""
    with ctx.store.transaction():
        row = events.find(ctx, id)
        entry = events.entry_of(ctx, row) | {"state": "deleted", "next": None}
        events.remove(ctx, row)
        journal.record(ctx.store, "calendar.deleted", {"id": entry["id"], "title": entry["title"]})
    return entry


@action(
    "calendar import",
    who="owner",
    writes="store",
    text=text.import_report,
    failed=lambda report: bool(report["left_out"]),
    examples=("tmv calendar import team.ics --agents all",),
)
def import_file(
    ctx: Context,
    file: Annotated[str, "An .ics file"],
    *,
    agents: Annotated[
        str | None, "Who is told of its events: names with commas between them, or `all`"
    ] = None,
) -> Entry:
    """Add the events of an .ics file, or update those that came from it before.

    It names each event that it has to leave out, and then exits with 1.
    """
    from tomville.apps.calendar import importing

    ctx.require_ville()
    return importing.import_file(ctx, file, None if agents is None else events.agents_named(ctx, agents))


@action(
    "calendar export",
    remote=True,
    looks_with={"file": None},
    who="owner",
    writes="outside",
    text=lambda done: done["text"].rstrip() or f"Wrote {counted(done['events'], 'event')} to {done['file']}.",
    examples=("tmv calendar export team.ics",),
)
def export_file(
    ctx: Context,
    file: Annotated[str | None, "The .ics file to write. Without one, it is printed", LOCAL] = None,
    *,
    agent: Annotated[str | None, "Only this agent's events"] = None,
) -> Entry:
    """Write the calendar as an .ics file, for other calendar programs."""
    from tomville.apps.calendar import exporting

    ctx.require_ville()
    return exporting.export_file(ctx, file, events.soonest_first(ctx, _whose(ctx, agent), events.MOST))


def _whose(ctx: Context, agent: str | None) -> str | None:
    """None for everyone's."""
    if agent is None:
        return None if ctx.by_owner else ctx.caller
    named = events.agents_named(ctx, agent)
    if len(named) != 1:
        raise WrongUsage("--agent takes one name, or `all`.")
    return None if named[0] == EVERYONE else named[0]


def _switch(ctx: Context, event_id: str, *, enabled: bool) -> Entry:
    with ctx.store.transaction():
        row = events.find(ctx, event_id)
        event = events.stored(row)._replace(enabled=enabled)
        return _save(ctx, "enabled" if enabled else "disabled", event, row)


def _save(ctx: Context, what: str, event: Event, before: Row | None = None) -> Entry:
    entry = events.entry_of(ctx, events.save(ctx, event, before))
    if not before or (event.when.rule and not before["rule"]):
        events.check_room(ctx)
    journal.record(ctx.store, f"calendar.{what}", {"id": entry["id"], "title": entry["title"]})
    if entry["state"] in ("started", "over"):
        ctx.dialogue.tell(f"The start of {entry['id']} is in the past, so nobody will be told of it.")
    if what in ("created", "edited") and (remark := timing.remark_on(event.when)):
        ctx.dialogue.tell(remark)
    if entry["next"]:
        ctx.start_keeper()
    return entry
