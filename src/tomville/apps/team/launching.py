"""Prepares an agent's launch: its folder, its seat, and the program with its role, hooks and allow rules."""

import os
from pathlib import Path

from tomville.actions.context import Context
from tomville.actions.program import Program
from tomville.actions.registry import EVERYDAY_COMMANDS
from tomville.apps.team import rules, worktrees
from tomville.base import environment
from tomville.base.excluding import exclude_new_notes
from tomville.base.names import branch_of
from tomville.hosts import seats
from tomville.hosts.seats import Seat
from tomville.runtimes import commands
from tomville.runtimes.launch import Launch, furnish


def has_worktree(ctx: Context, name: str) -> bool:
    return bool(ctx.settings[f"agents.{name}.place"] == "worktree")


def prepare(
    ctx: Context, name: str, kind: str, folder: Path, conversation: str = "", *, forks: bool = False
) -> tuple[Seat, Program]:
    """Returns the seat, with no pane or process yet, and the program to run in it."""
    program = commands.program_of(kind)
    seat_folder = seats.folder_of(ctx.ville, name)
    ctx.ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    search_path = f"{furnish(seat_folder)}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    in_worktree = folder.is_relative_to(worktrees.checkout_of(ctx.ville, name))
    launch = Launch(
        folder=folder,
        seat_folder=seat_folder,
        search_path=search_path,
        instructions=rules.instructions(ctx, name, branch_of(name) if in_worktree else ""),
        model=ctx.settings[f"agents.{name}.model"],
        conversation=conversation,
        everyday_commands=EVERYDAY_COMMANDS,
        writable=[
            ctx.ville.state,
            *_shared_notes(ctx),
            *(worktrees.needed_to_commit(ctx.ville, name) if in_worktree else []),
        ],
        sandbox=ctx.settings[f"agents.{name}.sandbox"],
        forks=forks,
    )
    identity = {environment.AGENT: name, environment.SEAT: str(seat_folder), "PATH": search_path}
    env = (
        ville_environment(ctx)
        | commands.extra_environment(kind)
        | identity
        | {environment.PROJECT: str(ctx.ville.root)}
    )
    argv = [program, *commands.arguments(kind, launch), *ctx.settings[f"agents.{name}.args"]]
    seat = Seat(
        name,
        kind,
        str(folder),
        conversation=conversation,
        program=program,
        program_env=commands.locating_environment(),
    )
    return seat, Program(argv, env, str(folder))


def _shared_notes(ctx: Context) -> list[Path]:
    """Never a link, which a cloned project could point anywhere."""
    notes = ctx.ville.root / "notes"
    if not ctx.settings["apps.docs"] or notes.is_symlink() or notes.is_file():
        return []
    exclude_new_notes(ctx.ville)
    notes.mkdir(exist_ok=True)
    return [notes]


def ville_environment(ctx: Context) -> dict[str, str]:
    """The caller's environment, so that an agent has the same keys and tools as the shell that started it."""
    return environment.without_identity() | {"TOMVILLE_CONFIG": str(ctx.settings_file)}
