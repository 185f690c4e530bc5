"""Reads the board."""

from typing import Any, NamedTuple

from tomville.base.errors import Problem
from tomville.boards.words import COLUMNS
from tomville.store.database import Row, Store

Card = dict[str, Any]

# When a list must be cut, work in hand stays and finished work goes first.
BY_URGENCY = ("doing", "review", "todo", "done")
NOBODY = "-"

_ID = "coalesce(name, 'T' || number)"
_CARD = f"""number, {_ID} AS id, title, "column", agent, url, priority, blocked, due,
    rounds, worker, outside, rank,
    CASE WHEN waiting THEN (
        SELECT group_concat({_ID}, char(10)) FROM task_dependencies JOIN tasks ON number = needs
        WHERE task = card.number AND "column" != 'done'
    ) END AS waits_on"""
_WHOLE = f"SELECT {_CARD}, card.* FROM tasks AS card"
# Word for word the partial index's condition, which SQLite must see in order to use it.
_READY = """"column" = 'todo' AND waiting = 0 AND blocked IS NULL AND (outside = 0 OR agent IS NOT NULL)"""

_SEARCH = f"(title LIKE ? ESCAPE '!' OR body LIKE ? ESCAPE '!' OR {_ID} LIKE ? ESCAPE '!')"


def _containing(text: str) -> str:
    """A pattern for LIKE. SQLite refuses a very long one, and no search needs it."""
    return "%" + "".join(f"!{each}" if each in "!%_" else each for each in text[:1000]) + "%"


class Filter(NamedTuple):
    # A name, or NOBODY.
    agent: str | None = None
    priority: str | None = None
    blocked: bool = False
    ready: bool = False
    search: str | None = None

    def as_sql(self) -> tuple[str, list[str]]:
        conditions = {
            "agent IS NULL" if self.agent == NOBODY else "agent = ?": self.agent,
            "priority = ?": self.priority,
            "blocked IS NOT NULL": self.blocked,
            _READY: self.ready,
            _SEARCH: self.search and _containing(self.search),
        }
        used = {condition: value for condition, value in conditions.items() if value}
        values = [str(value) for condition, value in used.items() for _ in range(condition.count("?"))]
        return "".join(f" AND {condition}" for condition in used), values


ANY = Filter()


def number_in(task_id: str) -> int | None:
    """7 for `T7`, `t7` or `7`."""
    digits = task_id.upper().removeprefix("T")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 16 else None


def look_up(store: Store, task_id: str) -> Row | None:
    """A bare number is an issue's if there is one. It never means a task that goes by another name."""
    typed = task_id.strip()
    is_bare = typed.isdigit()
    named = store.row(f"{_WHOLE} WHERE name = ?", f"#{typed}" if is_bare else typed)
    unnamed = "name IS NULL" if is_bare else "(name IS NULL OR NOT born_named)"
    number = number_in(typed.lower().replace("task-", "t"))
    return named or store.row(f"{_WHOLE} WHERE number = ? AND {unnamed}", number)


def find(store: Store, task_id: str) -> Row:
    if task := look_up(store, task_id):
        return task
    raise Problem(
        "unknown_task",
        f"There is no task `{task_id}`. Ids look like T7, or 12 for an issue; `tmv task list` shows them.",
    )


def numbered(store: Store, number: int) -> Row:
    return store.rows(f"{_WHOLE} WHERE number = ?", number)[0]


def as_typed(task_id: str) -> str:
    """For a command in a hint: a shell takes `#12` for a comment."""
    return task_id.removeprefix("#")


def card_of(task: Row) -> Card:
    return {
        "id": task["id"],
        "title": task["title"],
        "column": task["column"],
        "agent": task["agent"],
        "url": task["url"],
        "priority": task["priority"],
        "blocked": task["blocked"],
        "waits_on": task["waits_on"].split("\n") if task["waits_on"] else [],
        "due": task["due"],
        "rounds": task["rounds"],
        "outside": bool(task["outside"]),
    }


def in_column(store: Store, column: str, count: int, only: Filter = ANY, skip: int = 0) -> list[Row]:
    """Open tasks by priority and then oldest first; finished ones latest first."""
    conditions, values = only.as_sql()
    query = f"""SELECT {_CARD} FROM tasks AS card WHERE "column" = ?{conditions}
        ORDER BY rank, number LIMIT ? OFFSET ?"""
    return store.rows(query, column, *values, count, skip)


def size_of(store: Store, column: str, only: Filter) -> int:
    if only == ANY:
        return column_sizes(store)[column]
    conditions, values = only.as_sql()
    return int(store.value(f'SELECT count(*) FROM tasks WHERE "column" = ?{conditions}', column, *values))


def position_of(store: Store, task: Row, only: Filter) -> int:
    """How many come before it in its column."""
    conditions, values = only.as_sql()
    query = f'SELECT count(*) FROM tasks WHERE "column" = ? AND (rank, number) < (?, ?){conditions}'
    return int(store.value(query, task["column"], task["rank"], task["number"], *values))


def in_columns(store: Store, columns: tuple[str, ...], count: int, only: Filter) -> list[Row]:
    """Up to `count` tasks, column by column."""
    tasks: list[Row] = []
    for column in columns:
        tasks += in_column(store, column, count - len(tasks), only)
    return tasks


def most_urgent(store: Store, columns: tuple[str, ...], count: int, agent: str | None) -> list[Row]:
    """The agent's, or with None everyone's."""
    return in_columns(store, columns, count, Filter(agent))


def best_ready(store: Store, agent: str) -> Row | None:
    """By priority. Of equals, one that is kept for the agent, and then the oldest."""
    query = f"""SELECT {_CARD} FROM tasks AS card INDEXED BY tasks_ready
        WHERE {_READY} AND agent IS ? ORDER BY rank, number LIMIT 1"""
    return min(
        store.rows(query, agent) + store.rows(query, None), key=lambda task: task["rank"], default=None
    )


def in_order(tasks: list[Row]) -> list[Card]:
    return [card_of(task) for task in sorted(tasks, key=lambda task: task["number"])]


def open_cards(store: Store, count: int, agent: str | None = None) -> list[Card]:
    return in_order(most_urgent(store, BY_URGENCY[:-1], count, agent))


def card_in_hand(store: Store, agent: str, columns: tuple[str, ...] = ("doing", "review")) -> Card | None:
    return next(map(card_of, most_urgent(store, columns, 1, agent)), None)


def held_up_by(store: Store, agent: str, most: int = 100) -> int:
    """The agent's tasks in Todo and Doing, and every open task that waits on those, however indirectly."""
    query = """WITH RECURSIVE held(number) AS (
            SELECT * FROM (SELECT number FROM tasks WHERE agent = ? AND "column" IN ('todo', 'doing') LIMIT ?)
            UNION
            SELECT task FROM held JOIN task_dependencies ON needs = held.number
            JOIN tasks ON tasks.number = task WHERE "column" != 'done'
            LIMIT ?
        ) SELECT count(*) FROM held"""
    return int(store.value(query, agent, most, most))


def column_sizes(store: Store) -> dict[str, int]:
    sizes = {row["column"]: row["size"] for row in store.rows("SELECT * FROM column_sizes")}
    return {column: sizes[column] for column in COLUMNS}


def dependencies_of(store: Store, task: Row, count: int = -1) -> list[Row]:
    query = f"{_WHOLE} JOIN task_dependencies ON number = needs WHERE task = ? LIMIT ?"
    return store.rows(query, task["number"], count)


def dependants_of(store: Store, task: Row, count: int = -1) -> list[Row]:
    query = f"{_WHOLE} JOIN task_dependencies ON number = task WHERE needs = ? LIMIT ?"
    return store.rows(query, task["number"], count)


def notes_of(store: Store, task: Row, count: int) -> list[dict[str, str]]:
    """Newest first."""
    rows = store.rows(
        "SELECT * FROM task_notes WHERE task = ? ORDER BY id DESC LIMIT ?", task["number"], count
    )
    return [{"time": row["time"], "from": row["author"], "text": row["text"]} for row in rows]
