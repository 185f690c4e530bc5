"""The background process that watches panes and delivers mail."""

from typing import Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.base import background
from tomville.base.errors import Problem

State = dict[str, Any]


def _state_text(state: State) -> str:
    if not state["running"]:
        return "The keeper is not running."
    return f"The keeper is running (process {state['pid']})." if state["pid"] else "The keeper is running."


def _state(ctx: Context) -> State:
    ctx.require_ville()
    return {"running": background.keeper_runs(ctx.ville), "pid": background.keeper_pid(ctx.ville)}


@action("keeper status", remote=True, text=_state_text, examples=("tmv keeper status",))
def status(ctx: Context) -> State:
    """Say whether the keeper runs."""
    return _state(ctx)


@action("keeper start", who="owner", writes="outside", text=_state_text, examples=("tmv keeper start",))
def start(ctx: Context) -> State:
    """Start the keeper.

    It starts by itself when it is needed, and exits once no agent runs and no office is open.
    """
    ctx.require_store()
    ctx.start_keeper()
    if not ctx.dry_run and not background.await_keeper(ctx.ville):
        raise Problem("keeper_failed", f"The keeper did not start. See {background.keeper_log(ctx.ville)}.")
    return _state(ctx)


@action("keeper stop", who="owner", writes="outside", text=_state_text, examples=("tmv keeper stop",))
def stop(ctx: Context) -> State:
    """Stop the keeper.

    The next hook of a running agent starts it again.
    """
    if not ctx.dry_run:
        background.stop_keeper(ctx.ville)
    return _state(ctx)
