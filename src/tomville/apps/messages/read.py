"""Reading messages."""

import re
from typing import Annotated

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.listing import Limit, limited
from tomville.apps.messages import addresses, mailbox
from tomville.apps.messages.mailbox import Message
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.names import UNKNOWN
from tomville.store import journal
from tomville.store.database import Row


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
    writes="store",
    informs=True,
    text=_messages_text,
    examples=("tmv inbox", "tmv inbox --peek", "tmv inbox m12"),
)
def inbox(
    ctx: Context,
    id: Annotated[str | None, "One message, read or not, such as m12"] = None,
    *,
    peek: Annotated[bool, "Leave them unread"] = False,
    limit: Limit = 50,
) -> list[Message]:
    """Read your new messages, and what is new in the channels."""
    if ctx.caller == UNKNOWN:
        raise Problem("not_allowed", "This agent is not on the team, so it has no inbox. Add --as NAME.")
    reader = addresses.own_address(ctx)
    with ctx.store.transaction():
        if id:
            letters, posts = [_letter(ctx, reader, id)], []
        else:
            letters = limited(
                ctx, limit, lambda count: mailbox.unread(ctx, reader, count), "messages, the oldest"
            )
            posts = limited(
                ctx, limit, lambda count: _new_posts(ctx, reader, count), "channel posts, the oldest"
            )
        if not peek:
            mailbox.set_state(ctx, letters, "delivered")
            if posts:
                journal.move_cursor(ctx.store, f"channels:{reader}", posts[-1]["number"])
        return [mailbox.find(ctx, number) for number in sorted(row["number"] for row in letters + posts)]


def _letter(ctx: Context, reader: str, message_id: str) -> Row:
    number = mailbox.number_of(message_id) if re.fullmatch(r"m?[0-9]{1,15}", message_id) else 0
    if row := ctx.store.row("SELECT * FROM messages WHERE number = ? AND recipient = ?", number, reader):
        return row
    raise Problem("unknown_message", f"No message `{message_id}` was sent to {ctx.caller}.")


def _new_posts(ctx: Context, reader: str, count: int) -> list[Row]:
    query = """SELECT * FROM messages INDEXED BY channel_posts
        WHERE state = 'posted' AND number > ? AND sender != ? ORDER BY number LIMIT ?"""
    return ctx.store.rows(query, journal.cursor(ctx.store, f"channels:{reader}"), reader, count)


@action(
    "conversation",
    text=_messages_text,
    examples=("tmv conversation codex1", "tmv conversation channel:design"),
)
def conversation(
    ctx: Context,
    target: Annotated[str, "An agent, human:default (the owner) or channel:NAME"],
    *,
    limit: Limit = 50,
) -> list[Message]:
    """Show the messages between you and someone, oldest first.

    The owner sees everything that the agent sent and was sent. Nothing is marked as read.
    """
    ctx.require_ville()
    other, reader = addresses.resolve(ctx, target), addresses.own_address(ctx)
    sides: list[tuple[str, list[str]]]
    if ctx.by_owner or other == reader or other.startswith(addresses.CHANNEL):
        sides = [("sender = ?", [other]), ("recipient = ?", [other])]
    else:
        sides = [("sender = ? AND recipient = ?", pair) for pair in ([reader, other], [other, reader])]

    def newest(count: int) -> list[Row]:
        found = {
            row["number"]: row
            for where, names in sides
            for row in ctx.store.rows(
                f"SELECT * FROM messages WHERE {where} ORDER BY number DESC LIMIT ?", *names, count
            )
        }
        return [found[number] for number in sorted(found, reverse=True)]

    return [
        mailbox.as_message(ctx, row) for row in reversed(limited(ctx, limit, newest, "messages, the newest"))
    ]
