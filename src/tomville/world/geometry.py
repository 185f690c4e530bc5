"""Places on the floor. The unit is a tile: two terminal cells wide and one high, so about square."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

Tile = tuple[int, int]


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def middle(self) -> Tile:
        return self.x + self.width // 2, self.y + self.height // 2

    def tiles(self) -> Iterator[Tile]:
        return ((x, y) for y in range(self.y, self.bottom) for x in range(self.x, self.right))

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def grown(self, across: int, down: int) -> "Rect":
        return Rect(self.x - across, self.y - down, self.width + 2 * across, self.height + 2 * down)

    def contains(self, other: "Rect") -> bool:
        return self.holds(other.x, other.y) and self.holds(other.right - 1, other.bottom - 1)

    def overlaps(self, other: "Rect") -> bool:
        x, y, width, height = other
        return (
            self.x < x + width
            and x < self.x + self.width
            and self.y < y + height
            and y < self.y + self.height
        )


class PetSize(NamedTuple):
    """In cells, since that is how sprites are drawn."""

    columns: int
    rows: int

    @property
    def reach(self) -> int:
        """How many tiles it juts out on each side of the one under its feet."""
        return self.columns // 4

    def at(self, tile: Tile) -> Rect:
        return Rect(tile[0] - self.reach, tile[1] + 1 - self.rows, 2 * self.reach + 1, self.rows)

    def takes(self, other: "PetSize") -> bool:
        return other.columns <= self.columns and other.rows <= self.rows


SMALL_PET = PetSize(4, 2)


def around(areas: Sequence[Rect]) -> Rect:
    x, y = min(area.x for area in areas), min(area.y for area in areas)
    return Rect(x, y, max(area.right for area in areas) - x, max(area.bottom for area in areas) - y)


def tiles_under(cells: Rect) -> Rect:
    return cells._replace(x=cells.x // 2, width=(cells.right + 1) // 2 - cells.x // 2)
