"""What this app has waiting for the owner."""

from typing import Any

from tomville.actions.context import Context
from tomville.base import clock
from tomville.base.text import one_line
from tomville.store.database import Row

# Longer than a send can take, so whoever began it has died.
_ABANDONED_SECONDS = 600


def abandoned_before() -> str:
    return clock.stamp(clock.now() - _ABANDONED_SECONDS)


def needing_owner(ctx: Context) -> list[dict[str, Any]]:
    query = """
        SELECT number, author, state, problem, "to", subject,
            strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(datetime(updated), 'now')) AS since
        FROM email_drafts WHERE state = 'waiting' OR (state = 'sending' AND updated < ?) LIMIT 100
    """
    return list(map(_need, ctx.store.rows(query, abandoned_before()))) if ctx.settings["apps.email"] else []


def _need(row: Row) -> dict[str, Any]:
    verb = "could not mail" if row["problem"] or row["state"] == "sending" else "wants to mail"
    return {
        "kind": "draft",
        "agent": one_line(str(row["author"]), 32),
        "text": one_line(f"{verb} {row['to']}: {row['subject']}", 300),
        "since": row["since"],
        "id": f"d{row['number']}",
    }
