"""Keeps the store and a Markdown file in step. Nothing that happens to the file deletes a task."""

import json
import os
import time
from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.tasks import board, changes, merging, source
from tomville.base import clock
from tomville.base.errors import Problem, describe
from tomville.base.text import counted
from tomville.boards.tasks_md import file
from tomville.boards.tasks_md.document import Document, Row
from tomville.boards.words import Fields
from tomville.store import database, journal

# The name under which the file's changes are journalled, whatever the file is called.
ACTOR = "TASKS.md"

_SETTLING_SECONDS = 1
_MOST_PROBLEMS = 10
_LINK = "mirror = ? AND task = ?"
# Any higher, and the numbers of the tasks after it would soon be too long to be ids.
_HIGHEST_NUMBER = 10**9


class _BeingSaved(Exception):
    """Somebody else is writing the file just now."""


def sync(ctx: Context) -> None:
    """Whatever is wrong with the file is kept for `mirroring.health`, and stops no command."""
    try:
        path = source.file_of(ctx)
    except Problem:
        return
    shown = os.path.relpath(path, ctx.ville.root) if ctx.ville.holds(path) else str(path)
    name = f"{source.FILE}:{shown}"
    is_new = merging.make_current(ctx.store, name)
    try:
        if (not is_new and _is_in_step(ctx, name, path)) or _Pass(ctx, name, path, shown).run():
            return
        seen = file.read(path)
        time.sleep(_SETTLING_SECONDS)
        _Pass(ctx, name, path, shown).run(settled=file.version_of(seen))
    except (Problem, OSError) as error:
        cause = error.message if isinstance(error, Problem) else f"{describe(error)}."
        _report(ctx, name, "", [f"{cause} The board keeps its cards."])


def _is_in_step(ctx: Context, name: str, path: Path) -> bool:
    version = ctx.store.value("SELECT version FROM mirrors WHERE name = ?", name)
    has_changes = ctx.store.row("SELECT 1 FROM tasks WHERE unsent > 0 LIMIT 1")
    return not has_changes and version == file.version_of(file.read(path))


def _report(ctx: Context, name: str, version: str, problems: list[str]) -> None:
    if len(problems) > _MOST_PROBLEMS:
        problems = [
            *problems[:_MOST_PROBLEMS],
            f"And {counted(len(problems) - _MOST_PROBLEMS, 'more problem')}.",
        ]
    text = "\n".join(problems)
    before = ctx.store.rows("SELECT version, problems FROM mirrors WHERE name = ?", name)[0]
    if tuple(before) != (version, text):
        with ctx.store.transaction():
            ctx.store.update("mirrors", "name", name, version=version, problems=text)
            if text != before["problems"]:
                journal.record(ctx.store, "board.health", {"offline_since": None, "errors": problems})


def _key(task_id: str) -> str:
    number = board.number_in(task_id)
    return task_id.upper() if number is None else f"T{number}"


class _Pass:
    """Reads the file, takes in its changes and writes ours, all under the store's lock."""

    def __init__(self, ctx: Context, name: str, path: Path, shown: str) -> None:
        self._user, self._ctx, self._store = ctx, ctx.acting_as(ACTOR), ctx.store
        self._name, self._path, self._shown = name, path, shown
        self._problems: list[str] = []
        # Rows with no id, or with one that the store has given to another task.
        self._strays: list[Row] = []
        self._outdated: list[tuple[Row, int, Fields]] = []

    def run(self, settled: str | None = None) -> bool:
        """False if the file may be half saved. `settled` is a version that is known not to be."""
        with self._store.transaction():
            content = file.read(self._path)
            version = file.version_of(content)
            document = Document(file.decoded(self._path, content or b""))
            linked = self._linked()
            self._is_first = not linked
            self._read(document, linked)
            # What is left of `linked` has no row.
            missing = [task for task in linked.values() if task["column"] != "done"]
            is_suspect = version != settled and self._may_be_half_saved(version, document, bool(missing))
            try:
                with self._store.transaction():
                    version = self._write(document, content, missing, is_suspect)
            except _BeingSaved:
                return False
            except OSError as error:
                # An agent in a sandbox leaves the writing to the keeper.
                if self._user.by_owner:
                    self._problems.append(f"{self._shown} cannot be written: {error.strerror}.")
                version = ""
            _report(self._ctx, self._name, version, self._problems)
        return True

    def _linked(self) -> dict[str, database.Row]:
        query = "SELECT key, base, tasks.* FROM task_links JOIN tasks ON number = task WHERE mirror = ?"
        return {task["key"]: task for task in self._store.rows(query, self._name)}

    def _may_be_half_saved(self, version: str, document: Document, lacks_rows: bool) -> bool:
        last = self._store.value("SELECT version FROM mirrors WHERE name = ?", self._name)
        if version == last or not (lacks_rows or any(row.fault for row in document.rows[-1:])):
            return False
        return not self._path.exists() or clock.now() - self._path.stat().st_mtime < _SETTLING_SECONDS

    def _read(self, document: Document, linked: dict[str, database.Row]) -> None:
        by_key: dict[str, list[Row]] = {}
        for row in document.rows:
            if row.fault:
                self._complain(row, row.fault)
            if row.id:
                by_key.setdefault(_key(row.id), []).append(row)
            elif not row.fault:
                self._strays.append(row)
        self._keys = set(by_key)
        # Rows with a number go first, since any other takes the next free one.
        for key, rows in sorted(by_key.items(), key=lambda pair: board.number_in(pair[0]) is None):
            task = linked.pop(key, None)
            row = self._original(rows, task)
            if not row.fault and task:
                self._merge(row, task, json.loads(task["base"]))
            elif not row.fault:
                self._meet(row, key)
        if self._is_first and (count := len(self._linked())):
            journal.record(self._store, "board.imported", {"by": ACTOR, "tasks": count})

    def _original(self, rows: list[Row], task: database.Row | None) -> Row:
        """Of rows with one id, the one that was there before the copy, or else the first."""
        if len(rows) == 1:
            return rows[0]
        title = json.loads(task["base"])["title"] if task else None
        original = min(rows, key=lambda row: row.fields["title"] != title)
        for row in rows:
            if row is not original:
                self._complain(row, f"line {original.line + 1} has the id {row.id} too. Clear one of the ids")
        return original

    def _complain(self, row: Row, fault: str) -> None:
        self._problems.append(f"{self._shown}, line {row.line + 1} is left out: {fault}.")

    def _merge(self, row: Row, task: database.Row, base: Fields) -> None:
        number, ours = task["number"], merging.fields_of(task)
        if (merged := base | row.fields) != base:
            merging.absorb(
                self._ctx, board.numbered(self._store, number), base=base, ours=ours, theirs=row.fields
            )
            self._rebase(number, merged)
            ours = merging.fields_of(board.numbered(self._store, number))
        # The table has no place for a block, so `blocked` is only ever replaced, by the column.
        if merged.get("blocked") and not ours["blocked"]:
            merged = merged | {"column": None}
        held = {name: value for name, value in merged.items() if name in row.table.places}
        if outdated := merging.differences(ours, {"column": "todo"} | held):
            self._outdated.append((row, number, outdated))

    def _meet(self, row: Row, key: str) -> None:
        """A row that was not in the file before."""
        number = board.number_in(key)
        is_numbered = number is not None and 0 < number < _HIGHEST_NUMBER
        condition, value = ("number = ?", number) if is_numbered else ("name = ?", row.id)
        task = self._store.row(f"SELECT * FROM tasks WHERE {condition}", value)
        if not task and (is_numbered or number is None):
            identity = {"number": number} if is_numbered else {"name": row.id, "born_named": True}
            task = merging.bring_in(self._ctx, row.fields, quietly=self._is_first, **identity)
            self._link(task["number"], key, row.fields)
        elif task and task["title"] == row.fields["title"] and not self._is_linked(task["number"]):
            self._link(task["number"], key, row.fields)
            for name, lost in merging.differences(row.fields, merging.fields_of(task)).items():
                clash = {"field": name, "kept": merging.fields_of(task)[name], "lost": lost}
                changes.announce(self._ctx, "task.clash", board.numbered(self._store, task["number"]), clash)
            self._merge(row, task, row.fields)
        else:
            self._strays.append(row)

    def _write(
        self, document: Document, content: bytes | None, missing: list[database.Row], is_suspect: bool
    ) -> str:
        """Returns the file's version, or none if it needs another look."""
        if document.near_miss and not document.has_table:
            line, heading = document.near_miss
            self._problems.append(f"{self._shown}, line {line + 1}: the table has no `{heading}` column.")
            return file.version_of(content)
        for row, number, fields in self._outdated:
            document.change(row, fields)
            base = self._store.value(f"SELECT base FROM task_links WHERE {_LINK}", self._name, number)
            self._rebase(
                number, json.loads(base) | fields | ({"blocked": False} if "column" in fields else {})
            )
        self._add_rows(document, missing, is_new_file=content is None)
        self._store.run("UPDATE tasks SET unsent = 0 WHERE unsent > 0")
        written = document.text().encode()
        if written == content:
            return "" if is_suspect else file.version_of(content)
        if self._user.dry_run:
            return ""
        if is_suspect or not file.replace(self._path, content, written):
            raise _BeingSaved
        return file.version_of(written)

    def _add_rows(self, document: Document, missing: list[database.Row], *, is_new_file: bool) -> None:
        query = "SELECT * FROM tasks WHERE number NOT IN (SELECT task FROM task_links WHERE mirror = ?)"
        new = self._store.rows(query, self._name)
        for row in self._strays:
            self._keys.discard(_key(row.id))
            task = merging.bring_in(self._ctx, row.fields, quietly=self._is_first)
            document.change(row, {"id": task["id"]})
            self._link(task["number"], task["id"], row.fields)
            if row.id:
                changes.announce(
                    self._ctx, "task.clash", task, {"field": "id", "kept": task["id"], "lost": row.id}
                )
                self._user.dialogue.tell(
                    f"{self._shown}: the id {row.id} was taken, so that row is {task['id']} now."
                )
        # A row that was deleted comes back when its card changes, and all do with the table.
        is_rebuilt = not document.has_table and (
            is_new_file or new or any(task["unsent"] for task in missing)
        )
        if is_rebuilt:
            document.add_table()
        for task in sorted([*missing, *new], key=lambda task: task["number"]):
            task_id = task["name"] or f"T{task['number']}"
            is_due = is_rebuilt or task["unsent"] or "key" not in task.keys()  # noqa: SIM118
            if is_due and _key(task_id) not in self._keys:
                written = document.add(merging.fields_of(task) | {"id": task_id})
                self._link(task["number"], _key(task_id), written | {"blocked": False})
            elif not is_due and document.has_table:
                self._problems.append(
                    f"{self._shown} has no row for {task_id}, which stays on the board. "
                    f"To close it: tmv task move {board.as_typed(task_id)} done"
                )
        if missing and not document.has_table:
            self._problems.append(f"{self._shown} has lost its table. The board keeps its cards.")

    def _is_linked(self, number: int) -> bool:
        return self._store.row(f"SELECT 1 FROM task_links WHERE {_LINK}", self._name, number) is not None

    def _link(self, number: int, key: str, base: Fields) -> None:
        query = "INSERT OR REPLACE INTO task_links (mirror, task, key, base) VALUES (?, ?, ?, ?)"
        self._store.run(query, self._name, number, key, json.dumps(base))

    def _rebase(self, number: int, base: Fields) -> None:
        self._store.run(f"UPDATE task_links SET base = ? WHERE {_LINK}", json.dumps(base), self._name, number)
