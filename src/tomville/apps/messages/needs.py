"""The messages that need the owner: those sent to them, and those that an idle agent is not getting."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents.presence import BETWEEN_TURNS
from tomville.apps.agents.roster import Agent
from tomville.apps.messages import addresses, mailbox
from tomville.base import clock
from tomville.base.text import one_line
from tomville.store.database import Row

Need = dict[str, Any]

STUCK_SECONDS = 120

_MOST_LISTED = 20


def needing_owner(ctx: Context, agents: list[Agent]) -> list[Need]:
    unread = [_unread(ctx, row) for row in mailbox.unread(ctx, addresses.OWNER, _MOST_LISTED)]
    return unread + [need for agent in agents if (need := _undelivered(ctx, agent))]


def _unread(ctx: Context, row: Row) -> Need:
    message = mailbox.as_message(ctx, row)
    return {
        "kind": "message",
        "agent": message["from"],
        "text": one_line(message["text"], 200),
        "since": message["time"],
        "id": message["id"],
    }


def _undelivered(ctx: Context, agent: Agent) -> Need | None:
    name = agent["name"]
    if agent["presence"] != "running" or agent["status"] not in (*BETWEEN_TURNS, "unknown"):
        return None
    # An agent with no hooks can never confirm what was typed, so only what is still queued counts.
    rows = mailbox.unread(ctx, name, 1) if agent["hooks"] else mailbox.oldest(ctx, name, "queued", 1)
    if not rows:
        return None
    message = mailbox.as_message(ctx, rows[0])
    since = max(message["time"], agent["since"])
    if clock.since(clock.seconds_of(since)) < STUCK_SECONDS:
        return None
    why = message["reason"] or "it was handed over but never confirmed; `tmv inbox` there shows it"
    return {
        "kind": "undelivered",
        "agent": name,
        "text": f"has not got {message['id']}: {why}",
        "since": since,
        "id": message["id"],
    }
