"""Whether the phone is paused or muted. An agent in a sandbox can flip neither."""

from pathlib import Path
from typing import Any

from tomville.actions.context import Context
from tomville.base.files import read_record, write_record
from tomville.store import journal

CHANGED = "telegram.changed"


def current(ctx: Context) -> dict[str, Any]:
    """`since` is the journal's seq at the pairing: nothing older is news."""
    return {"paused": False, "muted": False} | read_record(_file(ctx))


def flip(ctx: Context, what: str, **changes: Any) -> None:
    """`what` says it in a word, for the journal."""
    ctx.ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ctx.store.transaction():
        write_record(_file(ctx), current(ctx) | changes)
        journal.record(ctx.store, CHANGED, {"change": what, "text": f"Telegram is {what}"})


def _file(ctx: Context) -> Path:
    return ctx.ville.private / "telegram/switches.json"
