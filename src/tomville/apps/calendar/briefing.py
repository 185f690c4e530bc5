"""The calendar's part of `tmv brief`, and the SQL that the rest shares with it. It loads no date library."""

from tomville.actions.context import Context
from tomville.base.text import one_line

EVERYONE = "*"
# With an agent's name for its parameter.
IS_FOR_AGENT = f"(instr(agents, '{EVERYONE}') OR instr(' ' || agents || ' ', ' ' || ? || ' '))"


def is_stamp(column: str) -> str:
    """A condition, because an agent in a sandbox can write anything where a time belongs."""
    rewritten = f"strftime('%Y-%m-%dT%H:%M:%SZ', {column}, '+0 days')"
    return f"{column} > '19' AND {column} < '22' AND {column} = {rewritten}"


def coming_events(ctx: Context, agent: str | None, limit: int) -> list[dict[str, str]]:
    """The agent's next events, or with None everyone's, soonest first."""
    query = f"""SELECT number, substr(title, 1, 1000), next FROM events
        WHERE {is_stamp("next")} AND (? IS NULL OR {IS_FOR_AGENT}) ORDER BY next LIMIT ?"""
    return [
        {"id": f"E{number}", "title": one_line(str(title)), "next": stamp}
        for number, title, stamp in ctx.store.rows(query, agent, agent, limit)
    ]
