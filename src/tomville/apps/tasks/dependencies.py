"""Makes one task wait on another, and keeps that free of cycles."""

from tomville.actions.context import Context
from tomville.apps.tasks import board, changes
from tomville.base.errors import Problem
from tomville.store.database import Row, Store

_LONGEST_CYCLE_SHOWN = 20


def add(ctx: Context, task: Row, needed: Row) -> Row:
    if _exists(ctx.store, task, needed):
        return task
    if chain := _chain(ctx.store, needed["number"], task["number"]):
        ids = [board.numbered(ctx.store, number)["id"] for number in chain[:_LONGEST_CYCLE_SHOWN]]
        ending = ["…", task["id"]] if len(chain) > _LONGEST_CYCLE_SHOWN else []
        cycle = " → ".join([task["id"], *ids, *ending])
        raise Problem("dependency_cycle", f"That would make a cycle, in which no task could start: {cycle}.")
    ctx.store.insert("task_dependencies", task=task["number"], needs=needed["number"])
    changes.announce(ctx, "task.depends", task, {"on": needed["id"], "removed": False})
    return changes.recount(ctx, task)


def remove(ctx: Context, task: Row, needed: Row) -> Row:
    if not _exists(ctx.store, task, needed):
        ctx.dialogue.tell(f"{task['id']} did not depend on {needed['id']}.")
        return task
    ctx.store.run(
        "DELETE FROM task_dependencies WHERE task = ? AND needs = ?", task["number"], needed["number"]
    )
    changes.announce(ctx, "task.depends", task, {"on": needed["id"], "removed": True})
    return changes.recount(ctx, task)


def _exists(store: Store, task: Row, needed: Row) -> bool:
    query = "SELECT 1 FROM task_dependencies WHERE task = ? AND needs = ?"
    return store.row(query, task["number"], needed["number"]) is not None


def _chain(store: Store, first: int, last: int) -> list[int]:
    """The shortest way by which `first` depends on `last`, with both; empty if it does not."""
    leads_to = {last: last}
    queue = [last]
    for number in queue:
        if number == first:
            chain = [first]
            while chain[-1] != last:
                chain.append(leads_to[chain[-1]])
            return chain
        for (dependant,) in store.rows("SELECT task FROM task_dependencies WHERE needs = ?", number):
            if dependant not in leads_to:
                leads_to[dependant] = number
                queue.append(dependant)
    return []
