"""What every mirror shares: taking its changes into the store, field by field."""

from tomville.actions.context import Context
from tomville.apps.tasks import board, changes
from tomville.boards.words import Fields
from tomville.store.database import Row, Store


def make_current(store: Store, name: str) -> bool:
    """Whether the board was mirrored elsewhere until now."""
    if store.row("SELECT 1 FROM mirrors WHERE name = ? AND is_current", name):
        return False
    with store.transaction():
        store.run("INSERT OR IGNORE INTO mirrors (name) VALUES (?)", name)
        store.run("UPDATE mirrors SET is_current = (name = ?), checked = 0", name)
        # Whichever mirror heard of a change meanwhile, this one did not. That goes for a task that has yet
        # to become an issue, too.
        linked = "SELECT task FROM task_links WHERE mirror = ?"
        store.run(f"UPDATE tasks SET unsent = unsent + 1 WHERE publish OR number IN ({linked})", name)
    return True


def fields_of(task: Row) -> Fields:
    shared = {name: task[name] for name in ("title", "body", "column", "agent", "priority")}
    return shared | {"blocked": bool(task["blocked"])}


def differences(fields: Fields, base: Fields) -> Fields:
    """Those of the fields that `base` has with another value."""
    return {name: value for name, value in fields.items() if base.get(name, value) != value}


def bring_in(ctx: Context, theirs: Fields, *, quietly: bool, **more: object) -> Row:
    """Makes a task of a row or an issue. `ctx` acts as the mirror."""
    fields = theirs | {"blocked": _reason(ctx, theirs)} | more
    task = board.numbered(ctx.store, changes.insert(ctx, **fields))
    if not quietly:
        changes.announce(ctx, "task.created", task)
    return task


def absorb(ctx: Context, task: Row, *, base: Fields, ours: Fields, theirs: Fields) -> None:
    """Takes what the mirror has changed since `base`. In a clash the store wins, except over a close."""
    taken = {}
    for name, value in differences(theirs, ours).items():
        if name in base and value == base[name]:
            continue
        is_clash = ours[name] != base.get(name, ours[name])
        if not is_clash or (name, value) == ("column", "done"):
            taken[name] = value
        if is_clash:
            kept, lost = (value, ours[name]) if name in taken else (ours[name], value)
            changes.announce(ctx, "task.clash", task, {"field": name, "kept": kept, "lost": lost})
    changes.edit(ctx, task, {name: taken[name] for name in ("title", "body", "priority") if name in taken})
    if "blocked" in taken:
        changes.flag(ctx, task, _reason(ctx, taken))
    if taken.keys() & {"column", "agent"}:
        task = board.numbered(ctx.store, task["number"])
        changes.place(ctx, task, taken.get("column", task["column"]), taken.get("agent", task["agent"]))
    elif taken.get("blocked") is False:
        changes.announce_if_ready(
            ctx, board.numbered(ctx.store, task["number"]), f"it was unblocked in {ctx.caller}"
        )


def _reason(ctx: Context, theirs: Fields) -> str | None:
    return f"{ctx.caller} says so" if theirs.get("blocked") else None
