"""Changes the board. Each change reads and writes under one lock, so a claim has exactly one winner."""

from tomville.actions.context import Context
from tomville.apps.tasks import board
from tomville.apps.tasks.board import Card
from tomville.base import clock, limits
from tomville.base.errors import Conflict, Problem, WrongUsage
from tomville.base.names import UNKNOWN
from tomville.base.text import one_line
from tomville.store import journal
from tomville.store.database import Row

_NOTE_IN_EVENT = 200


def create(ctx: Context, title: str, agent: str | None) -> Card:
    title = one_line(title)
    if not title:
        raise WrongUsage("A task needs a title.")
    if len(title) > limits.TITLE_CHARACTERS:
        raise Problem(
            "too_large",
            f"The title is over the limit of {limits.TITLE_CHARACTERS:,} characters. Put the rest in a note.",
        )
    author, now = ctx.caller, clock.stamp()
    with ctx.store.transaction():
        number = ctx.store.insert(
            "tasks", title=title, agent=agent, created_by=author, created=now, updated=now, column="todo"
        )
        return _journalled(ctx, "task.created", number)


def take(ctx: Context, task_id: str) -> Card:
    if ctx.caller == UNKNOWN:
        raise Problem(
            "not_allowed", "This agent is not on the team, so it cannot hold a task. Add --as NAME."
        )
    with ctx.store.transaction():
        task = board.find(ctx.store, task_id)
        card = board.card_of(task)
        if card["column"] == "done":
            raise Conflict(
                "task_done", f"{card['id']} is done. To reopen it: tmv task move {card['id']} todo"
            )
        if card["agent"] not in (None, ctx.caller):
            raise Conflict(
                "task_taken", f"{card['id']} is {card['agent']}'s. `tmv task list` shows what is free."
            )
        if card["agent"] and card["column"] == "doing":
            return card
        _place(ctx, task, "doing", ctx.caller)
        return _journalled(ctx, "task.taken", task["number"])


def move(ctx: Context, task_id: str, column: str, note: str | None) -> Card:
    with ctx.store.transaction():
        task = board.find(ctx.store, task_id)
        if note:
            add_note(ctx, task_id, note)
        if column == "doing" and _is_claim(ctx, task):
            return take(ctx, task_id)
        if column == task["column"]:
            return board.card_of(task)
        # Back in Todo, a card is free for anyone to take.
        _place(ctx, task, column, None if column == "todo" else task["agent"])
        return _journalled(ctx, "task.moved", task["number"], previous=task["column"])


def _is_claim(ctx: Context, task: Row) -> bool:
    """Agents start work by moving a card too, and of two that do so only one may think it theirs."""
    if ctx.by_owner or ctx.caller == UNKNOWN or task["column"] not in ("todo", "doing"):
        return False
    return ctx.caller != ctx.lead or task["agent"] is None


def add_note(ctx: Context, task_id: str, text: str) -> Card:
    limits.check_text(text, "note")
    if not text.strip():
        raise WrongUsage("The note is empty.")
    author = ctx.caller
    with ctx.store.transaction():
        task = board.find(ctx.store, task_id)
        now = clock.stamp()
        ctx.store.insert("task_notes", task=task["number"], time=now, author=author, text=text)
        ctx.store.update("tasks", "number", task["number"], updated=now)
        return _journalled(ctx, "task.noted", task["number"], text=one_line(text, _NOTE_IN_EVENT))


def _place(ctx: Context, task: Row, column: str, agent: str | None) -> None:
    ctx.store.update("tasks", "number", task["number"], agent=agent, updated=clock.stamp(), column=column)


def _journalled(ctx: Context, kind: str, number: int, **more: str) -> Card:
    card = board.card_of(board.find(ctx.store, str(number)))
    facts = {"task": card["id"], "title": card["title"], "column": card["column"], "agent": card["agent"]}
    journal.record(ctx.store, kind, facts | {"by": ctx.caller} | more)
    return card
