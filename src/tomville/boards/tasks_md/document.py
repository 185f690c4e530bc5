"""Finds the task rows in a Markdown text, and changes them without touching anything else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tomville.base import limits
from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.boards import words
from tomville.boards.tasks_md.cells import Cells
from tomville.boards.words import Fields

_HEADINGS = {
    "id": "taskid key ref no nr number",
    "title": "task name summary description",
    "column": "status state",
    "agent": "assignee assigned assignedto owner who",
    "priority": "prio",
}
_NEEDED = {"id": "id", "title": "title", "column": "status"}
_NOTHING = ("", "none", "na", "nobody", "unassigned", "tbd")
_DECORATION = "*`~ "
_LONGEST_NAME = 40
_MOST_ROWS = 100_000
_MOST_COLUMNS = 100
_NEW_TABLE = ("| id | title | status | agent |", "| --- | --- | --- | --- |")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_RULE = re.compile(r"[\s|:]*[-–—][-–—\s|:]*")
_FENCE = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,}|<!--(?!.*-->))")


class Table(NamedTuple):
    header: Cells
    # Where each field's cell is.
    places: dict[str, int]


class Row(NamedTuple):
    # Counted from 0.
    line: int
    table: Table
    id: str
    fields: Fields
    # Why it cannot be read. Then only its id counts.
    fault: str


class Document:
    def __init__(self, text: str) -> None:
        self._byte_order_mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._lines: list[str] = _LINE.findall(text.removeprefix("\ufeff"))
        if sum("|" in line for line in self._lines) > _MOST_ROWS:
            raise _too_large(f"{_MOST_ROWS:,} rows", "Delete its finished rows")
        self._newline = (Cells(self._lines[0]).ending if self._lines else "") or "\n"
        self._added: list[str] = []
        # New rows go to the first table, after this line.
        self._first: Table | None = None
        self._first_end = 0
        self.rows: list[Row] = []
        # The line of a header that is nearly a task table's, and what it lacks.
        self.near_miss: tuple[int, str] | None = None
        self._read()

    @property
    def has_table(self) -> bool:
        return self._first is not None

    def text(self) -> str:
        above, below = self._lines[: self._first_end + 1], self._lines[self._first_end + 1 :]
        if self._added and not above[-1].endswith(("\n", "\r")):
            above[-1] += self._newline
        return "".join([self._byte_order_mark, *above, *self._added, *below])

    def change(self, row: Row, fields: Fields) -> None:
        """`fields` may include `id`."""
        cells = Cells(self._lines[row.line], row.table.header)
        _fill(cells, row.table, fields, keeps_width=cells.widths() == row.table.header.widths())
        self._lines[row.line] = str(cells)

    def add(self, fields: Fields) -> Fields:
        """Returns those of the fields that the table has a column for."""
        table = self._first or self.add_table()
        cells = Cells(str(table.header))
        is_aligned = any(cell.endswith("  ") for cell in cells.raw)
        cells.raw = [" " * (len(cell) if is_aligned else 2) for cell in cells.raw]
        cells.ending = self._newline
        _fill(cells, table, fields, keeps_width=is_aligned)
        self._added.append(str(cells))
        return {name: value for name, value in fields.items() if name in table.places and name != "id"}

    def add_table(self) -> Table:
        if not any(map(str.strip, self._lines)):
            above = ["# Tasks", ""]
        else:
            above = [""] if self._lines[-1].endswith(("\n", "\r")) else ["", ""]
        self._lines += [line + self._newline for line in (*above, *_NEW_TABLE)]
        header = Cells(self._lines[-2])
        self._first, self._first_end = Table(header, _places(header)), len(self._lines) - 1
        return self._first

    def _read(self) -> None:
        table: Table | None = None
        # The last task table, until another's header comes.
        latest: Table | None = None
        follows_gap = False
        for number, line in self._visible_lines():
            if "|" not in line:
                # People leave blank lines between rows, but prose ends a table.
                table, follows_gap = (None if line.strip() else table), True
                continue
            if line.strip("| \r\n") and not _RULE.fullmatch(line):
                cells = Cells(line, table.header if table else None)
                is_apart = (
                    table and follows_gap and cells.before is None and len(cells.raw) != len(table.header.raw)
                )
                if self._is_ruled(number):
                    table = latest = self._table_at(number)
                elif not table or is_apart:
                    table = self._table_at(number) or self._resumed_at(number, latest)
                    latest = table or latest
                elif any(map(str.strip, cells.raw)) and cells.raw != table.header.raw:
                    self.rows.append(_row(number, cells, table))
                    if self.rows[-1].fault and not cells.ending:
                        # With a line break and a row after it, one that was cut short could pass for whole.
                        continue
            follows_gap = False
            if table and table is self._first:
                self._first_end = number

    def _visible_lines(self) -> Iterator[tuple[int, str]]:
        """An example in a block of code, or a row that is commented out, is no task."""
        closer = ""
        for number, line in enumerate(self._lines):
            if closer:
                closer = "" if closer in line else closer
            elif opener := _FENCE.match(line):
                closer = "-->" if opener[1] == "<!--" else opener[1]
            elif not line.lstrip().startswith("<!--"):
                yield number, line

    def _is_ruled(self, number: int) -> bool:
        """Whether it heads a table. A row of dashes between tasks does not make the one above a header."""
        following = "".join(self._lines[number + 1 : number + 2])
        if "|" not in following or not _RULE.fullmatch(following):
            return False
        return (
            number == 0 or "|" not in self._lines[number - 1] or len(_places(Cells(self._lines[number]))) > 1
        )

    def _resumed_at(self, number: int, table: Table | None) -> Table | None:
        """People put a heading between rows, and git its conflict markers. Only a whole task row goes on."""
        if not table:
            return None
        cells = Cells(self._lines[number], table.header)
        if len(cells.raw) != len(table.header.raw) or not words.status_of(cells[table.places["column"]]):
            return None
        self.rows.append(_row(number, cells, table))
        # A copy, so that new rows stay above the heading.
        return Table(*table)

    def _table_at(self, number: int) -> Table | None:
        header = Cells(self._lines[number])
        table = Table(header, _places(header))
        if lacking := [heading for name, heading in _NEEDED.items() if name not in table.places]:
            if len(lacking) == 1:
                self.near_miss = self.near_miss or (number, lacking[0])
            return None
        if len(header.raw) > _MOST_COLUMNS:
            raise _too_large(f"{_MOST_COLUMNS} columns", f"Shorten line {number + 1}")
        self._first = self._first or table
        return table


def _too_large(limit: str, fix: str) -> Problem:
    return Problem("too_large", f"The board's file is over the limit of {limit}. {fix}.")


def _places(header: Cells) -> dict[str, int]:
    """A heading's own name counts before another word for it: `task | title` has its title second."""
    texts = (header[position] for position in range(min(len(header.raw), _MOST_COLUMNS)))
    headings = ["id" if text == "#" else words.plain(text) for text in texts]
    places = {}
    for name, others in _HEADINGS.items():
        if found := [headings.index(word) for word in (name, *others.split()) if word in headings]:
            places[name] = found[0]
    return places


def _row(number: int, cells: Cells, table: Table) -> Row:
    typed = {name: cells[position] for name, position in table.places.items()}
    task_id = typed["id"].strip(_DECORATION) if words.plain(typed["id"]) else ""
    status = words.status_of(typed["column"])
    fields: Fields = {"title": typed["title"]}
    if status == words.BLOCKED:
        fields["blocked"] = True
    elif status:
        fields |= {"column": status, "blocked": False}
    if "agent" in typed:
        is_nobody = words.plain(typed["agent"]) in _NOTHING
        fields["agent"] = None if is_nobody else typed["agent"].strip(_DECORATION).removeprefix("@").lower()
    # A column of that name may hold a scale of its own, which is then left alone.
    if "priority" in typed and (priority := words.priority_of(typed["priority"].strip("- ") or "normal")):
        fields["priority"] = priority
    return Row(number, table, task_id, fields, _fault(cells, table.header, typed, status))


def _fault(cells: Cells, header: Cells, typed: dict[str, str], status: str | None) -> str:
    width = len(header.raw)
    if any(map(str.strip, cells.raw[width:])):
        return f"it has more cells than the header's {width}. Write a | in a cell as \\|"
    is_unclosed = header.after is not None and cells.before is not None and cells.after is None
    lacking = width - len(cells.raw)
    if (not cells.ending and (is_unclosed or lacking > 0)) or (cells.after is None and lacking > 1):
        return "it is cut short. Give it all its cells, and its closing |"
    if not typed["title"]:
        return "it has no title"
    if len(typed["title"]) > limits.TITLE_CHARACTERS:
        return f"its title is over the limit of {limits.TITLE_CHARACTERS:,} characters"
    if not status and typed["column"].strip("-–— "):
        return f"`{one_line(typed['column'], 30)}` is no status. Use todo, doing, review or done"
    too_long = [name for name in ("id", "agent") if len(typed.get(name, "")) > _LONGEST_NAME]
    return f"its {too_long[0]} is over the limit of {_LONGEST_NAME} characters" if too_long else ""


def _fill(cells: Cells, table: Table, fields: Fields, *, keeps_width: bool) -> None:
    for name, position in table.places.items():
        if name in fields:
            cells.put(position, one_line(fields[name] or "-"), keeps_width=keeps_width)
