"""Running one agent in this very terminal. It needs no host: it joins the ville through its hooks."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import arrivals, departures, presence, roster, whereabouts
from tomville.apps.team import launching, plan, worktrees
from tomville.base.errors import Problem
from tomville.base.names import is_name
from tomville.base.processes import identify
from tomville.config.souls import soul_file
from tomville.hosts import seats
from tomville.hosts.panes import current_pane
from tomville.runtimes import commands
from tomville.runtimes.kinds import HOOKED_KINDS

Started = dict[str, Any]
Arguments = Annotated[list[str] | None, "Passed on to the agent CLI; put -- before any that tmv also has"]
Name = Annotated[str | None, "Who it is; else the first of that kind in ville.toml that is not running"]


def _started_text(started: Started) -> str:
    return (
        f"{started['name']} runs {shlex.quote(started['program'])} in {started['folder']}"
        if started.get("dry_run")
        else ""
    )


@action(
    "run",
    who="owner",
    writes="outside",
    text=_started_text,
    examples=("tmv run codex1", "tmv run claude --resume"),
)
def run(
    ctx: Context,
    name: Annotated[str, "An agent of this ville"],
    arguments: Arguments = None,
    *,
    resume: Annotated[bool, "Go on with its last conversation"] = False,
) -> Started:
    """Run one agent of the ville in this terminal."""
    if name not in callers.members(ctx) and is_name(name) and soul_file(ctx.ville, name).exists():
        raise Problem(
            "unknown_agent", f"{name} has a soul but is not in ville.toml. Add it: tmv create {name}"
        )
    callers.check_member(ctx, name)
    seat = seats.load(ctx.ville, name)
    kind = (
        seat.kind
        if seat and (resume or name not in ctx.settings.agents)
        else roster.kind_to_launch(ctx, name)
    )
    if resume and not (seat and seat.conversation and kind in HOOKED_KINDS):
        raise Problem("no_conversation", f"{name} has no conversation to resume. Leave out --resume.")
    return _run_here(ctx, name, kind, arguments or [], seat if resume else None)


@action(
    "claude",
    who="owner",
    writes="outside",
    text=_started_text,
    examples=("tmv claude", "tmv claude --name boss -- --model opus"),
)
def claude(ctx: Context, arguments: Arguments = None, *, name: Name = None) -> Started:
    """Run Claude Code in this terminal, as a member of the ville."""
    return _run_here(ctx, _choose(ctx, "claude", name), "claude", arguments or [], None)


@action(
    "codex",
    who="owner",
    writes="outside",
    text=_started_text,
    examples=("tmv codex", "tmv codex --name codex2"),
)
def codex(ctx: Context, arguments: Arguments = None, *, name: Name = None) -> Started:
    """Run Codex in this terminal, as a member of the ville."""
    return _run_here(ctx, _choose(ctx, "codex", name), "codex", arguments or [], None)


def _choose(ctx: Context, kind: str, name: str | None) -> str:
    if name:
        plan.check_member_name(ctx, name, [])
        return name
    departures.sweep(ctx)
    free = (
        each
        for each in ctx.settings.agents
        if roster.configured_kind(ctx, each) == kind and not presence.of(ctx, each)
    )
    return next(free, None) or arrivals.guest_name(ctx, kind)


def _run_here(
    ctx: Context, name: str, kind: str, arguments: list[str], resumed: seats.Seat | None
) -> Started:
    if not ctx.dialogue.can_become:
        raise Problem("no_terminal", "An agent can be run here only from the command line.")
    started = {"name": name, "kind": kind, "program": commands.program_of(kind)}
    with seats.changing(ctx.ville, "team", wait=1):
        departures.sweep(ctx)
        if presence.of(ctx, name):
            raise Problem("running", f"{name} is running already. `tmv open {name}` goes to it.")
        folder = _folder(ctx, name, resumed)
        if ctx.dry_run:
            return started | {"folder": str(folder)}
        seat, program = launching.prepare(ctx, name, kind, folder, resumed.conversation if resumed else "")
        # This process becomes the agent, so its id is the agent's.
        pane = None if ctx.settings["host"] == "none" else current_pane()
        seat, view = whereabouts.confirmed(
            seat._replace(pane=pane, process=identify(os.getpid()), was_ready=True)
        )
        seats.save(ctx.ville, seat)
        arrivals.announce(ctx, seat, "running", hooks=kind in HOOKED_KINDS, view=view)
    ctx.start_keeper()
    ctx.dialogue.successor = program._replace(argv=[*program.argv, *arguments])
    return started | {"folder": str(folder)}


def _folder(ctx: Context, name: str, resumed: seats.Seat | None) -> Path:
    if resumed and os.path.isdir(resumed.folder):
        return Path(resumed.folder)
    if launching.has_worktree(ctx, name):
        return worktrees.checkout_of(ctx.ville, name) if ctx.dry_run else worktrees.ensure(ctx.ville, name)
    here = Path.cwd()
    return here if here.is_relative_to(ctx.ville.root) else ctx.ville.root
