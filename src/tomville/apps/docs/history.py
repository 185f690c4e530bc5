"""A doc's log and its kept versions."""

from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.docs.disk import version_of
from tomville.apps.docs.news import CHANGED
from tomville.apps.docs.places import Place
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.store import copies, journal
from tomville.store.database import Row

_SEEN = "doc.seen"
_UNLOGGED_SECONDS = 7 * 86400
_OF_DOC = "worktree = ? AND path = ?"


class Change(NamedTuple):
    who: str
    op: str
    section: str
    before: str
    after: str
    # As in the table `docs`.
    own_markers: int | None


def known(ctx: Context, doc: Place) -> Row | None:
    return ctx.store.row(f"SELECT * FROM docs WHERE {_OF_DOC}", *doc.key)


def mark(ctx: Context, doc: Place, **columns: object) -> None:
    changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
    ctx.store.run(
        f"INSERT INTO docs (worktree, path, {', '.join(columns)}) VALUES (?, ?{', ?' * len(columns)}) "
        f"ON CONFLICT (worktree, path) DO UPDATE SET {changes}",
        *doc.key,
        *columns.values(),
    )


def record(ctx: Context, doc: Place, change: Change) -> None:
    """Logs a change whose text has been kept."""
    store, entry = ctx.store, change._asdict()
    own_markers = entry.pop("own_markers")
    where = {"worktree": doc.worktree, "path": doc.path}
    with store.transaction():
        number = store.insert("doc_log", time=clock.stamp(), **where, **entry)
        last_change = None if change.op == "seen" else number
        latest = {"version": change.after, "last_change": last_change, "own_markers": own_markers}
        mark(ctx, doc, **latest, pending=None, is_gone=False)
        store.run(
            f"UPDATE doc_versions SET logged = ? WHERE {_OF_DOC} AND version = ?",
            number,
            *doc.key,
            change.after,
        )
        _prune(ctx, doc)
        event = {"by": entry.pop("who"), **where, **entry, "conflicted": own_markers is not None}
        journal.record(store, _SEEN if change.op == "seen" else CHANGED, event)


def keep(ctx: Context, doc: Place, text: str) -> str:
    """Returns its version."""
    version = version_of(text)
    query = f"SELECT 1 FROM doc_versions WHERE {_OF_DOC} AND version = ? AND logged IS NOT NULL"
    if not ctx.store.row(query, *doc.key, version):
        ctx.store.run(
            "INSERT INTO doc_versions (worktree, path, version, time, text) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (worktree, path, version) DO UPDATE SET time = excluded.time",
            *(*doc.key, version, clock.stamp(), text),
        )
    return version


def text_of(ctx: Context, doc: Place, typed: str, now: str | None) -> str:
    """The text of a version. `now` is the file's own."""
    version = typed.strip().lower()
    if now is not None and version == version_of(now):
        return now
    text = ctx.store.value(
        f"SELECT text FROM doc_versions WHERE {_OF_DOC} AND version = ?", *doc.key, version
    )
    # An agent can write the store, but cannot make other text pass for a version.
    if isinstance(text, str) and version_of(text) == version:
        return text
    raise Problem(
        "no_version",
        f"{doc.path} has no version `{one_line(typed, 40)}`, or it is no longer kept. "
        "`tmv doc read` gives the current one, and `tmv doc log` the earlier ones.",
    )


def entries(ctx: Context, doc: Place | None, count: int) -> list[dict[str, Any]]:
    """The latest, newest first: of one doc, or the changes of all."""
    where, values = (_OF_DOC, doc.key) if doc else ("op != 'seen'", ())
    query = f"SELECT * FROM doc_log WHERE {where} ORDER BY number DESC LIMIT ?"
    return [_entry(dict(row)) for row in ctx.store.rows(query, *values, count)]


def change_that_made(ctx: Context, doc: Place, version: str) -> Row | None:
    query = f"SELECT * FROM doc_log WHERE {_OF_DOC} AND after = ? AND before != after AND op != 'seen'"
    return ctx.store.row(f"{query} ORDER BY number DESC LIMIT 1", *doc.key, version)


def last_number(ctx: Context) -> int:
    return ctx.store.value("SELECT max(number) FROM doc_log") or 0


def changes_to(ctx: Context, path: str, after: int, until: int) -> list[journal.Event]:
    """Those between these numbers of the log, in any checkout, oldest first."""
    query = """
        SELECT *, who AS "by" FROM doc_log
        WHERE number > ? AND number <= ? AND path = ? AND op != 'seen' ORDER BY number
    """
    return [dict(row) for row in ctx.store.rows(query, after, until, path)]


def write_copy(ctx: Context) -> None:
    def line_for(event: journal.Event) -> dict[str, Any] | None:
        return _entry(event | {"who": event.get("by")}) if event["type"] in (CHANGED, _SEEN) else None

    copy = ctx.ville.folder / "doc-log.jsonl"
    if not ctx.dry_run and ctx.store.row("SELECT 1 FROM doc_log LIMIT 1"):
        copies.catch_up(ctx.store, copy, line_for)


def _entry(fields: dict[str, Any]) -> dict[str, Any]:
    names = ("time", "who", "path", "section", "op", "before", "after", "worktree")
    return {name: str(fields.get(name, "")) for name in names}


def _prune(ctx: Context, doc: Place) -> None:
    newest_too_old = f"SELECT logged FROM doc_versions WHERE {_OF_DOC} ORDER BY logged DESC LIMIT 1 OFFSET ?"
    ctx.store.run(
        f"DELETE FROM doc_versions WHERE {_OF_DOC} AND logged <= ({newest_too_old})",
        *(*doc.key, *doc.key, ctx.settings["docs.keep_versions"]),
    )
    expired = clock.stamp(clock.now() - _UNLOGGED_SECONDS)
    ctx.store.run("DELETE FROM doc_versions WHERE logged IS NULL AND time < ?", expired)
