"""What each caller did in the browser."""

from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.listing import Limit, limited
from tomville.apps.browser import addresses, text
from tomville.apps.browser.chromium import Page
from tomville.base import clock
from tomville.base.text import one_line
from tomville.store import journal

KEPT_STEPS = 5000


def record(ctx: Context, step: str, target: str, page: Page, *, failed: bool = False) -> None:
    facts = {
        "step": step,
        "target": one_line(target, 200),
        "tab": page.id,
        "page": addresses.without_secrets(page.url),
        "failed": failed,
    }
    with ctx.store.transaction():
        number = ctx.store.insert("browser_history", time=clock.stamp(), agent=ctx.caller, **facts)
        ctx.store.run("DELETE FROM browser_history WHERE number <= ?", number - KEPT_STEPS)
        journal.record(ctx.store, "browser.step", {"by": ctx.caller, **facts})


@action(
    "browser history",
    remote=True,
    text=text.history,
    examples=("tmv browser history", "tmv browser history --agent ann --limit 0"),
)
def history(
    ctx: Context, *, agent: Annotated[str | None, "Only this agent's"] = None, limit: Limit = 50
) -> list[dict[str, Any]]:
    """Show the latest steps in the browser, oldest first. What was typed is never kept."""
    query = """
        SELECT strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(datetime(time), 'now')) AS time, agent, step, target,
            tab, page, failed
        FROM browser_history WHERE agent = coalesce(?, agent) ORDER BY number DESC LIMIT ?
    """
    name = agent and callers.name_in(ctx, agent)
    rows = limited(ctx, limit, lambda count: ctx.store.rows(query, name, count), "steps")
    # Only now, because an agent that has left the team still has its steps.
    if name and name != ctx.owner and not rows:
        callers.check_member(ctx, name)
    words = ("time", "agent", "step", "target", "tab", "page")
    return [
        {key: one_line(str(row[key]), 300) for key in words} | {"failed": bool(row["failed"])}
        for row in reversed(rows)
    ]
