"""How the bot is doing."""

from pathlib import Path
from typing import Any

from tomville.actions.context import Context
from tomville.apps.telegram import pairing, switches
from tomville.base import background, clock
from tomville.base.files import last_written

# Each part of the bot reports its troubles under a name that starts with this.
WORK = "telegram"

_STALE_SECONDS = 120


def note_poll(ctx: Context) -> None:
    _poll_mark(ctx).parent.mkdir(parents=True, exist_ok=True)
    _poll_mark(ctx).touch()


def forget_polls(ctx: Context) -> None:
    _poll_mark(ctx).unlink(missing_ok=True)


def report(ctx: Context) -> dict[str, Any]:
    ctx.require_ville()
    is_on, switched = pairing.is_on(ctx), switches.current(ctx)
    running = is_on and background.keeper_runs(ctx.ville)
    polled = last_written(_poll_mark(ctx)) if is_on else None
    age = None if polled is None else max(0, int(clock.now() - polled))
    rows = ctx.store.rows("SELECT DISTINCT message FROM troubles WHERE source LIKE ?", f"{WORK}%")
    errors = [row["message"] for row in rows] if running else []
    return {
        "enabled": is_on,
        "bot": ctx.settings["telegram.bot"],
        "running": running,
        "connected": running and not errors and age is not None and age <= _STALE_SECONDS,
        "paused": switched["paused"],
        "muted": switched["muted"],
        "approvals": ctx.settings["telegram.approvals"],
        "from": ctx.settings["telegram.from"],
        "last_poll": None if polled is None else clock.stamp(polled),
        "last_poll_age_seconds": age,
        "errors": errors,
    }


def last_poll_text(state: dict[str, Any]) -> str:
    polled = state["last_poll"]
    return f"{polled}, {clock.age(polled)} ago" if polled else "none yet"


def _poll_mark(ctx: Context) -> Path:
    return ctx.ville.private / "telegram/polled"
