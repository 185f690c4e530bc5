"""The journal: one event for each change, committed with it, and numbered by a rising `seq`."""

import json
from typing import Any

from tomville.base import clock
from tomville.store.database import Row, Store

Event = dict[str, Any]


def record(store: Store, kind: str, data: dict[str, Any]) -> None:
    """Call it inside the transaction that makes the change."""
    store.insert("journal", time=clock.stamp(), type=kind, data=json.dumps(data, ensure_ascii=False))


def since(store: Store, seq: int, limit: int = 1000) -> list[Event]:
    """The next events after `seq`, oldest first."""
    return [
        _event(row)
        for row in store.rows("SELECT * FROM journal WHERE seq > ? ORDER BY seq LIMIT ?", seq, limit)
    ]


def tail(store: Store, count: int) -> list[Event]:
    """The last events, oldest first."""
    return [
        _event(row) for row in reversed(store.rows("SELECT * FROM journal ORDER BY seq DESC LIMIT ?", count))
    ]


def last_seq(store: Store) -> int:
    return store.value("SELECT max(seq) FROM journal") or 0


def cursor(store: Store, name: str) -> int:
    return store.value("SELECT position FROM cursors WHERE name = ?", name) or 0


def move_cursor(store: Store, name: str, position: int) -> None:
    store.run("INSERT OR REPLACE INTO cursors VALUES (?, ?)", name, position)


def _event(row: Row) -> Event:
    """An agent can write any row, and a bad one must not stop or rewind those who follow the journal."""
    head = {"seq": row["seq"], "time": row["time"], "type": row["type"]}
    try:
        clock.seconds_of(row["time"])
        event = {**head, **json.loads(row["data"]), **head}
        # Python reads more than JSON allows, such as NaN and half a character, and followers write it out.
        json.dumps(event, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, TypeError, OverflowError, RecursionError):
        return head | {"time": clock.stamp(0), "type": "unreadable"}
    return event
