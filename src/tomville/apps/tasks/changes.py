"""Writes to the board, each change with its event. Whether a change is allowed is decided elsewhere."""

from typing import Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.tasks import board
from tomville.apps.tasks.board import Card
from tomville.base import clock, limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import TOMVILLE
from tomville.base.text import one_line
from tomville.boards.words import PRIORITIES
from tomville.store import journal
from tomville.store.database import Row

_NOTE_IN_EVENT = 200


def checked_title(typed: str) -> str:
    title = one_line(typed)
    if not title:
        raise WrongUsage("A task needs a title.")
    if len(title) > limits.TITLE_CHARACTERS:
        raise Problem(
            "too_large",
            f"The title is over the limit of {limits.TITLE_CHARACTERS:,} characters. Put the rest in --body.",
        )
    return title


def checked_body(typed: str) -> str:
    limits.check_text(typed, "body")
    return typed.strip()


def insert(ctx: Context, **fields: Any) -> int:
    """Adds a task with no event, and returns its number."""
    now = clock.stamp()
    task = {"column": "todo", "priority": "normal", "created_by": ctx.caller, "created": now} | fields
    if task["column"] == "review":
        task |= {"rounds": 1, "worker": task.get("agent")}
    return ctx.store.insert("tasks", **task, updated=now, rank=_rank(task["column"], task["priority"]))


def write(ctx: Context, task: Row, **fields: Any) -> Row:
    """Changes a task with no event, and returns it as it is now."""
    after = {name: task[name] for name in ("column", "agent", "priority")} | fields
    has_moved = after["column"] != task["column"]
    if has_moved and after["column"] == "review":
        fields |= {"rounds": task["rounds"] + 1, "worker": task["agent"] or after["agent"]}
    if after["agent"] != task["agent"] and "@" not in (after["agent"] or ""):
        fields["lost_by"] = None
    if has_moved or after["column"] != "done":
        fields["rank"] = _rank(after["column"], after["priority"])
    ctx.store.update("tasks", "number", task["number"], **fields, updated=clock.stamp())
    ctx.store.run("UPDATE tasks SET unsent = unsent + 1 WHERE number = ?", task["number"])
    return board.numbered(ctx.store, task["number"])


def announce(ctx: Context, kind: str, task: Row, more: dict[str, Any] | None = None) -> Card:
    facts = {"task": task["id"], "title": task["title"], "column": task["column"], "agent": task["agent"]}
    journal.record(ctx.store, kind, facts | {"by": ctx.caller} | (more or {}))
    return board.card_of(task)


def place(ctx: Context, task: Row, column: str, agent: str | None) -> Card:
    """Moves a task, hands it to another, or both."""
    unblocked = {"blocked": None} if column == "done" else {}
    moved = write(ctx, task, column=column, agent=agent, **unblocked)
    if agent and agent != task["agent"]:
        announce(ctx, "task.given", moved, {"id": moved["id"], "from": task["agent"], "to": agent})
    if column != task["column"]:
        announce(ctx, "task.moved", moved, {"previous": task["column"]})
    elif task["agent"] and not agent:
        announce(ctx, "task.released", moved, {"from": task["agent"]})
    if (column == "done") != (task["column"] == "done"):
        for dependant in board.dependants_of(ctx.store, task):
            recount(ctx, dependant)
    return board.card_of(moved)


def edit(ctx: Context, task: Row, fields: dict[str, Any]) -> Card:
    if not (changed := {name: value for name, value in fields.items() if value != task[name]}):
        return board.card_of(task)
    return announce(ctx, "task.edited", write(ctx, task, **changed), {"fields": list(changed)})


def flag(ctx: Context, task: Row, reason: str | None) -> Row:
    """Blocks a task for this reason, or with None unblocks it."""
    if reason == task["blocked"]:
        return task
    flagged = write(ctx, task, blocked=reason)
    if reason:
        announce(ctx, "task.blocked", flagged, {"text": one_line(reason, _NOTE_IN_EVENT)})
    else:
        announce(ctx, "task.unblocked", flagged)
    return flagged


def add_note(ctx: Context, task: Row, text: str, **more: Any) -> Card:
    limits.check_text(text, "note")
    if not text.strip():
        raise WrongUsage("The note is empty.")
    note = {"time": clock.stamp(), "author": ctx.caller} | more
    ctx.store.insert("task_notes", task=task["number"], text=text, **note)
    said = {"text": one_line(text, _NOTE_IN_EVENT), "from": note["author"]}
    return announce(ctx, "task.noted", write(ctx, task), said)


def recount(ctx: Context, task: Row) -> Row:
    """After one of its dependencies was added, removed, finished or reopened."""
    query = """SELECT count(*) FROM task_dependencies JOIN tasks ON number = needs
        WHERE task = ? AND "column" != 'done'"""
    ctx.store.update("tasks", "number", task["number"], waiting=ctx.store.value(query, task["number"]))
    counted = board.numbered(ctx.store, task["number"])
    if task["waiting"]:
        announce_if_ready(ctx, counted, "it waits on nothing any more")
    return counted


def announce_if_ready(ctx: Context, task: Row, why: str) -> None:
    if task["waiting"] or task["blocked"] or task["column"] not in ("todo", "doing"):
        return
    announce(ctx, "task.ready", task)
    # No title, which a stranger may have written, goes into a prompt in Tomville's name.
    tell_holder(ctx, task, TOMVILLE, f"{task['id']} is ready: {why}.")


def tell_holder(ctx: Context, task: Row, sender: str, news: str) -> None:
    holder = task["agent"]
    if holder == ctx.caller or holder not in (ctx.owner, *callers.members(ctx)):
        return
    from tomville.apps.agents import presence
    from tomville.apps.messages import addresses, mailbox

    recipient = addresses.OWNER if holder == ctx.owner else holder
    text = f"{news} See `tmv task show {board.as_typed(task['id'])}`."
    mailbox.post(ctx, sender, recipient, text, mailbox.via_of(ctx))
    if ctx.by_owner and presence.of(ctx, holder):
        ctx.start_keeper()


def _rank(column: str, priority: str) -> int:
    if column == "done":
        return -int(clock.now() * 1_000_000)
    return PRIORITIES.index(priority if priority in PRIORITIES else "normal")
