"""Append-only copies of journal events, for people and `tail -f`. Tomville never reads them back."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tomville.base.errors import Problem
from tomville.base.text import as_json
from tomville.store import journal
from tomville.store.database import Store


def catch_up(store: Store, path: Path, line_for: Callable[[journal.Event], dict[str, Any] | None]) -> None:
    """Appends what the copy lacks. Where it cannot be written, as in a sandbox, a later caller does it."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK
    with suppress(OSError, Problem), open(os.open(path, flags, 0o600), "wb") as copy:
        while journal.cursor(store, path.name) < journal.last_seq(store):
            with store.transaction():
                # Read again under the write lock, which is what keeps two callers from both appending.
                if events := journal.since(store, journal.cursor(store, path.name)):
                    for line in filter(None, map(line_for, events)):
                        copy.write(f"{as_json(line)}\n".encode())
                    copy.flush()
                    journal.move_cursor(store, path.name, events[-1]["seq"])
