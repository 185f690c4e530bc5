"""Taking an agent off the team. Nothing that it made is deleted."""

import shutil
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import departures, presence
from tomville.apps.calendar import messages
from tomville.apps.tasks import board, claims
from tomville.apps.team import rule_files, rules, worktrees
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.config import souls, writing
from tomville.config.editing import without_tables
from tomville.config.reading import read_text
from tomville.hosts import seats
from tomville.store.database import LARGEST_INTEGER

Removed = dict[str, Any]


def _removed_text(removed: Removed) -> str:
    remarks = [
        f"its cards are free again: {', '.join(removed['released'])}" if removed["released"] else "",
        f"its scheduled messages are cancelled: {', '.join(removed['cancelled'])}"
        * bool(removed["cancelled"]),
        f"its soul is now in {removed['soul']}" if removed["soul"] else "",
        removed["worktree"],
    ]
    return "\n  ".join([f"{removed['name']} is off the team.", *filter(None, remarks)])


@action("remove", who="owner", writes="outside", text=_removed_text, examples=("tmv remove codex2",))
def remove(ctx: Context, name: Annotated[str, "An agent that is not running"]) -> Removed:
    """Take an agent off the team.

    Its cards in Todo and Doing become free, and messages scheduled by it or for it are cancelled. Its
    worktree, branch and messages stay, and its SOUL.md moves to your private folder.
    """
    callers.check_member(ctx, name)
    if not ctx.dry_run:
        departures.sweep(ctx)
    if presence.of(ctx, name):
        raise Problem("running", f"{name} is running. Stop it first: tmv down {name}")
    folder = souls.soul_file(ctx.ville, name).parent
    kept = ctx.ville.private / "removed" / f"{name}-{clock.stamp().replace(':', '')}"
    has_soul = folder.exists() and ctx.ville.holds(folder.parent)
    cards = board.most_urgent(ctx.store, ("doing", "todo"), LARGEST_INTEGER, name)
    scheduled = messages.ids_involving(ctx, name)
    if not ctx.dry_run:
        _forget_settings(ctx, name)
        with ctx.store.transaction():
            presence.leave(ctx, name, "stopped")
            for card in cards:
                claims.release(ctx, board.numbered(ctx.store, card["number"]))
            for message_id in messages.ids_involving(ctx, name):
                messages.cancel(ctx, message_id)
        shutil.rmtree(seats.folder_of(ctx.ville, name), ignore_errors=True)
        if has_soul:
            kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.move(folder, kept)
        rule_files.renew(ctx.ville, rules.team_rules(ctx))
    return {
        "name": name,
        "released": [card["id"] for card in cards],
        "cancelled": scheduled,
        "soul": str(kept) if has_soul else "",
        "worktree": worktrees.work_left(ctx.ville, name),
    }


def _forget_settings(ctx: Context, name: str) -> None:
    file, saved = ctx.ville.settings_file, ctx.settings.project.values
    values: dict[str, Any] = {"team.lead": None} if saved.get("team.lead") == name else {}
    if name in saved.get("team.stages", []):
        values["team.stages"] = [stage for stage in saved["team.stages"] if stage != name]
    rest = without_tables(read_text(file), (f"agents.{name}", f"pets.{name}"))
    writing.save(ctx.ville, file, values, start_from=rest)
    ctx.refresh_settings()
