"""Messages that are sent later, or again and again."""

from contextlib import suppress
from typing import Any

from tomville.actions.context import Context
from tomville.apps.calendar import timing
from tomville.apps.messages import addresses
from tomville.base import clock, dates
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import one_line
from tomville.store import journal
from tomville.store.database import Row

Scheduled = dict[str, Any]

MOST_FOR_AN_AGENT = 50
MOST = 1000


def schedule(
    ctx: Context, sender: str, recipient: str, text: str, at: str | None, every: str | None
) -> Scheduled:
    """Both ends are in their stored form, and `at` and `every` are as typed."""
    now = clock.now()
    when = timing.require_occurrence(timing.typed(ctx.settings["timezone"], None, at, every)[0])
    if not at and not when.rule:
        raise WrongUsage("Say when to send it, like `--at 17:00` or `--every 30m`.")
    first = when.next_stamp(now - timing.GRACE_SECONDS)
    if not first:
        start = dates.shown(when.start.timestamp(), when.zone)
        raise WrongUsage(f"That has passed: {start}, {timing.described(when)}. Nothing was scheduled.")
    with ctx.store.transaction():
        _check_room(ctx, sender)
        ends = {"time": clock.stamp(now), "sender": sender, "recipient": recipient}
        number = ctx.store.insert("scheduled_messages", **ends, **when.columns(), next=first, text=text)
        message = as_scheduled(ctx, find(ctx, f"S{number}"))
        _announce(ctx, "schedule.created", message)
    if remark := timing.remark_on(when):
        ctx.dialogue.tell(remark)
    if ctx.by_owner:
        ctx.start_keeper()
    return message


def find(ctx: Context, message_id: str) -> Row:
    number = message_id.strip().upper().removeprefix("S")
    if row := ctx.store.row("SELECT * FROM scheduled_messages WHERE number = ?", number):
        return row
    raise Problem(
        "unknown_schedule",
        f"There is no scheduled message `{one_line(message_id, 60)}`. It may have been sent already. "
        "`tmv scheduled list` shows those that wait.",
    )


def waiting(ctx: Context, count: int) -> list[Scheduled]:
    """The caller's own, or for the owner everyone's, soonest first."""
    query = "SELECT * FROM scheduled_messages WHERE ? OR sender = ? ORDER BY next, number LIMIT ?"
    return [as_scheduled(ctx, row) for row in ctx.store.rows(query, ctx.by_owner, ctx.caller, count)]


def ids_involving(ctx: Context, agent: str) -> list[str]:
    query = "SELECT number FROM scheduled_messages WHERE ? IN (sender, recipient) ORDER BY number"
    return [f"S{number}" for (number,) in ctx.store.rows(query, agent)]


def cancel(ctx: Context, message_id: str) -> Scheduled:
    with ctx.store.transaction():
        row = find(ctx, message_id)
        message = as_scheduled(ctx, row) | {"state": "cancelled", "next": None}
        if not ctx.by_owner and row["sender"] != ctx.caller:
            raise Problem("not_allowed", f"Only its sender or the owner may cancel {message['id']}.")
        remove(ctx, row["number"])
        _announce(ctx, "schedule.cancelled", message)
    return message


def remove(ctx: Context, number: int) -> None:
    ctx.store.run("DELETE FROM scheduled_messages WHERE number = ?", number)
    ctx.store.run("DELETE FROM scheduled_posts WHERE source = ?", f"S{number}")


def as_scheduled(ctx: Context, row: Row) -> Scheduled:
    message = {
        "id": f"S{row['number']}",
        "time": str(row["time"]),
        "from": addresses.shown(ctx, str(row["sender"])),
        "to": addresses.shown(ctx, str(row["recipient"])),
        "text": str(row["text"]),
        "state": "damaged",
        "reason": "",
        "via": "scheduler",
        "next": None,
        "every": None,
        "timezone": "",
    }
    with suppress(Problem, ValueError, TypeError, OverflowError):
        when, first = timing.stored(row), clock.stamp(clock.seconds_of(row["next"]))
        every = timing.every_of(when)
        return message | {"state": "scheduled", "next": first, "every": every, "timezone": when.zone}
    return message


def _check_room(ctx: Context, sender: str) -> None:
    total, own = ctx.store.rows("SELECT count(*), total(sender = ?) FROM scheduled_messages", sender)[0]
    if total >= MOST or (sender != addresses.OWNER and own >= MOST_FOR_AN_AGENT):
        raise Problem(
            "too_large",
            f"An agent may have {MOST_FOR_AN_AGENT} scheduled messages, and a ville {MOST:,}. "
            "Make room with `tmv scheduled list` and `tmv scheduled cancel ID`.",
        )


def _announce(ctx: Context, kind: str, message: Scheduled) -> None:
    journal.record(ctx.store, kind, {key: message[key] for key in ("id", "from", "to", "next", "every")})
