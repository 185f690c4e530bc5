"""The messages that need the owner: those sent to them, and those that an idle agent is not getting."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents.presence import BETWEEN_TURNS
from tomville.apps.agents.roster import Agent
from tomville.apps.messages import addresses, mailbox
from tomville.base import clock
from tomville.base.text import one_line

STUCK_SECONDS = 120

_MOST_LISTED = 20


def needing_owner(ctx: Context, agents: list[Agent]) -> list[dict[str, Any]]:
    needs = [
        {
            "kind": "message",
            "agent": message["from"],
            "text": one_line(message["text"], 200),
            "since": message["time"],
            "id": message["id"],
        }
        for message in (
            mailbox.as_message(ctx, row) for row in mailbox.unread(ctx, addresses.OWNER, _MOST_LISTED)
        )
    ]
    for agent in agents:
        if agent["presence"] != "running" or agent["status"] not in (*BETWEEN_TURNS, "unknown"):
            continue
        # An agent with no hooks can never confirm what was typed, so only what is still queued counts.
        rows = (
            mailbox.unread(ctx, agent["name"], 1)
            if agent["hooks"]
            else mailbox.oldest(ctx, agent["name"], "queued", 1)
        )
        for message in (mailbox.as_message(ctx, row) for row in rows):
            since = max(message["time"], agent["since"])
            if clock.since(clock.seconds_of(since)) >= STUCK_SECONDS:
                why = (
                    message["reason"] or "it was handed over but never confirmed; `tmv inbox` there shows it"
                )
                text = f"has not got {message['id']}: {why}"
                needs.append(
                    {
                        "kind": "undelivered",
                        "agent": agent["name"],
                        "text": text,
                        "since": since,
                        "id": message["id"],
                    }
                )
    return needs
