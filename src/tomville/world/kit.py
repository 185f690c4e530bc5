"""One size of furniture, spaced for one size of pet, and how to set it out in rows."""

from math import ceil
from typing import Literal, NamedTuple

from tomville.art.props import Prop, props
from tomville.world.geometry import PetSize, Rect, Tile, around
from tomville.world.plan import TALL_ENOUGH_TO_SINK, Desk, Placed, Rug

Size = Literal["large", "medium", "small"]

# The widest pet that each size of desk seats as it is drawn.
_SEAT_COLUMNS = {"large": 8, "medium": 4, "small": 4}
_WIDEST_AISLE = 3
_MOST_SPARE_COLUMNS = 4


class Kit(NamedTuple):
    size: Size
    pet: PetSize
    # Rows for the lounge along the bottom. With none, the shape finds it a place.
    lounge_rows: int

    @property
    def aisle(self) -> int:
        """Free rows between two rows of desks."""
        if self.size == "small":
            return 0
        return max(2 if self.size == "large" else 1, min(self.pet.rows - 1, _WIDEST_AISLE))

    @property
    def seated_rows(self) -> int:
        return self.pet.rows - (self.pet.rows >= TALL_ENOUGH_TO_SINK)

    def prop(self, name: str) -> Prop:
        return props()[f"{name}-{self.size}"]

    def desk(self, name: str = "desk") -> Prop:
        size = "medium" if (name, self.size) == ("boss", "small") else self.size
        return props()[f"{name}-{size}"].widened(
            2 * max(0, ceil((self.pet.columns - _SEAT_COLUMNS[size]) / 4))
        )

    def headroom(self, desk: Prop) -> int:
        """How far a seated pet rises above its desk."""
        return max(0, self.seated_rows - 1 - desk.seats[0][1])

    def rows_for(self, desk: Prop, *, captioned: bool = False) -> int:
        caption = desk.parts.get("caption") if captioned else None
        return self.headroom(desk) + max(desk.height, caption[1] + 1 if caption else 0)

    def set_down(self, desk: Prop, corner: Tile, *, captioned: bool = False) -> Desk:
        """The corner is that of the space which `rows_for` measured."""
        placed = Placed(desk, corner[0], corner[1] + self.headroom(desk))
        (seat,) = placed.seats()
        caption = placed.part("caption") if captioned else None
        faces_left = desk.parts["screen"][0] < desk.seats[0][0] * 2
        return Desk(seat, placed, placed.part("plate"), caption, faces_left, hides_legs=True)

    def grid(self, area: Rect, cell: tuple[int, int], count: int, *, spares: bool = False) -> list[Rect]:
        """Whole rows of cells, spread over the area: none if `count` do not fit."""
        (width, height), margin = cell, min(1, self.aisle)
        most_columns = (area.width + 1) // (width + 1) if area.width > width else 0
        most_rows = (area.height - 2 * margin + self.aisle) // (height + self.aisle)
        if most_rows < 1 or most_columns * most_rows < count:
            return []
        rows = ceil(count / most_columns)
        columns = ceil(count / rows)
        passage = 2 * self.pet.reach + 1
        if spares:
            columns = max(columns, min(area.width // (width + passage), _MOST_SPARE_COLUMNS))
            rows = max(ceil(count / columns), (2 * most_rows + 2) // 3 if self.size == "large" else 1)
        across = _spread(area.x, area.width, columns, width, 1, passage)
        down = _spread(area.y, area.height, rows, height, self.aisle, self.aisle + 2)
        return [Rect(x, y, width, height) for y in down for x in across]


def carpet_under(cells: list[Rect], within: Rect) -> tuple[Rug, ...]:
    """None where it would reach from wall to wall."""
    area = around(cells).grown(2, 1)
    return (Rug("carpet", area),) if within.grown(0, -1).contains(area) else ()


def _spread(start: int, length: int, count: int, size: int, least: int, most: int) -> list[int]:
    free = length - count * size
    gap = max(least, min(most, (free + 2) // (count + 1)))
    gap = min(gap, free // max(1, count - 1))
    first = start + (free - gap * (count - 1) + 1) // 2
    return [first + at * (size + gap) for at in range(count)]
