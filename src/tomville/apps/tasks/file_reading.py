"""Takes a Markdown board's rows into the store, and notes what the file has yet to be told."""

import json

from tomville.actions.context import Context
from tomville.apps.tasks import board, changes, merging
from tomville.boards.tasks_md.document import Document, Row
from tomville.boards.words import Fields
from tomville.store import database, journal

# Any higher, and the numbers of the tasks after it would soon be too long to be ids.
_HIGHEST_NUMBER = 10**9


def key_of(task_id: str) -> str:
    number = board.number_in(task_id)
    return task_id.upper() if number is None else f"T{number}"


class Reading:
    """`ctx` acts as the file."""

    def __init__(self, ctx: Context, mirror: str, document: Document) -> None:
        self.ctx, self.mirror, self.document = ctx, mirror, document
        self.shown = mirror.partition(":")[2]
        self.problems: list[str] = []
        # To be told once the file has been written.
        self.news: list[str] = []
        # Rows with no id, or with one that the store has given to another task.
        self.strays: list[Row] = []
        # Rows whose own id is to be put back, by that id.
        self.restored: dict[str, Row] = {}
        # Each row that is behind the store: its task's number, what the row has, and what it should.
        self.outdated: list[tuple[Row, int, Fields, Fields]] = []
        query = "SELECT key, base, tasks.* FROM task_links JOIN tasks ON number = task WHERE mirror = ?"
        linked = {task["key"]: task for task in ctx.store.rows(query, mirror)}
        self.is_first = not linked
        self._bases: dict[str, Fields] = {key: json.loads(task["base"]) for key, task in linked.items()}
        by_key = self._rows_by_key(self._with_their_own_ids(linked))
        self.keys = set(by_key)
        # Rows with a number go first, since any other takes the next free one.
        for key in sorted(by_key, key=lambda key: key not in linked and board.number_in(key) is None):
            self._take_in(key, by_key[key], linked.pop(key, None))
        # The open tasks whose rows are gone.
        self.missing = [task for task in linked.values() if task["column"] != "done"]
        if self.is_first and (count := ctx.store.value(f"SELECT count(*) FROM ({query})", mirror)):
            journal.record(ctx.store, "board.imported", {"by": ctx.caller, "tasks": count})

    @property
    def seems_cut_off(self) -> bool:
        return bool(self.missing) or any(row.fault for row in self.document.rows[-1:])

    def link(self, number: int, key: str, base: Fields) -> None:
        query = "INSERT OR REPLACE INTO task_links (mirror, task, key, base) VALUES (?, ?, ?, ?)"
        self.ctx.store.run(query, self.mirror, number, key, json.dumps(base))

    def _rows_by_key(self, rows: list[Row]) -> dict[str, list[Row]]:
        by_key: dict[str, list[Row]] = {}
        for row in rows:
            if row.fault:
                self._leave_out(row, row.fault)
            if row.id and self.restored.get(key := key_of(row.id), row) is row:
                by_key.setdefault(key, []).append(row)
            elif not row.fault:
                self.strays.append(row)
        return by_key

    def _with_their_own_ids(self, linked: dict[str, database.Row]) -> list[Row]:
        """A row that has lost its id is known by its title.

        People renumber rows, and an editor that saves twice takes away the id that was given in between.
        """
        rows = list(self.document.rows)
        places = [(key_of(row.id), row.fields["title"]) for row in rows]
        known = {(key, base.get("title", "")) for key, base in self._bases.items()}
        lost: dict[str, list[str]] = {}
        for key, title in sorted(known.difference(places), key=lambda place: linked[place[0]]["number"]):
            lost.setdefault(title, []).append(key)
        for at, (row, place) in enumerate(zip(rows, places, strict=True)):
            keys = [] if row.fault or place in known else lost.get(row.fields["title"], [])
            # A chore that was finished and deleted may well be written down again.
            is_done = row.fields.get("column") == "done"
            if own := next(
                (key for key in keys if is_done or self._bases[key].get("column") != "done"), None
            ):
                keys.remove(own)
                rows[at] = self.restored[own] = row._replace(id=own)
                if row.id:
                    self.news.append(f"{self.shown}: {row.id} is the task {own}, so its row says that again.")
        return rows

    def _take_in(self, key: str, rows: list[Row], task: database.Row | None) -> None:
        base = self._bases.get(key, {})
        # Of rows with one id, the one that was there before the copy counts, or else the first.
        row = min(rows, key=lambda row: row.fields["title"] != base.get("title"))
        for copy in rows:
            if copy is not row:
                self._leave_out(copy, f"line {row.line + 1} has the id {copy.id} too. Clear one of the ids")
        if row.fault:
            return
        if task:
            self._merge(row, key, task, base)
        else:
            self._meet(row, key)

    def _leave_out(self, row: Row, fault: str) -> None:
        self.problems.append(f"{self.shown}, line {row.line + 1} is left out: {fault}.")

    def _merge(self, row: Row, key: str, task: database.Row, base: Fields) -> None:
        store, number, ours = self.ctx.store, task["number"], merging.fields_of(task)
        if (merged := base | row.fields) != base:
            merging.absorb(self.ctx, board.numbered(store, number), base=base, ours=ours, theirs=row.fields)
            self.link(number, key, merged)
            ours = merging.fields_of(board.numbered(store, number))
        held = {"column": "todo"} | {
            name: value for name, value in merged.items() if name in row.table.places
        }
        # The table has no place for a block, so the word `blocked` is only ever replaced, by the column.
        if merged.get("blocked") and not ours["blocked"]:
            held["column"] = ""
        if outdated := merging.differences(ours, held):
            self.outdated.append((row, number, merged, outdated))

    def _meet(self, row: Row, key: str) -> None:
        """A row that was not in the file before."""
        store, number = self.ctx.store, board.number_in(key)
        is_numbered = number is not None and 0 < number < _HIGHEST_NUMBER
        column, value = ("number", number) if is_numbered else ("name", row.id)
        task = store.row(f"SELECT * FROM tasks WHERE {column} = ?", value)
        if not task and (is_numbered or number is None):
            identity = {column: value, "born_named": not is_numbered}
            task = merging.bring_in(self.ctx, row.fields, quietly=self.is_first, **identity)
            self.link(task["number"], key, row.fields)
        elif task and task["title"] == row.fields["title"] and not self._is_linked(task):
            self.link(task["number"], key, row.fields)
            ours = merging.fields_of(task)
            for name, lost in merging.differences(row.fields, ours).items():
                clash = {"field": name, "kept": ours[name], "lost": lost}
                changes.announce(self.ctx, "task.clash", board.numbered(store, task["number"]), clash)
            self._merge(row, key, task, row.fields)
        else:
            self.strays.append(row)

    def _is_linked(self, task: database.Row) -> bool:
        query = "SELECT 1 FROM task_links WHERE mirror = ? AND task = ?"
        return self.ctx.store.row(query, self.mirror, task["number"]) is not None
