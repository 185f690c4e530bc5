"""The journal: one event for each change, committed with it, and numbered by a rising `seq`."""

import json
from typing import Any

from tomville.base import clock
from tomville.store.database import Row, Store

Event = dict[str, Any]

# Routine events are dropped once this many newer events have come. By count, since a clock can be wrong.
KEPT_WHOLE = 100_000
PRUNED_EVERY = 500
_MOST_PRUNED_AT_ONCE = 5000
# An event is routine if the store's present state makes up for it. Any other type is kept for good.
_ROUTINE = """CASE
    WHEN type IN (
        'agent.tool', 'agent.background', 'keeper.trouble', 'web.called', 'browser.step', 'board.asked',
        'board.health', 'email.asked', 'machine.event', 'machine.needs', 'machine.state'
    ) THEN true
    WHEN type NOT IN ('agent.status', 'message.state') THEN false
    WHEN NOT json_valid(data) THEN true
    -- A recap adds up the waits at dialogs.
    WHEN type = 'agent.status' THEN json_extract(data, '$.status') IS NOT 'blocked'
        AND json_extract(data, '$.previous') IS NOT 'blocked'
    -- One with a key is the receipt for another machine's message.
    ELSE json_extract(data, '$.key') IS NULL OR json_extract(data, '$.state') = 'queued'
END"""


def record(store: Store, kind: str, data: dict[str, Any]) -> None:
    """Call it inside the transaction that makes the change."""
    seq = store.insert("journal", time=clock.stamp(), type=kind, data=json.dumps(data, ensure_ascii=False))
    if seq % PRUNED_EVERY == 0:
        _prune(store)


def _prune(store: Store) -> None:
    # The first event stays, to say when the ville began.
    start = max(cursor(store, "pruned"), 1)
    if (end := min(whole_after(store), start + _MOST_PRUNED_AT_ONCE)) > start:
        store.run(f"DELETE FROM journal WHERE seq > ? AND seq <= ? AND {_ROUTINE}", start, end)
        move_cursor(store, "pruned", end)


def whole_after(store: Store) -> int:
    """Every event after this seq is there. Up to it, routine ones may be gone."""
    return max(0, last_seq(store) - KEPT_WHOLE)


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
    position = store.value("SELECT position FROM cursors WHERE name = ?", name)
    return position if isinstance(position, int) else 0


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
