"""What this app has waiting for the owner."""

from typing import Any

from tomville.actions.context import Context
from tomville.base.text import one_line

MOST_CHARACTERS = 1000


def needing_owner(ctx: Context) -> list[dict[str, Any]]:
    query = """
        SELECT number, agent, text, strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(datetime(time), 'now')) AS since
        FROM browser_help ORDER BY number LIMIT 100
    """
    return [
        {
            "kind": "help",
            "agent": one_line(str(row["agent"]), 32),
            "text": "needs help in the browser: " + one_line(str(row["text"]), MOST_CHARACTERS),
            "since": row["since"],
            "id": f"h{row['number']}",
        }
        for row in (ctx.store.rows(query) if ctx.settings["apps.browser"] else [])
    ]
