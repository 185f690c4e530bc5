"""Stores messages and moves them through their states: queued, perhaps unconfirmed, then delivered."""

import os
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.messages import addresses
from tomville.base import clock
from tomville.base.text import clean, one_line
from tomville.store import journal
from tomville.store.database import Row

Message = dict[str, Any]

_TEXT_IN_EVENT = 500


def post(ctx: Context, sender: str, recipient: str, text: str, via: str) -> Message:
    """Stores a message. Both ends are in their stored form."""
    state = "posted" if recipient.startswith(addresses.CHANNEL) else "queued"
    key = os.urandom(8).hex() if "@" in recipient else ""
    return _store(ctx, sender, recipient, text, via, state, key)


def via_of(ctx: Context) -> str:
    """How a message that the caller writes has come."""
    return "send" if ctx.dialogue.surface == "cli" else ctx.dialogue.surface


def take_in(ctx: Context, sender: str, recipient: str, text: str, key: str) -> Message:
    """Stores a message from another machine, under the key that it was given there."""
    return _store(ctx, sender, recipient, text, "link", "queued", key)


def log_seen(ctx: Context, sender: str, recipient: str, text: str, via: str) -> Message:
    """Records a prompt that Tomville saw but did not carry. It is never unread, and never typed."""
    return _store(ctx, sender, recipient, clean(text), via, "logged")


def _store(
    ctx: Context, sender: str, recipient: str, text: str, via: str, state: str, key: str = ""
) -> Message:
    with ctx.store.transaction():
        number = ctx.store.insert(
            "messages",
            time=clock.stamp(),
            sender=sender,
            recipient=recipient,
            state=state,
            via=via,
            text=text,
        )
        if key:
            is_outgoing = "@" in recipient
            place = (recipient if is_outgoing else sender).partition("@")[2]
            ctx.store.insert("crossings", number=number, place=place, outgoing=is_outgoing, key=key)
        message = find(ctx, number)
        journal.record(
            ctx.store, "message.sent", _facts(message) | {"text": one_line(text, _TEXT_IN_EVENT), "via": via}
        )
    if not ctx.dry_run:
        write_copy(ctx)
    return message


def find(ctx: Context, number: int) -> Message:
    return as_message(ctx, ctx.store.rows("SELECT * FROM messages WHERE number = ?", number)[0])


def number_of(message_id: str) -> int:
    return int(message_id.removeprefix("m"))


def as_message(ctx: Context, row: Row) -> Message:
    return {
        "id": f"m{row['number']}",
        "time": row["time"],
        "from": addresses.shown(ctx, row["sender"]),
        "to": addresses.shown(ctx, row["recipient"]),
        "text": row["text"],
        "state": row["state"],
        "reason": why_waiting(ctx, row["recipient"]) if row["state"] == "queued" else "",
        "via": row["via"],
    }


def why_waiting(ctx: Context, recipient: str) -> str:
    if recipient == addresses.OWNER:
        return f"{ctx.owner} has not read it yet"
    if "@" in recipient and (obstacle := _obstacle_between(ctx, recipient)):
        return obstacle
    agent = reader_at(ctx, recipient)
    if not agent and "@" in recipient and recipient not in addresses.far_agents(ctx):
        return f"{recipient} has not got it yet"
    if not agent:
        return f"{recipient} is not running"
    if agent["status"] == "blocked":
        return f"{recipient} is waiting at a dialog"
    if agent["presence"] == "starting":
        return f"{recipient} is starting"
    if agent["status"] == "working":
        return f"{recipient} is working"
    reason = ctx.store.value("SELECT reason FROM mailboxes WHERE recipient = ?", recipient)
    return reason or f"it is on its way to {recipient}"


def reader_at(ctx: Context, recipient: str) -> Row | dict[str, Any] | None:
    """The agent, here or on another machine, if it is starting or running."""
    if "@" not in recipient:
        return presence.of(ctx, recipient)
    from tomville.apps.agents import elsewhere

    agent = elsewhere.agent(ctx, recipient)
    return agent if agent and agent["presence"] in presence.PRESENT else None


def _obstacle_between(ctx: Context, recipient: str) -> str:
    from tomville.apps.agents import elsewhere

    place = recipient.partition("@")[2]
    if place in ctx.settings.machines:
        return elsewhere.outage(elsewhere.link(ctx, place))
    return "" if place in elsewhere.visitors(ctx) else f"there is no machine {place} any more"


def oldest(ctx: Context, recipient: str, state: str, count: int) -> list[Row]:
    # The first condition is the partial index's own, which SQLite must see in order to use it.
    query = """SELECT * FROM messages INDEXED BY messages_by_state
        WHERE state != 'delivered' AND state = ? AND recipient = ? ORDER BY number LIMIT ?"""
    return ctx.store.rows(query, state, recipient, count)


def unread(ctx: Context, recipient: str, count: int) -> list[Row]:
    """Oldest first. One that was typed but never confirmed is among them, so that it cannot be lost."""
    rows = oldest(ctx, recipient, "unconfirmed", count) + oldest(ctx, recipient, "queued", count)
    return sorted(rows, key=lambda row: row["number"])[:count]


def has_queued(ctx: Context, sender: str, recipient: str) -> bool:
    query = "SELECT 1 FROM messages WHERE sender = ? AND recipient = ? AND state = 'queued'"
    return ctx.store.row(query, sender, recipient) is not None


def senders_since(ctx: Context, numbers: list[int], since: str) -> set[str]:
    """Who wrote those of these messages that are no older than `since`."""
    query = "SELECT sender FROM messages WHERE number = ? AND time >= ?"
    return {row["sender"] for number in numbers for row in ctx.store.rows(query, number, since)}


def unread_counts(ctx: Context) -> dict[str, int]:
    return {
        row["recipient"]: row["unread"] for row in ctx.store.rows("SELECT * FROM mailboxes WHERE unread > 0")
    }


def set_state(ctx: Context, rows: list[Row], state: str) -> None:
    """Delivered, returned and logged are final: no later report takes them back."""
    with ctx.store.transaction():
        for row in rows:
            if find(ctx, row["number"])["state"] not in (state, "delivered", "returned", "logged"):
                ctx.store.update("messages", "number", row["number"], state=state)
                ctx.store.update("mailboxes", "recipient", row["recipient"], reason="", wake=False)
                journal.record(ctx.store, "message.state", _state_facts(ctx, find(ctx, row["number"])))


def hold(ctx: Context, recipient: str, reason: str, *, wake: bool = False) -> None:
    """Records why an agent's mail waits although the agent is between turns."""
    if ctx.store.row(
        "SELECT 1 FROM mailboxes WHERE recipient = ? AND (reason, wake) = (?, ?)", recipient, reason, wake
    ):
        return
    with ctx.store.transaction():
        for row in oldest(ctx, recipient, "queued", 1):
            ctx.store.update("mailboxes", "recipient", recipient, reason=reason, wake=wake)
            journal.record(ctx.store, "message.state", _state_facts(ctx, as_message(ctx, row)))


def write_copy(ctx: Context) -> None:
    from tomville.store import copies

    def line_for(event: journal.Event) -> Message | None:
        if isinstance(event.get("copy"), dict):
            # Another app's event that belongs in the conversation, such as the owner's decision.
            return {"time": event["time"], **event["copy"]}
        if event["type"] != "message.sent":
            return None
        # An event that names no message must not stop the copy, and with it every `send`, for good.
        for row in ctx.store.rows("SELECT * FROM messages WHERE number = ?", str(event.get("id"))[1:]):
            message = as_message(ctx, row)
            return {key: message[key] for key in ("time", "from", "to", "text", "via", "id")}
        return None

    copies.catch_up(ctx.store, ctx.ville.folder / "messages.jsonl", line_for)


def _state_facts(ctx: Context, message: Message) -> Message:
    """With the key by which the machine that it came from knows it."""
    query = "SELECT key FROM crossings WHERE number = ?"
    key = "@" in str(message["from"]) and ctx.store.value(query, number_of(message["id"]))
    return _facts(message) | ({"key": str(key)} if key else {})


def _facts(message: Message) -> Message:
    return {key: message[key] for key in ("id", "from", "to", "state", "reason")}
