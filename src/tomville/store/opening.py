"""Opens a ville's store: checks that it may be trusted, makes it if it is missing, and migrates it."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from tomville.base.errors import Problem
from tomville.base.files import write_atomically
from tomville.base.paths import Ville
from tomville.store.database import BUSY_SECONDS, NO_WAL, Store
from tomville.store.tracking import refuse_if_tracked

_PACKAGE = Path(__file__).parent.parent
_APPLICATION_ID = int.from_bytes(b"tmvl")
_WAL_BYTES = 4 * 1024 * 1024
_IGNORE_RULES = b"""\
# Only the team's description is fit to commit.
/*
!/.gitignore
!/ville.toml
!/agents/
"""


def store_path(ville: Ville) -> Path:
    return ville.state / "ville.db"


def open_store(ville: Ville, migrations: Sequence[str], *, wal: bool, create: bool = True) -> Store:
    """`migrations` are SQL files under the package. The store's format number is how many it has had.

    Without `create`, an empty store in memory stands in for a missing one.
    """
    path = store_path(ville)
    _refuse_if_elsewhere(path, os.path.realpath(path))
    refuse_if_tracked(ville, path)
    if not path.exists():
        if not create:
            stand_in = Store(path, in_memory=True)
            migrate(stand_in, migrations)
            return stand_in
        _make_folder(ville)
    try:
        return _opened(ville, migrations, wal)
    except Problem as problem:
        if wal or problem.code not in ("store_no_wal", "store_unwritable"):
            raise
    _leave_wal(path)
    return _opened(ville, migrations, wal)


def _refuse_if_elsewhere(path: Path, found: str) -> None:
    if found not in (str(path), os.fsencode(path).decode("utf-8", "replace")):
        raise Problem(
            "store_linked", f"{path} is behind a symbolic link. Put the real file and folders there."
        )


def _make_folder(ville: Ville) -> None:
    ignore = ville.folder / ".gitignore"
    if not os.path.lexists(ignore):
        write_atomically(ignore, _IGNORE_RULES)
    ville.state.mkdir(mode=0o700, exist_ok=True)


def _opened(ville: Ville, migrations: Sequence[str], wal: bool) -> Store:
    store = Store(store_path(ville))
    try:
        # A link may have been put there since the path was checked.
        _refuse_if_elsewhere(store.path, store.rows("PRAGMA database_list")[0]["file"])
        store.run("PRAGMA trusted_schema = off")
        # Else the WAL would stay as large as the longest reader or the largest import ever made it.
        store.run(f"PRAGMA journal_size_limit = {_WAL_BYTES}")
        is_current = _format_of(store, len(migrations)) == len(migrations)
        if not is_current or (store.value("PRAGMA journal_mode") == "wal") != wal:
            with _turn_to_change(ville):
                _set_journal_mode(store, wal)
                migrate(store, migrations)
    except BaseException:
        store.close()
        raise
    return store


def _leave_wal(path: Path) -> None:
    """A store in WAL mode cannot be opened where shared memory fails, except by one who has it alone."""
    with closing(Store(path)) as store:
        store.run("PRAGMA locking_mode = exclusive")
        if store.value("PRAGMA application_id") in (0, _APPLICATION_ID):
            store.run("PRAGMA journal_mode = delete")


def _format_of(store: Store, newest: int) -> int:
    with store.transaction(writes=False):
        version = int(store.value("PRAGMA user_version"))
        is_ours = store.value("PRAGMA application_id") == _APPLICATION_ID
        is_foreign = not is_ours and (version or store.value("SELECT count(*) FROM sqlite_master"))
    if is_foreign:
        raise Problem("store_broken", f"{store.path} is another program's database. Move it aside.")
    if version > newest:
        raise Problem(
            "store_too_new",
            f"{store.path} has format {version}, and this Tomville reads up to {newest}. Update Tomville.",
        )
    return version


def _turn_to_change(ville: Ville) -> BinaryIO:
    """SQLite does not wait for its lock when it changes journal mode, so openers take turns."""
    from tomville.base import locks

    if turn := locks.acquire(ville.state / "opening.lock", wait=BUSY_SECONDS):
        return turn
    raise Problem("store_busy", f"{store_path(ville)} is being upgraded by another command. Try again.")


def migrate(store: Store, migrations: Sequence[str]) -> None:
    with store.transaction():
        if missing := migrations[_format_of(store, len(migrations)) :]:
            for name in missing:
                for statement in _statements((_PACKAGE / name).read_text("utf-8")):
                    store.run(statement)
            store.run(f"PRAGMA application_id = {_APPLICATION_ID}")
            store.run(f"PRAGMA user_version = {len(migrations)}")


def _set_journal_mode(store: Store, wal: bool) -> None:
    try:
        mode = store.value(f"PRAGMA journal_mode = {'wal' if wal else 'delete'}")
    except Problem as problem:
        # Others have it open in the old mode, so that one works. Whoever next has it alone changes it.
        if problem.code == "store_busy":
            return
        raise
    if wal and mode != "wal":
        raise Problem("store_no_wal", f"{store.path} stays in {mode} mode. {NO_WAL}")


def _statements(script: str) -> list[str]:
    """Split, because `executescript` would commit and a migration must be all or nothing."""
    statements = [""]
    for line in script.splitlines(keepends=True):
        statements[-1] += line
        if sqlite3.complete_statement(statements[-1]):
            statements.append("")
    return statements[:-1]
