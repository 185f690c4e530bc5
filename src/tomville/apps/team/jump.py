"""Going to an agent's pane."""

import os
import shlex
from collections.abc import Mapping
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.program import Program
from tomville.apps.agents import presence
from tomville.base.errors import Problem
from tomville.hosts import seats
from tomville.hosts.choice import host_of
from tomville.hosts.looking import look_at
from tomville.hosts.panes import Pane, current_pane


def attach_hint(argv: list[str] | None) -> str:
    return f"To see it: {shlex.join(argv)}" if argv else ""


def jump_hint(jump: Mapping[str, Any]) -> str:
    """ssh's line is too long to read or to type."""
    if "@" in jump["agent"]:
        return f"To see it, run this in a terminal: tmv open {jump['agent']}"
    return attach_hint(jump["attach"])


@action(
    "open",
    who="owner",
    writes="outside",
    text=jump_hint,
    examples=("tmv open codex1", "tmv open codex1@server"),
)
def open_pane(ctx: Context, name: Annotated[str, "The agent, or AGENT@MACHINE"]) -> dict[str, Any]:
    """Go to an agent's pane.

    One on another machine is shown in this terminal, over ssh, until you detach.
    """
    if "@" in name:
        from tomville.apps.machines import steering

        jump = steering.way_to(ctx, name)
        if ctx.dialogue.can_ask and ctx.dialogue.can_become and not ctx.dry_run:
            ctx.dialogue.successor = Program(jump["attach"], dict(os.environ), os.getcwd())
        return jump
    callers.check_member(ctx, name)
    if ctx.is_scratch:
        raise Problem("no_pane", f"{name} is scripted. In a real ville this takes you to its pane.")
    seat = seats.load(ctx.ville, name)
    agent = presence.of(ctx, name)
    view = look_at([seat.pane]).get(seat.pane) if seat and seat.pane else None
    if not (seat and seat.pane and view and (seat.owned or seat.is_alive() or seat.has_keyboard(view))):
        why = "runs outside herdr and tmux." if agent else "is not running. `tmv up` starts it."
        raise Problem("no_pane", f"{name} {why}")
    if agent and agent["status"] == "done" and not ctx.dry_run:
        presence.set_status(ctx, name, "idle", "seen", unless_after=agent)
    return {"agent": name, "pane_id": view.handle, "attach": show(ctx, seat.pane, take_over=True)}


def show(ctx: Context, pane: Pane, *, take_over: bool) -> list[str] | None:
    """Brings the pane to the front. Returns the command that a terminal outside its host still has to run."""
    host, here = host_of(pane), current_pane()
    take_over = take_over and not ctx.dry_run
    if take_over:
        host.focus(pane)
    if here and here.server == pane.server:
        return None
    argv = host.attach_command(pane)
    if take_over and ctx.dialogue.can_ask and ctx.dialogue.can_become and not here:
        ctx.dialogue.successor = Program(argv, dict(os.environ), os.getcwd())
    return argv
