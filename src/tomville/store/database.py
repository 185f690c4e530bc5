"""One connection to a ville's SQLite file."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tomville.base.errors import Problem

Row = sqlite3.Row

BUSY_SECONDS = 30
# SQLite's integers have 64 bits, and a larger parameter is an error.
LARGEST_INTEGER = 2**63 - 1
NO_WAL = "This filesystem cannot do WAL, so it needs `store.wal = false`: run `tmv config set store.wal off`."
_NAMES_A_FILE = bytes.fromhex("d9d505f920a163d7")


class Store:
    """Runs SQL and turns SQLite's errors into ones that name the file, the cause and the fix."""

    def __init__(self, path: Path, *, in_memory: bool = False) -> None:
        self.path = path
        self._rollback_journal = f"{path}-journal"
        self._version = None
        self._afterwards: list[Callable[[], None]] = []
        try:
            self._connection = sqlite3.connect(
                ":memory:" if in_memory else path,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        except sqlite3.Error as error:
            raise self._explained(error) from error
        self._connection.row_factory = sqlite3.Row
        # One row that is not UTF-8 would otherwise fail every query that meets it.
        self._connection.text_factory = lambda text: text.decode("utf-8", "replace")

    def rows(self, sql: str, *values: object) -> list[Row]:
        self._refuse_planted_journal()
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def stream(self, sql: str) -> Iterator[Row]:
        """For more rows than should be held at once."""
        try:
            yield from self._connection.execute(sql)
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def row(self, sql: str, *values: object) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: object) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def run(self, sql: str, *values: object) -> None:
        self.rows(sql, *values)

    def insert(self, table: str, **columns: object) -> int:
        """Adds a row and returns its id."""
        names, marks = ", ".join(f'"{column}"' for column in columns), ", ".join("?" * len(columns))
        self.run(f"INSERT INTO {table} ({names}) VALUES ({marks})", *columns.values())
        return int(self.value("SELECT last_insert_rowid()"))

    def update(self, table: str, key: str, value: object, **columns: object) -> None:
        """Changes the row whose `key` column has this value."""
        changes = ", ".join(f'"{column}" = ?' for column in columns)
        self.run(f"UPDATE {table} SET {changes} WHERE {key} = ?", *columns.values(), value)

    @contextmanager
    def transaction(self, *, keep: bool = True, writes: bool = True) -> Iterator[None]:
        """All or nothing. A writer takes the lock first, so what it reads stays true until it commits.

        One that is opened inside another commits with it, or fails alone. `keep=False` undoes everything.
        """
        if self._connection.in_transaction:
            begin, commit, undo = "SAVEPOINT part", "RELEASE part", ["ROLLBACK TO part", "RELEASE part"]
        else:
            begin, commit, undo = "BEGIN IMMEDIATE" if writes else "BEGIN", "COMMIT", ["ROLLBACK"]
        self.run(begin)
        try:
            yield
            if keep:
                self.run(commit)
                undo = []
        finally:
            # After some errors, such as a full disk, SQLite has undone it all by itself.
            for statement in undo if self._connection.in_transaction else []:
                self.run(statement)
            if not self._connection.in_transaction:
                afterwards, self._afterwards = self._afterwards, []
                for work in [] if undo else afterwards:
                    work()

    def once_committed(self, work: Callable[[], None]) -> None:
        """For what a rollback could not undo. Outside a transaction it is done now."""
        if self._connection.in_transaction:
            self._afterwards.append(work)
        else:
            work()

    def changed(self) -> bool:
        """Whether another connection has committed since the last call. True the first time."""
        before, self._version = self._version, self.value("PRAGMA data_version")
        return bool(before != self._version)

    def close(self) -> None:
        self._connection.close()

    def _refuse_planted_journal(self) -> None:
        """A rollback journal can end with the name of any file, which SQLite then deletes. Ours never do."""
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        with suppress(OSError), open(os.open(self._rollback_journal, flags), "rb") as journal:
            journal.seek(-len(_NAMES_A_FILE), os.SEEK_END)
            if journal.read(len(_NAMES_A_FILE)) == _NAMES_A_FILE:
                raise Problem(
                    "store_tampered",
                    f"{self._rollback_journal} is not Tomville's, and would have SQLite delete another "
                    "file. Delete it, and look at what your agents have been doing.",
                )

    def _explained(self, error: sqlite3.Error) -> Problem:
        reason = getattr(error, "sqlite_errorname", "")
        # Shared memory that cannot grow is a full disk's doing.
        if reason.startswith(("SQLITE_IOERR_SHM", "SQLITE_PROTOCOL")) and reason != "SQLITE_IOERR_SHMSIZE":
            code, fix = "store_no_wal", NO_WAL
        elif reason.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            code, fix = "store_busy", "Another program is holding it. Close that program, then try again."
        elif reason.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            code, fix = "store_unwritable", "Check that the disk has free space, then try again."
        elif reason.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            code = "store_unwritable"
            fix = (
                "Check that you may write its folder; an agent in a sandbox may once `tmv up` has started "
                "it. A network drive needs `store.wal = false`."
            )
        else:
            code = "store_broken"
            fix = "It was left as it is. Restore it from a backup, or move its folder aside to start empty."
        return Problem(code, f"{self.path}: {error}. {fix}")
