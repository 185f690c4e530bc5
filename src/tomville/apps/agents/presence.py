"""Records whether each agent runs and what it is doing."""

import os
from typing import Any, Literal

from tomville.actions.context import Context
from tomville.base import clock
from tomville.store import journal
from tomville.store.database import Row

Status = Literal["working", "blocked", "done", "idle", "unknown"]

# The source of `blocked` while a held request hides its dialog, which the screen then cannot overrule.
HOLDING = "request"

BETWEEN_TURNS = ("idle", "done")
PRESENT = ("starting", "running")

_NOTHING_IN_HAND = {"status": "unknown", "detail": "", "tool": "", "subagents": 0, "shells": 0, "focused": 0}


def of(ctx: Context, name: str) -> Row | None:
    """The agent's row, if it is starting or running."""
    return ctx.store.row("SELECT * FROM agents WHERE name = ? AND presence IN (?, ?)", name, *PRESENT)


def everyone_present(ctx: Context) -> list[Row]:
    return ctx.store.rows("SELECT * FROM agents WHERE presence IN (?, ?)", *PRESENT)


def arrive(
    ctx: Context, name: str, kind: str, *, presence: str = "running", hooks: bool = True, **where: str
) -> None:
    """Begins a session. `where` is any of pane_id, tab_id and cwd."""
    session = f"tv-{os.urandom(4).hex()}"
    with ctx.store.transaction():
        ctx.store.run("DELETE FROM agents WHERE name = ?", name)
        ctx.store.insert(
            "agents",
            name=name,
            kind=kind,
            session=session,
            presence=presence,
            hooks=hooks,
            since=clock.stamp(),
            reported=clock.now(),
            **where,
        )
        journal.record(ctx.store, "agent.arrived", {"agent": name, "kind": kind, "session": session})


def set_status(
    ctx: Context, name: str, status: Status, source: str, detail: str = "", *, unless_after: Row | None = None
) -> bool:
    """Whether it was recorded. `unless_after` is the row that a slow source judged: a later report wins."""
    with ctx.store.transaction():
        agent = of(ctx, name)
        if not agent or (unless_after and agent["reported"] != unless_after["reported"]):
            return False
        changes: dict[str, Any] = {
            "status": status,
            "source": source,
            "detail": detail,
            "reported": clock.now(),
        }
        if status != agent["status"]:
            changes["since"] = clock.stamp()
        if status in (*BETWEEN_TURNS, "working"):
            changes["presence"] = "running"
        if status in BETWEEN_TURNS:
            changes |= {"tool": "", "in_turn": False}
        amend(ctx, name, **changes)
        if (status, detail) != (agent["status"], agent["detail"]):
            change = {"status": status, "previous": agent["status"], "source": source, "detail": detail}
            journal.record(ctx.store, "agent.status", {"agent": name} | change)
        return True


def note_tool(ctx: Context, name: str, tool: str) -> None:
    with ctx.store.transaction():
        if (agent := of(ctx, name)) and agent["tool"] != tool:
            amend(ctx, name, tool=tool)
            journal.record(ctx.store, "agent.tool", {"agent": name, "tool": tool})


def note_background(ctx: Context, name: str, subagents: int, shells: int) -> None:
    with ctx.store.transaction():
        if (agent := of(ctx, name)) and (agent["subagents"], agent["shells"]) != (subagents, shells):
            amend(ctx, name, subagents=subagents, shells=shells)
            journal.record(
                ctx.store, "agent.background", {"agent": name, "subagents": subagents, "shells": shells}
            )


def leave(ctx: Context, name: str, reason: Literal["stopped", "crashed"], source: str = "process") -> None:
    """Ends the session. A crash that the owner has cleared away with `tmv down` becomes a stop."""
    with ctx.store.transaction():
        was, status = ctx.store.row("SELECT presence, status FROM agents WHERE name = ?", name) or ("", "")
        if was in PRESENT or (was, reason) == ("crashed", "stopped"):
            amend(ctx, name, presence=reason, source=source, since=clock.stamp(), **_NOTHING_IN_HAND)
            journal.record(ctx.store, "agent.left", {"agent": name, "reason": reason, "previous": status})


def amend(ctx: Context, name: str, **columns: object) -> None:
    ctx.store.update("agents", "name", name, **columns)
