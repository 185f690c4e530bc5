"""Copies of journal events, for people and `tail -F`. Tomville takes nothing from them."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tomville.base.errors import Problem
from tomville.base.text import as_json
from tomville.store import journal
from tomville.store.database import Store

LineFor = Callable[[journal.Event], dict[str, Any] | None]

# A copy that has reached this size becomes NAME.old, and a new one begins.
MOST_BYTES = 8 * 1024 * 1024
_FLAGS = os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK


def catch_up(store: Store, path: Path, line_for: LineFor) -> None:
    """Appends what the copy lacks. Where it cannot be written, as in a sandbox, a later caller does it."""

    def append_all() -> None:
        with suppress(OSError, Problem):
            os.close(os.open(path, _FLAGS, 0o600))
            while journal.cursor(store, path.name) < journal.last_seq(store):
                # The write lock is what keeps two callers from both appending.
                with store.transaction():
                    _append_next(store, path, line_for)

    store.once_committed(append_all)


def _append_next(store: Store, path: Path, line_for: LineFor) -> None:
    """A writer that was killed, or ran out of room, may have written some of these lines already."""
    if not (events := journal.since(store, journal.cursor(store, path.name))):
        return
    lines = "".join(f"{as_json(line)}\n" for line in map(line_for, events) if line).encode()
    size_name = f"{path.name}:size"
    committed = journal.cursor(store, size_name)
    with open(os.open(path, _FLAGS, 0o600), "ab") as copy:
        size = copy.tell()
        begun = os.pread(copy.fileno(), len(lines), committed) if 0 <= committed <= size else None
        if begun is None or not lines.startswith(begun):
            # Somebody has changed or removed it. Where it now ends is committed before anything is added.
            journal.move_cursor(store, size_name, size)
        elif size >= MOST_BYTES and not begun:
            path.replace(path.with_suffix(".old"))
            journal.move_cursor(store, size_name, 0)
        else:
            copy.write(lines[len(begun) :])
            copy.flush()
            journal.move_cursor(store, size_name, copy.tell())
            journal.move_cursor(store, path.name, events[-1]["seq"])
