"""Stopping the team. No key is pressed, and no worktree or branch is removed."""

import time
from typing import Annotated

from tomville.actions import callers, registry
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import departures, discovery, presence, roster, shapes
from tomville.apps.machines import steering
from tomville.apps.messages import bell
from tomville.apps.team import panes, worktrees
from tomville.apps.team.outcomes import Outcome, Report, any_failed, lines_of
from tomville.base import background
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import aligned
from tomville.hosts import seats
from tomville.hosts.looking import view_of
from tomville.hosts.panes import current_pane
from tomville.hosts.seats import Seat

# By role. Everyone else stops before these.
_STOP_ORDER = {"secretary": 1, "lead": 2}
_WARNINGS = {"working": "busy", "blocked": "waiting for an answer"}
_OFFICE_EXIT_SECONDS = 3


def _report_text(report: Report) -> str:
    return "\n".join(lines_of(report)) or "Nothing was stopped."


@action(
    "down",
    who="lead",
    writes="outside",
    text=_report_text,
    failed=any_failed,
    examples=("tmv down", "tmv down codex1", "tmv down --agents --yes", "tmv down --machine server"),
)
def down(
    ctx: Context,
    name: Annotated[str | None, "Stop this one agent, which `tmv up` started"] = None,
    *,
    office: Annotated[bool, "Close only the office, as plain `tmv down` does"] = False,
    agents: Annotated[bool, "Stop every agent of ville.toml, then close the office"] = False,
    yes: Annotated[bool, "Do not ask before stopping them all"] = False,
    machine: Annotated[
        str | None, "On that machine instead, where it stops the whole team unless told"
    ] = None,
) -> Report:
    """Close the office, or stop agents.

    Worktrees, branches, panes that were there before, and the caller itself always stay.
    """
    if bool(name) + office + agents > 1:
        raise WrongUsage("Give only one of NAME, --office and --agents.")
    if machine is not None or "@" in (name or ""):
        far, name = steering.machine_to_steer(ctx, machine, name)
        if not (name or office or yes or ctx.dry_run or _is_confirmed(ctx, steering.running(ctx, far))):
            return {"agents": [], "office": ""}
        return steering.down(ctx, far, name, office=office)
    ctx.require_store()
    if ctx.is_scratch:
        raise Problem("no_host", "This team is scripted, so there is nothing to stop.")
    with seats.changing(ctx.ville, "team", wait=1):
        if not ctx.dry_run:
            departures.sweep(ctx)
            discovery.look_around(ctx)
        chosen = _whole_team(ctx) if agents else [_one_agent(ctx, name)] if name else []
        running = [dict(agent) for seat in chosen if (agent := presence.of(ctx, seat.name))]
        if agents and not (yes or ctx.dry_run or _is_confirmed(ctx, running)):
            return {"agents": [], "office": ""}
        stopped = [_stop(ctx, seat) for seat in chosen]
        was_open = not name and panes.close_office(ctx)
    if not ctx.dry_run:
        _dismiss_keeper(ctx, office_is_closing=was_open)
    return {"agents": stopped, "office": "" if name else "closed" if was_open else "not open"}


def _one_agent(ctx: Context, name: str) -> Seat:
    callers.check_member(ctx, name)
    seat = seats.load(ctx.ville, name) or Seat(name, "")
    if presence.of(ctx, name) and not seat.owned:
        raise Problem(
            "not_owned",
            f"`tmv up` did not start {name}. Quit it in its own terminal, or use `tmv down --agents`.",
        )
    return seat


def _whole_team(ctx: Context) -> list[Seat]:
    names = sorted(ctx.settings.agents, key=lambda name: _STOP_ORDER.get(shapes.role_of(ctx, name), 0))
    team = [seat for name in names if (seat := seats.load(ctx.ville, name))]
    not_stopped = {agent["name"] for agent in roster.team(ctx) if agent["presence"] != "stopped"}
    return [
        seat
        for seat in team
        if seat.is_alive() or seat.name in not_stopped or (seat.owned and view_of(seat.pane))
    ]


def _is_confirmed(ctx: Context, running: list[roster.Agent]) -> bool:
    if not running:
        return True
    rows = [[agent["name"], agent["status"], _WARNINGS.get(agent["status"], "")] for agent in running]
    ctx.dialogue.tell("\n".join(aligned(rows, "  ")))
    if not ctx.dialogue.can_ask:
        raise Problem("needs_yes", "There is no terminal to confirm in. Add --yes to stop them.")
    return ctx.dialogue.confirm("Stop them?", default=False)


def _stop(ctx: Context, seat: Seat) -> dict[str, str]:
    try:
        state, detail = _end(ctx, seat)
        detail = "; ".join(filter(None, [detail, worktrees.work_left(ctx.ville, seat.name)]))
    except Problem as problem:
        state, detail = "failed", problem.message
    return {"name": seat.name, "state": state, "detail": detail}


def _end(ctx: Context, seat: Seat) -> Outcome:
    was_alive = seat.is_alive()
    if was_alive and (seat.name == ctx.caller or (seat.pane and seat.pane == current_pane())):
        return Outcome("kept", "lead/caller")
    if presence.of(ctx, seat.name) and not (seat.process or seat.cli):
        return Outcome("kept", "its process is not known, so quit it yourself")
    if ctx.dry_run:
        return Outcome("would stop" if was_alive else "not running")
    # First, so that the keeper does not take the exit for a crash.
    presence.leave(ctx, seat.name, "stopped", "down")
    if not all(process.end() for process in (seat.process, seat.cli) if process):
        return Outcome("failed", "its process would not end")
    # Its last hooks may have brought it back.
    presence.leave(ctx, seat.name, "stopped", "down")
    # A hook that waits to wake it may have outlived it.
    bell.ring(ctx.ville, seat.name)
    view = departures.view_after_exit(seat.pane) if seat.owned else view_of(seat.pane)
    # Somebody may have started something else in a pane of ours.
    is_closed = bool(view and seat.owned and view.has_exited and seat.pane and panes.close(seat.pane))
    seats.vacate(ctx.ville, seat.name)
    state = "stopped" if was_alive or is_closed else "not running"
    return Outcome(state, "pane kept" if view and not is_closed else "")


def _dismiss_keeper(ctx: Context, *, office_is_closing: bool) -> None:
    """It would leave by itself a little later, but `down` should leave nothing running."""
    if any(job.is_needed(ctx) for jobs in registry.provided("jobs", "JOBS") for job in jobs):
        return
    deadline = time.monotonic() + (_OFFICE_EXIT_SECONDS if office_is_closing else 0)
    while background.has_viewer(ctx.ville):
        if time.monotonic() >= deadline:
            return
        time.sleep(0.05)
    background.stop_keeper(ctx.ville)
