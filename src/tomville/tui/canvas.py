"""A grid of cells, built from layers of stamps, that knows which cells changed."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tomville.art.widths import COVERED, cells
from tomville.staging.stamps import Ink, Stamp
from tomville.world.geometry import Rect

# Moving the cursor costs about as many bytes as painting this many unchanged cells again.
_WORTH_A_JUMP = 6
# A wide character that is cut in half changes the cell beside a stamp, too.
_FRINGE = 3
_OTHER_HALF = {"▀": "▄", "▄": "▀"}


class Span(NamedTuple):
    y: int
    start: int
    end: int


Cell = tuple[str, Ink]


def fill(area: Rect, ground: str) -> list[Stamp]:
    ink = Ink(ground, ground)
    return [Stamp(area.x, y, " " * area.width, ink) for y in range(area.y, area.bottom)]


def box(area: Rect, ink: Ink, corners: str = "╭╮╰╯", across: str = "─", down: str = "│") -> list[Stamp]:
    edge = across * (area.width - 2)
    sides = [
        Stamp(x, y, down, ink) for y in range(area.y + 1, area.bottom - 1) for x in (area.x, area.right - 1)
    ]
    top = Stamp(area.x, area.y, corners[0] + edge + corners[1], ink)
    return [top, *sides, Stamp(area.x, area.bottom - 1, corners[2] + edge + corners[3], ink)]


class Canvas:
    """Whatever is stamped, each row keeps the canvas's width and no wide character is left in halves."""

    def __init__(self, width: int, height: int, backdrop: Iterable[Stamp], layers: Iterable[str]) -> None:
        self.width, self.height = width, height
        self._backdrop = [[(" ", Ink("#000000", "#000000"))] * width for _ in range(height)]
        for stamp in backdrop:
            if 0 <= stamp.y < height:
                _press(self._backdrop[stamp.y], stamp)
        self.rows = [row.copy() for row in self._backdrop]
        self._layers: dict[str, dict[int, list[Stamp]]] = {name: {} for name in layers}
        # For each row, the columns between which it may have changed.
        self._stale: dict[int, tuple[int, int]] = {}

    def draw(self, layer: str, stamps: Iterable[Stamp]) -> None:
        """Replaces all that the layer holds."""
        rows: dict[int, list[Stamp]] = {}
        for stamp in stamps:
            rows.setdefault(stamp.y, []).append(stamp)
        before, self._layers[layer] = self._layers[layer], rows
        for y in rows.keys() | before.keys():
            old, new = before.get(y, []), rows.get(y, [])
            if old != new and 0 <= y < self.height:
                start, end = self._stale.get(y, (self.width, 0))
                for stamp in _between_equal_ends(old, new):
                    start, end = min(start, stamp.x), max(end, stamp.x + 2 * len(stamp.text))
                self._stale[y] = start, end

    def settle(self) -> list[Span]:
        """Brings `rows` up to date, and says where they changed."""
        changed: list[Span] = []
        for y, (first, last) in sorted(self._stale.items()):
            start, end = max(0, first - _FRINGE), min(self.width, last + _FRINGE)
            row, left, right = self._backdrop[y].copy(), start - _FRINGE, end + _FRINGE
            for layer in self._layers.values():
                for stamp in layer.get(y, ()):
                    if stamp.x < right and stamp.x + 2 * len(stamp.text) > left:
                        _press(row, stamp)
            before = self.rows[y]
            differing = [x for x in range(start, end) if before[x] is not row[x] and before[x] != row[x]]
            for x in differing:
                before[x] = row[x]
            changed += _spans(y, differing, before)
        self._stale.clear()
        return changed

    def runs(self, span: Span) -> Iterator[Cell]:
        """The span's text in as few pieces as its inks allow."""
        text, ink = "", self.rows[span.y][span.start][1]
        for character, next_ink in self.rows[span.y][span.start : span.end]:
            # A space shows only its background, so it can share its neighbour's colour.
            shares = (
                character == " " and next_ink.ground == ink.ground and next_ink.stands_out == ink.stands_out
            )
            if not shares and next_ink != ink:
                yield text, ink
                text, ink = "", next_ink
            text += character
        yield text, ink

    def lines(self) -> list[str]:
        return ["".join(character for character, _ in row) for row in self.rows]


@lru_cache(maxsize=1024)
def _inked(text: str, ink: Ink) -> tuple[Cell, ...]:
    return tuple((character, ink) for character in cells(text))


@lru_cache(maxsize=1024)
def _over(ink: Ink, ground: str | None) -> Ink:
    return ink._replace(ground=ground)


def _press(row: list[Cell], stamp: Stamp) -> None:
    inked = _inked(stamp.text, stamp.ink)
    start, end = max(0, stamp.x), min(len(row), stamp.x + len(inked))
    if start >= end:
        return
    new = list(inked[start - stamp.x : end - stamp.x])
    if stamp.ink.ground is None:
        for at, (character, ink) in enumerate(new):
            under, beneath = new[at - 1] if character == COVERED and at else row[start + at]
            # Over half a cell, the other half stays as it was.
            shows_through = under == _OTHER_HALF.get(character)
            new[at] = character, _over(ink, beneath.colour if shows_through else beneath.ground)
    if new[0][0] == COVERED:
        new[0] = " ", new[0][1]
    if end - stamp.x < len(inked) and inked[end - stamp.x][0] == COVERED:
        new[-1] = " ", new[-1][1]
    if row[start][0] == COVERED:
        row[start - 1] = " ", row[start - 1][1]
    if end < len(row) and row[end][0] == COVERED:
        row[end] = " ", row[end][1]
    row[start:end] = new


def _between_equal_ends(old: list[Stamp], new: list[Stamp]) -> list[Stamp]:
    """Those of both that are left when what they begin and end with alike is taken away."""
    shortest, head, tail = min(len(old), len(new)), 0, 0
    while head < shortest and old[head] == new[head]:
        head += 1
    while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return old[head : len(old) - tail] + new[head : len(new) - tail]


def _spans(y: int, differing: list[int], after: list[Cell]) -> list[Span]:
    spans: list[Span] = []
    for x in differing:
        start = x - (after[x][0] == COVERED)
        end = x + 1 + (x + 1 < len(after) and after[x + 1][0] == COVERED)
        if spans and start - spans[-1].end < _WORTH_A_JUMP:
            start = spans.pop().start
        spans.append(Span(y, start, end))
    return spans
