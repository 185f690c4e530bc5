"""Reads the board."""

from typing import Any

from tomville.base.errors import Problem, WrongUsage
from tomville.store.database import Row, Store

Card = dict[str, Any]

COLUMNS = ("todo", "doing", "review", "done")
# When a list must be cut, work in hand stays and finished work goes first.
BY_URGENCY = ("doing", "review", "todo", "done")

_OTHER_WORDS = {"inprogress": "doing", "wip": "doing", "inreview": "review", "completed": "done"}
_CARD = 'SELECT number, title, "column", agent FROM tasks'


def column_named(word: str) -> str:
    plain = "".join(letter for letter in word.lower() if letter not in " -_")
    column = _OTHER_WORDS.get(plain, plain)
    if column not in COLUMNS:
        raise WrongUsage(f"There is no column `{word}`. The columns are: {', '.join(COLUMNS)}.")
    return column


def find(store: Store, task_id: str) -> Row:
    digits = task_id.strip().upper().removeprefix("T")
    is_number = digits.isascii() and digits.isdigit() and len(digits) < 16
    if not is_number or not (task := store.row("SELECT * FROM tasks WHERE number = ?", int(digits))):
        raise Problem(
            "unknown_task", f"There is no task `{task_id}`. Ids look like T7, and `tmv task list` shows them."
        )
    return task


def card_of(task: Row) -> Card:
    return {
        "id": f"T{task['number']}",
        "title": task["title"],
        "column": task["column"],
        "agent": task["agent"],
        "url": "",
    }


def most_urgent(store: Store, columns: tuple[str, ...], count: int, agent: str | None = None) -> list[Row]:
    """Up to `count` tasks, column by column: open ones oldest first, and finished ones newest first."""
    whose, names = ("AND agent = ?", [agent]) if agent else ("", [])
    tasks: list[Row] = []
    for column in columns:
        order = "DESC" if column == "done" else "ASC"
        query = f'{_CARD} WHERE "column" = ? {whose} ORDER BY number {order} LIMIT ?'
        tasks += store.rows(query, column, *names, count - len(tasks))
    return tasks


def in_order(tasks: list[Row]) -> list[Card]:
    return [card_of(task) for task in sorted(tasks, key=lambda task: task["number"])]


def open_cards(store: Store, count: int, agent: str | None = None) -> list[Card]:
    return in_order(most_urgent(store, BY_URGENCY[:-1], count, agent))


def card_in_hand(store: Store, agent: str, columns: tuple[str, ...] = ("doing", "review")) -> Card | None:
    return next(map(card_of, most_urgent(store, columns, 1, agent)), None)


def column_sizes(store: Store) -> dict[str, int]:
    sizes = {row["column"]: row["size"] for row in store.rows("SELECT * FROM column_sizes")}
    return {column: sizes[column] for column in COLUMNS}


def notes_of(store: Store, task: Row, count: int) -> list[dict[str, str]]:
    """Newest first."""
    rows = store.rows(
        "SELECT * FROM task_notes WHERE task = ? ORDER BY id DESC LIMIT ?", task["number"], count
    )
    return [{"time": row["time"], "from": row["author"], "text": row["text"]} for row in rows]
