"""Where the board is mirrored. Only the owner's settings say so, never the store."""

import os
from pathlib import Path
from typing import Any

from tomville.actions.context import Context
from tomville.base.errors import Problem
from tomville.base.files import read_record
from tomville.base.paths import Ville
from tomville.config.declared import SETTINGS

LOCAL, GITHUB, FILE = "local", "github", "tasks-md"
USUAL_FILE = "TASKS.md"


def run_record(ville: Ville) -> Path:
    """The board options of an office, which bind the keeper and every command for as long as it is open."""
    return ville.private / "board-options.json"


def run_lock(ville: Ville) -> Path:
    return ville.private / "board-options.lock"


def setting(ctx: Context, key: str) -> Any:
    return _run_options(ctx.ville).get(key) or ctx.settings[key]


def kind(ctx: Context) -> str:
    chosen = _chosen(ctx).lower() if ctx.settings["apps.tasks"] else LOCAL
    return chosen if chosen in (LOCAL, GITHUB) else FILE


def file_of(ctx: Context) -> Path:
    chosen = _chosen(ctx)
    name = USUAL_FILE if chosen.lower() == FILE else chosen
    path = Path(os.path.realpath(ctx.ville.root / os.path.expanduser(name)))
    is_risky = SETTINGS["board.source"].needs_confirming
    if name != USUAL_FILE:
        check_is_the_projects(ctx, "board.source", chosen)
    # A cloned project can hold a link to any of the owner's files.
    if not is_risky(name) and is_risky(os.path.relpath(path, ctx.ville.root)):
        raise Problem(
            "outside_project",
            f"{name} is a link to {path}, so the board leaves it alone. If you want that file: "
            f"tmv config set board.source {path}",
        )
    return path


def check_is_the_projects(ctx: Context, key: str, value: str) -> None:
    """An agent may pass `--config FILE` to a task command unasked, so no such file chooses the place."""
    if key in _run_options(ctx.ville):
        return
    if ctx.settings.source(key) in ("settings.toml", "default"):
        fix = "tmv config confirm" if key in ctx.settings.unconfirmed else f"tmv config set {key} {value}"
        raise Problem("unconfirmed", f"The board is not mirrored to {value} until you run: {fix}")


def _chosen(ctx: Context) -> str:
    """An unconfirmed choice counts here, so that it is refused aloud and not passed over."""
    is_waiting = ctx.settings.source("board.source") in ("settings.toml", "default")
    waiting = is_waiting and ctx.settings.unconfirmed.get("board.source")
    return str(_run_options(ctx.ville).get("board.source") or waiting or ctx.settings["board.source"])


def _run_options(ville: Ville) -> dict[str, Any]:
    if not (options := read_record(run_record(ville))):
        return {}
    from tomville.base import locks

    return options if locks.is_held(run_lock(ville)) else {}
