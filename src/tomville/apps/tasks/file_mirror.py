"""Keeps the store and a Markdown file in step. Nothing that happens to the file deletes a task."""

import os
import time
from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.tasks import file_writing, merging, source
from tomville.apps.tasks.file_reading import Reading
from tomville.base import clock
from tomville.base.errors import Problem, describe
from tomville.base.files import last_written
from tomville.base.text import counted
from tomville.boards.tasks_md import file
from tomville.boards.tasks_md.document import Document
from tomville.store import journal
from tomville.store.database import Store

# The name under which the file's changes are journalled, whatever the file is called.
ACTOR = "TASKS.md"

_SETTLING_SECONDS = 1
_MOST_PROBLEMS = 10
# The version that is recorded for a file that needs another look.
_UNFINISHED = ""


class _BeingSaved(Exception):
    """Somebody else is writing the file just now."""


def sync(ctx: Context) -> None:
    """Whatever is wrong with the file is kept for `mirroring.health`, and stops no command."""
    try:
        path = source.file_of(ctx)
    except Problem:
        return
    shown = os.path.relpath(path, ctx.ville.root) if ctx.ville.holds(path) else str(path)
    mirror = f"{source.FILE}:{shown}"
    is_new = merging.make_current(ctx.store, mirror)
    try:
        if (is_new or not _is_in_step(ctx.store, mirror, path)) and not _exchange(ctx, mirror, path):
            seen = file.version_of(file.read(path))
            time.sleep(_SETTLING_SECONDS)
            _exchange(ctx, mirror, path, settled=seen)
    except (Problem, OSError) as error:
        cause = error.message if isinstance(error, Problem) else f"{describe(error)}."
        _record(ctx.store, mirror, _UNFINISHED, [f"{cause} The board keeps its cards."])


def _is_in_step(store: Store, mirror: str, path: Path) -> bool:
    has_changes = store.row("SELECT 1 FROM tasks WHERE unsent > 0 LIMIT 1")
    return not has_changes and _last_version(store, mirror) == file.version_of(file.read(path))


def _exchange(ctx: Context, mirror: str, path: Path, settled: str | None = None) -> bool:
    """Takes in the file's changes and writes ours, under the store's lock.

    False if the file may be half saved. `settled` is a version that is known not to be.
    """
    with ctx.store.transaction():
        content = file.read(path)
        reading = Reading(ctx.acting_as(ACTOR), mirror, Document(file.decoded(path, content or b"")))
        is_changed = file.version_of(content) not in (settled, _last_version(ctx.store, mirror))
        is_suspect = is_changed and reading.seems_cut_off and _is_fresh(path)
        try:
            with ctx.store.transaction():
                version = _write(reading, path, content, is_suspect)
        except _BeingSaved:
            return False
        except OSError as error:
            version = _UNFINISHED
            # An agent in a sandbox leaves the writing to the keeper.
            if ctx.by_owner:
                reading.problems.append(f"{reading.shown} cannot be written: {error.strerror}.")
        _record(ctx.store, mirror, version, reading.problems)
    return True


def _write(reading: Reading, path: Path, content: bytes | None, is_suspect: bool) -> str:
    """Returns the file's version."""
    file_writing.bring_up_to_date(reading, is_new_file=content is None)
    written = reading.document.text().encode()
    if written == content:
        return _UNFINISHED if is_suspect else file.version_of(content)
    if reading.ctx.dry_run:
        return _UNFINISHED
    if is_suspect or not file.replace(path, content, written):
        raise _BeingSaved
    for line in reading.news:
        reading.ctx.dialogue.tell(line)
    return file.version_of(written)


def _is_fresh(path: Path) -> bool:
    """Some editors take the file away while they save it."""
    written = last_written(path)
    return written is None or clock.since(written) < _SETTLING_SECONDS


def _last_version(store: Store, mirror: str) -> str:
    return str(store.value("SELECT version FROM mirrors WHERE name = ?", mirror))


def _record(store: Store, mirror: str, version: str, problems: list[str]) -> None:
    if (more := len(problems) - _MOST_PROBLEMS) > 0:
        problems = [*problems[:_MOST_PROBLEMS], f"And {counted(more, 'more problem')}."]
    text = "\n".join(problems)
    before = store.rows("SELECT version, problems FROM mirrors WHERE name = ?", mirror)[0]
    if tuple(before) != (version, text):
        with store.transaction():
            store.update("mirrors", "name", mirror, version=version, problems=text)
            if text != before["problems"]:
                journal.record(store, "board.health", {"offline_since": None, "errors": problems})
