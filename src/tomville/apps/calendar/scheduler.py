"""Runs what is due."""

import os
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.program import Program
from tomville.apps.calendar import due, firing, jobs
from tomville.base import background, clock
from tomville.base.errors import Problem
from tomville.base.text import aligned, one_line

Run = dict[str, Any]

_WORK_SECONDS = 30


def _run_text(run: Run) -> str:
    if run["daemon"]:
        return "Running the keeper, and with it the scheduler. Ctrl-C stops it."
    rows = [[each["id"], one_line(each["title"], 60), _outcome_text(each)] for each in run["fired"]]
    if not run["next"]:
        coming = "Nothing is scheduled."
    elif run["next"] <= clock.stamp():
        coming = f"More is due, and waits: nobody gets over {firing.MOST_A_MINUTE} a minute."
    else:
        coming = f"The next is due at {clock.local(run['next'])}."
    return "\n".join([*aligned(rows), coming]) if rows else f"Nothing was sent. {coming}"


def _outcome_text(fired: firing.Fired) -> str:
    parts = [
        f"sent to {', '.join(fired['agents']) or 'nobody'}",
        "late" if fired["late"] else "",
        f"the last one still waits for {', '.join(fired['waiting'])}" if fired["waiting"] else "",
    ]
    return "; ".join(filter(None, parts))


@action("scheduler", writes="store", text=_run_text, examples=("tmv scheduler", "tmv scheduler --daemon"))
def scheduler(
    ctx: Context,
    *,
    daemon: Annotated[
        bool, "Run the keeper in the foreground, for a service manager (the owner only)"
    ] = False,
) -> Run:
    """Send the events, scheduled messages and reminders that are due.

    The keeper does this by itself while it runs.
    """
    if daemon:
        _become_keeper(ctx)
    fired = [] if daemon else firing.run(ctx, _WORK_SECONDS)
    soonest = due.soonest(ctx)
    return {"fired": fired, "next": None if soonest is None else clock.stamp(soonest), "daemon": daemon}


def _become_keeper(ctx: Context) -> None:
    callers.check_allowed(ctx, "owner", "run `tmv scheduler --daemon`")
    ctx.require_ville()
    if not ctx.dialogue.can_become:
        raise Problem("needs_terminal", "`tmv scheduler --daemon` works only on the command line.")
    if not ctx.dry_run:
        background.stop_keeper(ctx.ville)
        argv, env = background.keeper_command(ctx.ville, ctx.settings_file)
        ctx.dialogue.successor = Program(argv, env | {jobs.DAEMON: str(os.getpid())}, "/")
