"""Who gets a card. Each of these runs under the store's write lock, so a claim has exactly one winner."""

from tomville.actions.context import Context
from tomville.apps.tasks import board, changes
from tomville.apps.tasks.board import Card, as_typed
from tomville.base import limits
from tomville.base.errors import Conflict, Problem
from tomville.base.names import UNKNOWN
from tomville.base.text import one_line
from tomville.store.database import Row


def take(ctx: Context, task: Row) -> Card:
    _check_on_team(ctx)
    _check_open(task)
    # Once a card in Review has been handed to a reviewer, it is that one's.
    awaits_reviewer = task["column"] == "review" and task["agent"] == task["worker"]
    if task["agent"] not in (None, ctx.caller) and not awaits_reviewer:
        raise Conflict(
            "task_taken", f"{task['id']} is {task['agent']}'s. `tmv task list --ready` shows what is free."
        )
    if task["agent"] and task["column"] == "doing":
        return board.card_of(task)
    if waits_on := board.card_of(task)["waits_on"]:
        raise Conflict(
            "task_waits",
            f"{task['id']} waits on {', '.join(waits_on)}. `tmv task next` takes a task that is ready.",
        )
    taken = changes.write(ctx, task, column="doing", agent=ctx.caller)
    return changes.announce(ctx, "task.taken", taken, {"from": task["agent"], "previous": task["column"]})


def take_next(ctx: Context) -> Card:
    _check_on_team(ctx)
    if not (task := board.best_ready(ctx.store, ctx.caller)):
        raise Problem("nothing_ready", "No task is ready. `tmv task list` shows what the rest wait on.")
    return take(ctx, task)


def move(ctx: Context, task: Row, column: str) -> Card:
    """A move says that the work goes on, so it also unblocks."""
    _check_has_not_lost(ctx, task)
    if column == "doing" and _is_claim(ctx, task):
        return take(ctx, changes.flag(ctx, task, None))
    if column == task["column"]:
        return unblock(ctx, task)
    if (task["column"], column) == ("doing", "todo"):
        _check_may_hand_over(ctx, task)
    task = changes.flag(ctx, task, None)
    # Back in Todo, a card is free for anyone to take.
    return changes.place(ctx, task, column, None if column == "todo" else task["agent"])


def give(ctx: Context, task: Row, agent: str, column: str) -> Card:
    if (agent, column) == (task["agent"], task["column"]):
        return board.card_of(task)
    _check_open(task)
    _check_may_hand_over(ctx, task)
    return changes.place(ctx, task, column, agent)


def release(ctx: Context, task: Row) -> Card:
    _check_open(task)
    _check_may_hand_over(ctx, task)
    # Finished work still wants its review.
    column = "review" if task["column"] == "review" else "todo"
    is_released = (task["agent"], task["column"]) == (None, column)
    return board.card_of(task) if is_released else changes.place(ctx, task, column, None)


def block(ctx: Context, task: Row, reason: str) -> Card:
    _check_open(task)
    _check_has_not_lost(ctx, task)
    changes.add_note(ctx, task, f"Blocked: {reason}")
    return board.card_of(changes.flag(ctx, task, one_line(reason, limits.TITLE_CHARACTERS)))


def unblock(ctx: Context, task: Row) -> Card:
    _check_has_not_lost(ctx, task)
    freed = changes.flag(ctx, task, None)
    if task["blocked"]:
        changes.announce_if_ready(ctx, freed, f"{ctx.caller} has unblocked it")
    return board.card_of(freed)


def _is_claim(ctx: Context, task: Row) -> bool:
    """Agents start work by moving a card too, and of two that do so only one may think it theirs."""
    if ctx.by_owner or ctx.caller == UNKNOWN or task["column"] == "done":
        return False
    # From Review, it sends the work back to whoever has it.
    return task["agent"] is None or (ctx.caller != ctx.lead and task["column"] != "review")


def _check_on_team(ctx: Context) -> None:
    if ctx.caller == UNKNOWN:
        raise Problem(
            "not_allowed", "This agent is not on the team, so it cannot hold a task. Add --as NAME."
        )


def _check_open(task: Row) -> None:
    if task["column"] == "done":
        raise Conflict(
            "task_done", f"{task['id']} is done. To reopen it: tmv task move {as_typed(task['id'])} todo"
        )


def _check_has_not_lost(ctx: Context, task: Row) -> None:
    """The loser may not have read its message yet, and would report on work that is another's."""
    if task["lost_by"] == ctx.caller and not ctx.by_owner:
        raise Conflict(
            "task_taken",
            f"{task['id']} is {task['agent']}'s, whose claim reached GitHub before yours. Stop work on it.",
        )


def _check_may_hand_over(ctx: Context, task: Row) -> None:
    _check_has_not_lost(ctx, task)
    if task["agent"] not in (None, ctx.caller) and not ctx.by_owner and ctx.caller != ctx.lead:
        raise Conflict(
            "task_taken",
            f"{task['id']} is {task['agent']}'s, and only its holder, the lead or the owner may hand it on.",
        )
