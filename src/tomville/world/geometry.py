"""Places on the floor. The unit is a tile: two terminal cells wide and one high, so about square."""

from collections.abc import Iterator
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

    def tiles(self) -> Iterator[Tile]:
        return ((x, y) for y in range(self.y, self.bottom) for x in range(self.x, self.right))

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def overlaps(self, other: "Rect") -> bool:
        x, y, width, height = other
        return (
            self.x < x + width
            and x < self.x + self.width
            and self.y < y + height
            and y < self.y + self.height
        )
