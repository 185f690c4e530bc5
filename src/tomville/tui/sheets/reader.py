"""Scrolls through paragraphs, and knows whether all of them have been on the screen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from tomville.art.widths import width
from tomville.tui.sheets.wrapping import exactly, wrapped


@dataclass
class Paragraph:
    text: str
    colour: str = "text"
    bold: bool = False
    # Stands before each of its lines. It may be changed for another of the same width.
    mark: str = ""
    # An agent's input: no character is dropped, and a wrapped row is told from a new line.
    exact: bool = False
    # Gives a line a colour and a weight of its own.
    style_of: Callable[[str], tuple[str, bool]] | None = None
    on_tap: Callable[[], None] | None = None


class Line(NamedTuple):
    paragraph: Paragraph
    text: str
    colour: str
    bold: bool
    continues: bool
    # How many characters lie before its end.
    reached: int

    @property
    def mark(self) -> str:
        mark = self.paragraph.mark
        if not self.continues:
            return mark
        return "↪ " if mark == INPUT_MARK else " " * width(mark)


# Keeps a line of the input from passing for one of ours.
INPUT_MARK = "│ "


class Reader:
    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self._characters = sum(len(paragraph.text) + 1 for paragraph in paragraphs)
        self.all_shown = False
        self._page = 1
        self._top = self._shown = 0
        self._rewrap(0)

    def count(self, columns: int, most: int) -> int:
        """How many rows it has at this width, counting no further than `most`."""
        self._fit(columns)
        self._lines += islice(self._unwrapped, max(0, most - len(self._lines)))
        return min(most, len(self._lines))

    def show(self, columns: int, rows: int) -> list[Line]:
        """The rows in view, which from now on count as shown."""
        self._fit(columns)
        known = self.count(columns, self._top + rows + 1)
        self._top, self._page = max(0, min(self._top, known - rows)), rows
        lines = self._lines[self._top : self._top + rows]
        self._shown = max(self._shown, self._top + len(lines))
        self.all_shown |= known <= self._top + rows
        return lines

    @property
    def percent(self) -> int:
        end = min(len(self._lines), self._top + self._page)
        return 100 * self._lines[end - 1].reached // self._characters if end else 100

    def scroll(self, rows: int) -> None:
        """Never past a row that has not been shown."""
        self._top = max(0, min(self._top + rows, self._shown))

    def turn(self, pages: int) -> None:
        self.scroll(pages * max(1, self._page - 1))

    def _fit(self, columns: int) -> None:
        """At another width it starts again from the top."""
        if columns != self._columns:
            self._rewrap(columns)

    def _rewrap(self, columns: int) -> None:
        self._columns, self._unwrapped = columns, self._wrap(columns)
        self._lines: list[Line] = []
        self._top = self._shown = 0

    def _wrap(self, columns: int) -> Iterator[Line]:
        reached = 0
        for paragraph in self._paragraphs:
            room = columns - width(paragraph.mark)
            for line in paragraph.text.split("\n"):
                style = paragraph.style_of(line) if paragraph.style_of else (paragraph.colour, paragraph.bold)
                reached += 1
                for at, piece in enumerate(wrapped(line, room, exact=paragraph.exact)):
                    reached += len(piece)
                    yield Line(
                        paragraph, exactly(piece) if paragraph.exact else piece, *style, at > 0, reached
                    )
