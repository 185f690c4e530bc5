"""The whole store as JSON Lines: a heading, one line for each row, and an ending that counts them."""

import base64
import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from tomville.base.errors import Problem
from tomville.store.database import Store
from tomville.store.opening import migrate

Line = dict[str, Any]

# A ville in which nothing was ever done may still have rows in these.
_INCIDENTAL = ("journal", "cursors", "troubles", "agents", "mirrors", "sqlite_sequence")
# Room for the largest doc with every byte of it written as a JSON escape.
_LINE_BYTES = 64 * 1024 * 1024


def lines_of(store: Store, migrations: Sequence[str]) -> Iterator[Line]:
    """All as of one moment. Tables that are not ours are left out."""
    count = 0
    with _fresh(store, migrations) as model, store.transaction(writes=False):
        yield {"tomville_backup": 1, "format": len(migrations)}
        for table, columns in _columns(model).items():
            for row in store.stream(f"SELECT {_listed(columns)} FROM {table}"):
                count += 1
                yield {"table": table, "row": dict(zip(columns, map(_as_json, row), strict=True))}
    yield {"rows": count}


def restore(store: Store, migrations: Sequence[str], file: BinaryIO, name: str, *, keep: bool) -> int:
    """All or nothing. A backup of an older format is loaded as that, and then migrated like any store."""
    lines = iter(lambda: file.readline(_LINE_BYTES + 1), b"")
    numbered = ((number, _parsed(name, number, line)) for number, line in enumerate(lines, 1) if line.strip())
    written_as = _format_in(name, next(numbered, (0, {}))[1], len(migrations))
    with _fresh(store, migrations[:written_as]) as loaded:
        with loaded.transaction():
            count = _load(loaded, numbered, name)
        migrate(loaded, migrations)
        with store.transaction(keep=keep):
            _check_empty(store, migrations)
            with _emptied(store, _columns(loaded)):
                for table, columns in _columns(loaded).items():
                    for row in loaded.stream(f"SELECT {_listed(columns)} FROM {table}"):
                        store.run(_insertion(table, columns), *row)
    return count


def _load(store: Store, numbered: Iterator[tuple[int, Line]], name: str) -> int:
    tables, count = _columns(store), 0
    with _emptied(store, tables):
        for number, line in numbered:
            if "rows" in line:
                if line["rows"] != count or next(numbered, None):
                    raise _damaged(name, f"it ends by counting {line['rows']} rows, and has others")
                return count
            try:
                columns = tables[line["table"]]
                store.run(
                    _insertion(line["table"], columns), *(_from_json(line["row"][each]) for each in columns)
                )
            except (KeyError, TypeError, ValueError, OverflowError, Problem):
                raise _damaged(name, f"line {number} is not a row of this store") from None
            count += 1
    raise _damaged(name, "it has been cut short")


@contextmanager
def _emptied(store: Store, tables: dict[str, list[str]]) -> Iterator[None]:
    """With its triggers away meanwhile, since what they keep count of is in the backup too."""
    triggers = store.rows("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
    store.run("PRAGMA defer_foreign_keys = true")
    for trigger in triggers:
        store.run(f"DROP TRIGGER {_listed([trigger['name']])}")
    for table in tables:
        store.run(f"DELETE FROM {table}")
    yield
    for trigger in triggers:
        store.run(trigger["sql"])


def _check_empty(store: Store, migrations: Sequence[str]) -> None:
    with _fresh(store, migrations) as model:
        for table in _columns(model):
            size = f"SELECT count(*) FROM {table}"
            if table not in _INCIDENTAL and store.value(size) > model.value(size):
                raise Problem(
                    "not_empty",
                    f"This ville has {table.replace('_', ' ')} already, and a restore would replace them. "
                    f"Import into a new ville, or move {store.path.parent} aside first.",
                )


@contextmanager
def _fresh(like: Store, migrations: Sequence[str]) -> Iterator[Store]:
    with closing(Store(Path(like.path), in_memory=True)) as store:
        migrate(store, migrations)
        yield store


def _columns(store: Store) -> dict[str, list[str]]:
    """SQLite's own counters come first, or it would add rows for them that the backup's then double."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name != 'sqlite_sequence', rowid"
    return {
        table: [column for (column,) in store.rows("SELECT name FROM pragma_table_info(?)", table)]
        for (table,) in store.rows(query)
    }


def _listed(names: list[str]) -> str:
    return ", ".join('"{}"'.format(name.replace('"', '""')) for name in names)


def _insertion(table: str, columns: list[str]) -> str:
    return f"INSERT INTO {table} ({_listed(columns)}) VALUES ({', '.join('?' * len(columns))})"


def _as_json(value: object) -> object:
    return {"base64": base64.b64encode(value).decode()} if isinstance(value, bytes) else value


def _from_json(value: Any) -> object:
    return base64.b64decode(value["base64"], validate=True) if isinstance(value, dict) else value


def _parsed(name: str, number: int, line: bytes) -> Line:
    if len(line) > _LINE_BYTES:
        raise _damaged(name, f"line {number} is over the limit of {_LINE_BYTES // 2**20} MiB")
    try:
        return dict(json.loads(line).items())
    except (ValueError, AttributeError, RecursionError):
        raise _damaged(name, f"line {number} is not a JSON object in UTF-8") from None


def _format_in(name: str, heading: Line, newest: int) -> int:
    written_as = heading.get("format")
    if heading.get("tomville_backup") != 1 or type(written_as) is not int or written_as < 1:
        raise _damaged(name, "it does not begin as one that `tmv export` wrote")
    if written_as > newest:
        raise Problem(
            "store_too_new",
            f"{name} has format {written_as}, and this Tomville reads up to {newest}. Update Tomville.",
        )
    return written_as


def _damaged(name: str, cause: str) -> Problem:
    return Problem("backup_broken", f"{name}: {cause}. Nothing was imported.")
