"""Scrolls through blocks of rows, laying out only those that come into view."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from tomville.staging.look import Look
from tomville.staging.stamps import Pieces
from tomville.tui.pages.sketch import Sketch, below
from tomville.world.geometry import Rect

Block = TypeVar("Block", bound=Hashable)

_KEPT_BLOCKS = 200


class Seen(NamedTuple):
    """The part of a block that is on the screen."""

    position: int
    rows: range
    total: int


class Scroller(Generic[Block]):
    """`lay_out` gives a block's rows at a width. One that `sticks` stays at its end as blocks are added."""

    def __init__(
        self, lay_out: Callable[[Block, int, Look], Sequence[Pieces]], *, sticks: bool = False
    ) -> None:
        self.blocks: Sequence[Block] = ()
        self.at_end = sticks
        # The block at the top of the view, and how many of its rows are above that.
        self.position = self._offset = 0
        self._sticks = sticks
        self._lay_out = lru_cache(maxsize=_KEPT_BLOCKS)(lay_out)
        self._theme: object = None
        self._page = 1

    def go_to(self, position: int) -> None:
        self.position, self._offset, self.at_end = position, 0, False

    def scroll(self, rows: int) -> None:
        self._offset += rows
        self.at_end = False

    def turn(self, pages: int) -> None:
        self.scroll(pages * max(1, self._page - 1))

    def press(self, key: str) -> None:
        match key:
            case "up" | "down":
                self.scroll(1 if key == "down" else -1)
            case "pageup" | "pagedown" | "space":
                self.turn(-1 if key == "pageup" else 1)
            case "home":
                self.go_to(0)
            case "end":
                self.at_end = True

    def draw(self, sketch: Sketch, area: Rect) -> list[Seen]:
        look, text = sketch.look, Rect(area.x + 1, area.y, area.width - 3, area.height)
        if not self.blocks or text.height < 1:
            return []
        if look.theme is not self._theme:
            self._theme = look.theme
            self._lay_out.cache_clear()

        def rows_of(position: int) -> Sequence[Pieces]:
            return self._lay_out(self.blocks[position], text.width, look)

        self._page = text.height
        self._settle(rows_of)
        seen = self._in_view(rows_of)
        rows = [rows_of(part.position)[at] for part in seen for at in part.rows]
        sketch.rows(below(text, text.height - len(rows)) if self._sticks else text, rows)
        first, last = seen[0], seen[-1]
        shares = (
            (first.position + first.rows.start / max(1, first.total)) / len(self.blocks),
            (last.position + (last.rows.stop / last.total if last.total else 1)) / len(self.blocks),
        )
        sketch.scroll_bar(area, *shares, self.turn)
        return seen

    def _settle(self, rows_of: Callable[[int], Sequence[Pieces]]) -> None:
        """Turns the offset, which may have been scrolled out of its block, into a place with a full view."""
        last = len(self.blocks) - 1
        self.position = max(0, min(self.position, last))
        if not self.at_end:
            self._carry(rows_of)
            final = self._in_view(rows_of)[-1]
            self.at_end = (final.position, final.rows.stop) == (last, final.total)
        if self.at_end:
            self.position, self._offset = last, len(rows_of(last)) - self._page
            self._carry(rows_of)
        self.at_end &= self._sticks

    def _carry(self, rows_of: Callable[[int], Sequence[Pieces]]) -> None:
        while self._offset < 0 and self.position:
            self.position -= 1
            self._offset += len(rows_of(self.position))
        while self.position < len(self.blocks) - 1 and self._offset >= len(rows_of(self.position)):
            self._offset -= len(rows_of(self.position))
            self.position += 1
        self._offset = max(0, self._offset)

    def _in_view(self, rows_of: Callable[[int], Sequence[Pieces]]) -> list[Seen]:
        seen, start, room = [], self._offset, self._page
        for position in range(self.position, len(self.blocks)):
            count = len(rows_of(position))
            seen.append(Seen(position, range(start, min(count, start + room)), count))
            start, room = 0, room - len(seen[-1].rows)
            if not room:
                break
        return seen
