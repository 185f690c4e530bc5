"""Starts one agent in a pane, and says how that went."""

import time
from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.agents import arrivals, departures, discovery, presence, roster, sight
from tomville.apps.messages import mailbox
from tomville.apps.team import diagnosis, launching, panes, rules, worktrees
from tomville.apps.team.outcomes import Outcome
from tomville.base.names import TOMVILLE
from tomville.hosts import seats
from tomville.hosts.host import PaneView
from tomville.hosts.looking import launched_in, view_of
from tomville.hosts.seats import Seat
from tomville.runtimes import commands, screens
from tomville.runtimes.kinds import HOOKED_KINDS

_LOOK_SECONDS = 0.2


def start(ctx: Context, name: str, *, fresh: bool) -> Outcome:
    seat = seats.load(ctx.ville, name)
    if seat and seat.is_alive():
        return _reuse(ctx, seat)
    if presence.of(ctx, name):
        return Outcome("running")
    kind = roster.kind_to_launch(ctx, name)
    # One that is not installed is refused here, in a dry run too.
    commands.program_of(kind)
    if seat and seat.owned and not seat.was_ready and (view := view_of(seat.pane)) and not view.has_exited:
        return _failure(seat, view, "failed to start last time")
    conversation = seat.conversation if seat and seat.kind == kind and not fresh else ""
    if conversation and (pane := discovery.pane_with(ctx, conversation)):
        return Outcome("running", f"herdr is resuming it in pane {pane}")
    if ctx.dry_run:
        return Outcome("would start")
    ctx.dialogue.tell(f"Starting {name}...")
    folder = worktrees.ensure(ctx.ville, name) if launching.has_worktree(ctx, name) else ctx.ville.root
    # Only herdr knows how the other kinds resume.
    conversation = conversation if kind in HOOKED_KINDS else ""
    outcome = _launch(ctx, name, kind, folder, conversation)
    if conversation and kind == "codex" and outcome.state == "failed" and _gave_up_on_lock(ctx, name):
        # A Codex that crashed leaves its conversation locked. A fork of it is not.
        outcome = _launch(ctx, name, kind, folder, conversation, forks=True)
    if conversation and outcome.state == "failed" and not presence.of(ctx, name):
        # A conversation that never had a prompt, or whose files are gone, cannot be resumed.
        outcome = _launch(ctx, name, kind, folder, "")
        if outcome.state == "failed":
            seats.update(ctx.ville, name, conversation=conversation)
        elif not outcome.detail:
            return Outcome(outcome.state, "its last conversation could not be resumed")
    return outcome


def _reuse(ctx: Context, seat: Seat) -> Outcome:
    agent = presence.of(ctx, seat.name)
    if not agent and not ctx.dry_run:
        arrivals.announce(ctx, seat, "running", hooks=False, view=view_of(seat.pane))
    # A CLI may have shown its prompt for an instant before its question about trust.
    is_at_the_door = agent and (
        agent["presence"] == "starting"
        or (agent["status"] == "blocked" and seat.owned and not agent["heard"])
    )
    if is_at_the_door and seat.pane and not ctx.dry_run:
        return _await_prompt(ctx, seat, "running")
    is_by_hand = agent and not agent["hooks"] and not seat.program and seat.kind in HOOKED_KINDS
    return Outcome(
        "running", f"no hooks; to get them, quit it and run `tmv up {seat.name}`" if is_by_hand else ""
    )


def _gave_up_on_lock(ctx: Context, name: str) -> bool:
    """Ends the agent if all that it shows is that its conversation is locked."""
    seat = seats.load(ctx.ville, name)
    if not seat or not (view := view_of(seat.pane)) or not _shows_lock(view):
        return False
    presence.leave(ctx, name, "stopped")
    if seat.process:
        seat.process.end()
    departures.view_after_exit(seat.pane)
    return True


def _shows_lock(view: PaneView) -> bool:
    return diagnosis.LOCKED_CONVERSATION in " ".join(screens.last_lines(view.screen, 8))


def _launch(
    ctx: Context, name: str, kind: str, folder: Path, conversation: str, *, forks: bool = False
) -> Outcome:
    old = seats.load(ctx.ville, name)
    if old and old.owned and old.pane and (view := view_of(old.pane)) and view.has_exited:
        panes.close(old.pane)
    seat, program = launching.prepare(ctx, name, kind, folder, conversation, forks=forks)
    # Before the pane opens, because the agent's first hook may come before the host has answered.
    seats.save(ctx.ville, seat)
    arrivals.announce(ctx, seat, "starting", hooks=kind in HOOKED_KINDS)
    try:
        pane = panes.open_for_agent(ctx, seat, program)
    except BaseException:
        presence.leave(ctx, name, "stopped")
        raise
    view = view_of(pane)
    if not view:
        presence.leave(ctx, name, "stopped")
        return Outcome("failed", "it exited at once")
    seat = seat._replace(pane=pane, owned=True, process=launched_in(pane, view))
    seats.update(ctx.ville, name, pane=pane, owned=True, process=seat.process)
    presence.amend(ctx, name, pane_id=view.handle, tab_id=view.tab)
    if not conversation:
        greet(ctx, name, has_rules=kind in HOOKED_KINDS)
    return _await_prompt(ctx, seat, "resumed" if conversation else "started")


def greet(ctx: Context, name: str, *, has_rules: bool) -> None:
    """Queues the first message, unless one from an earlier try is still waiting."""
    if not mailbox.has_queued(ctx, TOMVILLE, name):
        mailbox.post(ctx, TOMVILLE, name, rules.first_message(ctx, name, has_rules=has_rules), "up")


def _await_prompt(ctx: Context, seat: Seat, success: str) -> Outcome:
    timeout = ctx.settings["start_timeout"]
    began = changed = time.monotonic()
    last_state = ""
    can_tell = screens.can_read(seat.kind) or (seat.pane and seat.pane.host == "herdr")
    while True:
        agent, view = presence.of(ctx, seat.name), view_of(seat.pane)
        if not view or view.has_exited:
            presence.leave(ctx, seat.name, "crashed" if view else "stopped")
            return _failure(seat, view, "exited") if view else Outcome("failed", "it exited at once")
        reading, now = sight.read(seat.kind, view), time.monotonic()
        if success == "resumed" and reading.state != "ready" and _shows_lock(view):
            return _failure(seat, view, "could not resume")
        if reading.state != last_state:
            last_state, changed = reading.state, now
        if now - changed >= sight.SETTLE_SECONDS:
            if reading.state == "dialog":
                presence.set_status(ctx, seat.name, "blocked", "screen", reading.detail, unless_after=agent)
                return Outcome(
                    "waiting",
                    f"it {reading.detail}: answer with `tmv open {seat.name}`; its mail will follow",
                )
            # One with no known box only has to last.
            if reading.state != "unknown" or not can_tell:
                _mark_ready(ctx, seat, reading.state == "ready")
                return Outcome(success)
        if now - began >= max(timeout, sight.SETTLE_SECONDS * 2):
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
    found = diagnosis.explain(seat, view)
    return Outcome("failed", f"it {what}: {found.text}. Fix: {found.fix}")
