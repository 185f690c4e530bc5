"""Writes what `elsewhere` reads."""

import json
import shutil
import time
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.base import clock
from tomville.base.files import read_record, write_atomically
from tomville.store import journal

# The journal's events.
ADDED, REMOVED, STATE = "machine.added", "machine.removed", "machine.state"
EVENT, RESET = "machine.event", "machine.reset"


def load(ctx: Context, machine: str) -> dict[str, Any]:
    return read_record(elsewhere.record_file(ctx.ville, machine))


def save(ctx: Context, machine: str, **changes: Any) -> None:
    record = load(ctx, machine) | changes
    write_atomically(elsewhere.record_file(ctx.ville, machine), json.dumps(record).encode(), 0o600)


def set_state(ctx: Context, machine: str, state: str, reason: str = "", socket: str = "") -> None:
    """An outage is one event and has one beginning, however its reason changes."""
    before = load(ctx, machine)
    if (before.get("state"), before.get("reason"), before.get("socket")) != (state, reason, socket):
        is_still_lost = before.get("state") == state == "lost"
        since = before["since"] if is_still_lost else clock.stamp()
        save(ctx, machine, state=state, reason=reason, socket=socket, since=since)
        if is_still_lost:
            # Any write has those who watch the store read the record again.
            journal.move_cursor(ctx.store, "machines", time.time_ns())
        else:
            journal.record(ctx.store, STATE, {"machine": machine, "state": state, "reason": reason})


def cursor(ctx: Context, machine: str) -> tuple[int | None, int]:
    """How far its journal has been read, and that event's mark. None before the first checkpoint."""
    query = "SELECT position FROM cursors WHERE name = ? AND typeof(position) = 'integer' AND position >= 0"
    return ctx.store.value(query, f"machine:{machine}"), ctx.store.value(query, f"mark:{machine}") or 0


def move_cursor(ctx: Context, machine: str, seq: int, mark: int) -> None:
    journal.move_cursor(ctx.store, f"machine:{machine}", seq)
    journal.move_cursor(ctx.store, f"mark:{machine}", mark)


def forget(ctx: Context, machine: str) -> None:
    ctx.store.run("DELETE FROM cursors WHERE name IN (?, ?)", f"machine:{machine}", f"mark:{machine}")
    elsewhere.record_file(ctx.ville, machine).unlink(missing_ok=True)
    shutil.rmtree(elsewhere.requests_folder(ctx.ville, machine), ignore_errors=True)
