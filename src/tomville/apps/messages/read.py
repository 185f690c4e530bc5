"""Reading messages."""

import re
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.listing import Limit, limited
from tomville.apps.messages import addresses, channels, mailbox
from tomville.apps.messages.mailbox import Message
from tomville.base import clock
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import UNKNOWN
from tomville.base.text import aligned, one_line
from tomville.store.database import LARGEST_INTEGER, Row


def _messages_text(messages: list[Message]) -> str:
    lines = []
    for message in messages:
        state = "" if message["state"] in ("delivered", "posted") else f"  {message['state']}"
        reason = f": {message['reason']}" if message["reason"] else ""
        route = f"{message['from']} → {message['to']}"
        lines.append(f"{clock.local(message['time'])} {message['id']} {route}{state}{reason}")
        # Indented, so that no line of a message can pass for another's heading.
        lines.append("  " + message["text"].replace("\n", "\n  "))
    return "\n".join(lines) or "No messages."


@action(
    "inbox",
    remote=True,
    looks_with={"peek": True},
    writes="store",
    informs=True,
    text=_messages_text,
    examples=("tmv inbox", "tmv inbox --peek", "tmv inbox m12"),
)
def inbox(
    ctx: Context,
    id: Annotated[
        str | None, "One message, read or not, such as m12; or a channel's post, to read up to it"
    ] = None,
    *,
    peek: Annotated[bool, "Leave them unread"] = False,
    limit: Limit = 50,
) -> list[Message]:
    """Read your new messages, and what is new in the channels."""
    if ctx.caller == UNKNOWN:
        raise Problem("not_allowed", "This agent is not on the team, so it has no inbox. Add --as NAME.")
    reader = addresses.own_address(ctx)
    with ctx.store.transaction(writes=not peek):
        if id:
            letters, posts = [_letter(ctx, reader, id)], []
        else:
            letters = limited(
                ctx, limit, lambda count: mailbox.unread(ctx, reader, count), "messages, the oldest"
            )
            posts = limited(
                ctx, limit, lambda count: channels.new_posts(ctx, reader, count), "channel posts, the oldest"
            )
        if not peek:
            mailbox.set_state(ctx, [row for row in letters if row["state"] != "posted"], "delivered")
            if id and letters[0]["state"] == "posted":
                channels.mark_read(ctx, reader, letters[0])
            if posts:
                channels.mark_all_read(ctx, reader, posts[-1])
        return [mailbox.find(ctx, number) for number in sorted(row["number"] for row in letters + posts)]


def _letter(ctx: Context, reader: str, message_id: str) -> Row:
    query = "SELECT * FROM messages WHERE number = ? AND (recipient = ? OR state = 'posted')"
    if row := ctx.store.row(query, _number_in(message_id), reader):
        return row
    raise Problem("unknown_message", f"No message `{message_id}` was sent to {ctx.caller}.")


def _number_in(message_id: str) -> int:
    """0 if it is no message's id."""
    return mailbox.number_of(message_id) if re.fullmatch(r"m?[0-9]{1,15}", message_id) else 0


@action(
    "conversation",
    remote=True,
    text=_messages_text,
    examples=("tmv conversation codex1", "tmv conversation channel:design"),
)
def conversation(
    ctx: Context,
    target: Annotated[str, "An agent, AGENT@MACHINE, human:default (the owner) or channel:NAME"],
    *,
    before: Annotated[str | None, "Only messages older than this one, such as m12"] = None,
    limit: Limit = 50,
) -> list[Message]:
    """Show the messages between you and someone, oldest first.

    The owner sees everything that the agent sent and was sent. Nothing is marked as read.
    """
    ctx.require_ville()
    other = addresses.resolve(ctx, target)
    if not (end := LARGEST_INTEGER if before is None else _number_in(before)):
        raise WrongUsage("--before takes a message's id, such as m12.")
    rows = limited(ctx, limit, lambda count: _newest(ctx, other, count, end), "messages, the newest")
    return [mailbox.as_message(ctx, row) for row in reversed(rows)]


def _newest(ctx: Context, other: str, count: int, before: int = LARGEST_INTEGER) -> list[Row]:
    reader = addresses.own_address(ctx)
    sides: list[tuple[str, list[str]]]
    if ctx.by_owner or other == reader or other.startswith(addresses.CHANNEL):
        sides = [("sender = ?", [other]), ("recipient = ?", [other])]
    else:
        sides = [("sender = ? AND recipient = ?", pair) for pair in ([reader, other], [other, reader])]
    query = "SELECT * FROM messages WHERE {} AND number < ? ORDER BY number DESC LIMIT ?"
    found = {
        row["number"]: row
        for where, names in sides
        for row in ctx.store.rows(query.format(where), *names, before, count)
    }
    return [found[number] for number in sorted(found, reverse=True)[:count]]


def _far_partners(ctx: Context) -> list[str]:
    """The agents of the machines, and whoever else has written from one lately."""
    query = """SELECT sender FROM crossings JOIN messages USING (number)
        WHERE NOT outgoing ORDER BY number DESC LIMIT 100"""
    return list(dict.fromkeys([*addresses.far_agents(ctx), *(str(row[0]) for row in ctx.store.rows(query))]))


def _conversations_text(listed: list[dict[str, Any]]) -> str:
    rows = [
        [
            each["address"],
            f"{each['unread']} unread" if each["unread"] else "",
            clock.local(last["time"]) if (last := each["last"]) else "",
            one_line(f"{last['from']}: {last['text'][:200]}", 60) if last else "no messages",
        ]
        for each in listed
    ]
    return "\n".join(aligned(rows)) or "There is nobody else here."


@action("conversations", remote=True, text=_conversations_text, examples=("tmv conversations",))
def conversations(ctx: Context) -> list[dict[str, Any]]:
    """List the agents and the channels, each with its last message and how many you have not read."""
    ctx.require_ville()
    reader = addresses.own_address(ctx)
    query = """SELECT sender, count(*) FROM messages INDEXED BY messages_by_state
        WHERE state != 'delivered' AND state IN ('queued', 'unconfirmed') AND recipient = ? GROUP BY sender"""
    unread = {row[0]: row[1] for row in ctx.store.rows(query, reader)}
    posted = channels.unread_posts(ctx, reader)
    return [
        {
            "address": addresses.shown(ctx, other),
            "unread": posted.get(other, unread.get(other, 0)),
            "last": next((mailbox.as_message(ctx, row) for row in _newest(ctx, other, 1)), None),
        }
        for other in (addresses.OWNER, *callers.members(ctx), *_far_partners(ctx), *posted)
        if other != reader
    ]
