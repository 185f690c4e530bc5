"""Starts one agent in a pane, or adopts the one that is calling, and says how that went."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.agents import presence, roster
from tomville.apps.messages import mailbox
from tomville.apps.team import launching, panes, rules, worktrees
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE
from tomville.base.processes import identify
from tomville.hosts import seats
from tomville.hosts.choice import foreground_of, host_of, view_of
from tomville.hosts.panes import PaneView, current_pane
from tomville.hosts.seats import Seat
from tomville.runtimes import commands, screens
from tomville.runtimes.events import as_conversation
from tomville.runtimes.kinds import HOOKED_KINDS

_LOOK_SECONDS = 0.2
# A CLI may draw its input box just before a question covers it. One with no known box only has to last.
_SETTLE_SECONDS = 0.8


class Outcome(NamedTuple):
    # started, resumed, running, adopted, waiting or failed; in a dry run, "would start".
    state: str
    detail: str = ""


def start(ctx: Context, name: str, *, fresh: bool) -> Outcome:
    seat = seats.load(ctx.ville, name)
    if seat and seat.is_alive():
        return _reuse(ctx, seat)
    if presence.of(ctx, name):
        return Outcome("running")
    kind = roster.kind_to_launch(ctx, name)
    commands.program_of(kind)
    if seat and seat.owned and (view := view_of(seat.pane)) and not seat.was_ready:
        return _failure(seat, view, "failed to start last time")
    if ctx.dry_run:
        return Outcome("would start")
    ctx.dialogue.tell(f"Starting {name}...")
    folder = worktrees.ensure(ctx.ville, name) if launching.has_worktree(ctx, name) else ctx.ville.root
    conversation = seat.conversation if seat and seat.kind == kind and not fresh else ""
    outcome = _launch(ctx, name, kind, folder, conversation)
    if conversation and outcome.state == "failed" and not presence.of(ctx, name):
        # A conversation that never had a prompt, or whose files are gone, cannot be resumed.
        outcome = _launch(ctx, name, kind, folder, "")
        if outcome.state == "failed":
            seats.update(ctx.ville, name, conversation=conversation)
        elif not outcome.detail:
            return Outcome(outcome.state, "its last conversation could not be resumed")
    return outcome


def adopt_caller(ctx: Context) -> Outcome:
    """Makes the agent that ran `tmv up` the lead."""
    name, kind, pane = ctx.lead, environment.surrounding_kind(), current_pane()
    if not kind or presence.of(ctx, name):
        raise Problem(
            "not_allowed",
            f"This agent is not on the team, and cannot be its lead: that is {name}. Run `tmv up` yourself.",
        )
    if not ctx.dry_run:
        pid = environment.claude_pid() if kind == "claude" else None
        cli = identify(pid) if pid else None
        conversation = as_conversation(environment.surrounding_conversation())
        folder = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
        seat = Seat(
            name,
            kind,
            folder,
            pane,
            process=cli or foreground_of(pane),
            cli=cli,
            was_ready=True,
            conversation=conversation,
        )
        seats.save(ctx.ville, seat._replace(program_env=commands.locating_environment()))
        announce(ctx, seat, "running", hooks=False)
        presence.set_status(ctx, name, "working", "process")
        _greet(ctx, name, has_rules=False)
    ctx.caller = name
    return Outcome("adopted", f"no hooks; to get them, quit it and run `tmv run {name} --resume`")


def announce(ctx: Context, seat: Seat, state: str, *, hooks: bool) -> None:
    pane_id = seat.pane.id if seat.pane else ""
    presence.arrive(ctx, seat.name, seat.kind, presence=state, hooks=hooks, pane_id=pane_id, cwd=seat.folder)


def _reuse(ctx: Context, seat: Seat) -> Outcome:
    agent = presence.of(ctx, seat.name)
    if not agent and not ctx.dry_run:
        announce(ctx, seat, "running", hooks=False)
    if agent and agent["presence"] == "starting" and seat.pane and not ctx.dry_run:
        return _await_prompt(ctx, seat, "running")
    return Outcome("running")


def _launch(ctx: Context, name: str, kind: str, folder: Path, conversation: str) -> Outcome:
    old = seats.load(ctx.ville, name)
    if old and old.owned and old.pane and (view := view_of(old.pane)) and view.has_exited:
        host_of(old.pane).close(old.pane)
    seat, program = launching.prepare(ctx, name, kind, folder, conversation)
    # Before the pane opens, because the agent's first hook may come before the host has answered.
    seats.save(ctx.ville, seat)
    announce(ctx, seat, "starting", hooks=kind in HOOKED_KINDS)
    try:
        pane = panes.open_for_agent(ctx, name, program)
    except BaseException:
        presence.leave(ctx, name, "stopped")
        raise
    view = view_of(pane)
    if not view:
        presence.leave(ctx, name, "stopped")
        return Outcome("failed", "it exited at once")
    # One that has ended already has no start time, so any later process with its id would pass for it.
    process = identify(view.pid)
    seat = seat._replace(pane=pane, owned=True, process=process if process.is_alive() else None)
    seats.update(ctx.ville, name, pane=pane, owned=True, process=seat.process)
    presence.amend(ctx, name, pane_id=pane.id, tab_id=view.tab)
    if not conversation:
        _greet(ctx, name, has_rules=kind in HOOKED_KINDS)
    return _await_prompt(ctx, seat, "resumed" if conversation else "started")


def _greet(ctx: Context, name: str, *, has_rules: bool) -> None:
    """Queues the first message, unless one from an earlier try is still waiting."""
    if not mailbox.has_queued(ctx, TOMVILLE, name):
        mailbox.post(ctx, TOMVILLE, name, rules.first_message(ctx, name, has_rules=has_rules), "up")


def _await_prompt(ctx: Context, seat: Seat, success: str) -> Outcome:
    timeout = ctx.settings["start_timeout"]
    began = changed = time.monotonic()
    last_state = ""
    while True:
        agent, view = presence.of(ctx, seat.name), view_of(seat.pane)
        if not view or view.has_exited:
            presence.leave(ctx, seat.name, "crashed" if view else "stopped")
            return _failure(seat, view, "exited") if view else Outcome("failed", "it exited at once")
        reading, now = screens.read(seat.kind, view.screen), time.monotonic()
        if reading.state != last_state:
            last_state, changed = reading.state, now
        if now - changed >= _SETTLE_SECONDS:
            if reading.state == "dialog":
                presence.set_status(ctx, seat.name, "blocked", "screen", reading.detail, unless_after=agent)
                return Outcome(
                    "waiting",
                    f"it {reading.detail}: answer with `tmv open {seat.name}`; its mail will follow",
                )
            if reading.state != "unknown" or not screens.can_read(seat.kind):
                _mark_ready(ctx, seat, reading.state == "ready")
                return Outcome(success)
        if now - began >= max(timeout, _SETTLE_SECONDS * 2):
            return _failure(
                seat, view, f"showed no prompt within {timeout:g} seconds (the setting start_timeout)"
            )
        time.sleep(_LOOK_SECONDS)


def _mark_ready(ctx: Context, seat: Seat, is_idle: bool) -> None:
    seats.update(ctx.ville, seat.name, was_ready=True)
    with ctx.store.transaction():
        if (agent := presence.of(ctx, seat.name)) and agent["presence"] == "starting":
            presence.amend(ctx, seat.name, presence="running")
            if is_idle:
                presence.set_status(ctx, seat.name, "idle", "screen")


def _failure(seat: Seat, view: PaneView, what: str) -> Outcome:
    said = " | ".join(line.strip() for line in screens.last_lines(view.screen, 4)) or "nothing"
    return Outcome("failed", f"it {what}. Its pane is kept until `tmv down {seat.name}`, and says: {said}")
