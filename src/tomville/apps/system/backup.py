"""Backing the store up, and restoring it."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import presence
from tomville.apps.calendar import due
from tomville.base import background
from tomville.base.errors import Problem
from tomville.base.text import counted
from tomville.store import backup


@action("export", who="owner", text=json.dumps, examples=("tmv export",))
def export(ctx: Context) -> Iterator[backup.Line]:
    """Print a backup of the whole store as JSON Lines.

    Save it with `tmv export > backup.jsonl`. The team may go on working meanwhile.
    """
    return backup.lines_of(ctx.store, registry.migrations())


@action(
    "import",
    who="owner",
    writes="outside",
    text=lambda done: f"Restored {counted(done['rows'], 'row')}.",
    examples=("tmv import backup.jsonl",),
)
def restore(ctx: Context, file: Annotated[str, "What `tmv export` printed; - for stdin"]) -> dict[str, Any]:
    """Restore a backup into an empty ville.

    Its queued messages will reach your agents, so import only a backup of your own.
    """
    if background.has_viewer(ctx.ville) or presence.everyone_present(ctx):
        raise Problem("running", "Agents or an office are running here. Stop them first: tmv down --agents")
    with (
        nullcontext(sys.stdin.buffer) if file == "-" else Path(file).expanduser().open("rb") as lines,
        _keeper_away(ctx),
    ):
        name = "stdin" if file == "-" else file
        rows = backup.restore(ctx.store, registry.migrations(), lines, name, keep=not ctx.dry_run)
    if due.soonest(ctx) is not None:
        ctx.start_keeper()
    return {"rows": rows}


@contextmanager
def _keeper_away(ctx: Context) -> Iterator[None]:
    """It follows the journal from a place that is about to mean something else."""
    with ExitStack() as afterwards:
        if not ctx.dry_run and background.keeper_runs(ctx.ville):
            background.stop_keeper(ctx.ville)
            # After a refusal too, or the schedule and the phone would fall silent.
            afterwards.callback(ctx.start_keeper)
        yield
