"""Opens a ville's store: checks that it may be trusted, makes it if it is missing, and migrates it."""

import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.files import write_atomically
from tomville.base.paths import Ville
from tomville.base.repository import find_repository
from tomville.store.database import BUSY_SECONDS, Store

_PACKAGE = Path(__file__).parent.parent
_APPLICATION_ID = int.from_bytes(b"tmvl")
_IGNORE_RULES = b"""\
# Only the team's description is fit to commit.
/*
!/.gitignore
!/ville.toml
!/agents/
"""


def store_path(ville: Ville) -> Path:
    return ville.state / "ville.db"


def open_store(ville: Ville, migrations: Sequence[str], *, wal: bool) -> Store:
    """`migrations` are SQL files under the package. The store's format number is how many it has had."""
    path = store_path(ville)
    if os.path.realpath(path) != str(path):
        raise Problem(
            "store_linked", f"{path} is behind a symbolic link. Put the real file and folders there."
        )
    _refuse_if_tracked(ville, path)
    if not path.exists():
        _make_folder(ville)
    store = Store(path)
    try:
        is_current = _format_of(store, len(migrations)) == len(migrations)
        if not is_current or (store.value("PRAGMA journal_mode") == "wal") != wal:
            _prepare(ville, store, migrations, wal)
    except BaseException:
        store.close()
        raise
    return store


def _make_folder(ville: Ville) -> None:
    ignore = ville.folder / ".gitignore"
    if not os.path.lexists(ignore):
        write_atomically(ignore, _IGNORE_RULES)
    ville.state.mkdir(mode=0o700, exist_ok=True)


def _refuse_if_tracked(ville: Ville, path: Path) -> None:
    """A store that came with a clone is a stranger's, and its queued messages would be typed into agents."""
    repository = find_repository(ville.root)
    if not repository or not _mentions_store(repository.git_dir / "index"):
        return
    from tomville.base.programs import git

    if git(ville.root, "ls-files", "--", ".tomville/state"):
        raise Problem(
            "store_tracked",
            f"{path} is tracked by git, so it may be somebody else's. If it is yours, run "
            "`git rm -r --cached .tomville/state`; if not, `git rm -r .tomville/state`.",
        )


def _mentions_store(index: Path) -> bool:
    try:
        with index.open("rb") as entries:
            # Entries are sorted by path, so in all but a huge monorepo `.tomville` is in the first part.
            return b"ville.db" in entries.read(4 * 1024 * 1024)
    except FileNotFoundError:
        return False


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


def _prepare(ville: Ville, store: Store, migrations: Sequence[str], wal: bool) -> None:
    # SQLite does not wait for its lock when it changes journal mode, so openers take turns here.
    turn = locks.acquire(ville.state / "opening.lock", wait=BUSY_SECONDS)
    if not turn:
        raise Problem("store_busy", f"{store.path} is being upgraded by another command. Try again.")
    with turn:
        _set_journal_mode(store, wal)
        with store.transaction():
            for name in migrations[_format_of(store, len(migrations)) :]:
                for statement in _statements((_PACKAGE / name).read_text()):
                    store.run(statement)
            store.run(f"PRAGMA application_id = {_APPLICATION_ID}")
            store.run(f"PRAGMA user_version = {len(migrations)}")


def _set_journal_mode(store: Store, wal: bool) -> None:
    mode = store.value(f"PRAGMA journal_mode = {'wal' if wal else 'delete'}")
    if wal and mode != "wal":
        raise Problem(
            "store_no_wal",
            f"{store.path}: this filesystem cannot do WAL. Set `store.wal = false` in ville.toml.",
        )


def _statements(script: str) -> list[str]:
    """Split, because `executescript` would commit and a migration must be all or nothing."""
    statements = [""]
    for line in script.splitlines(keepends=True):
        statements[-1] += line
        if sqlite3.complete_statement(statements[-1]):
            statements.append("")
    return statements[:-1]
