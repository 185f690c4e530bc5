"""A floor plan: where everything stands. A team shape makes one, and it never changes."""

from typing import NamedTuple

from tomville.art.props import Prop
from tomville.world.geometry import Rect, Tile

MOST_DESKS = 24
SMALLEST_ROOM = (22, 14)


class Placed(NamedTuple):
    prop: Prop
    x: int
    y: int

    @property
    def area(self) -> Rect:
        return Rect(self.x, self.y, self.prop.width, self.prop.height)

    def solid(self) -> list[Tile]:
        return [(self.x + x, self.y + y) for box in self.prop.solid for x, y in Rect(*box).tiles()]

    def seats(self) -> list[Tile]:
        return [(self.x + x, self.y + y) for x, y in self.prop.seats]


class Desk(NamedTuple):
    furniture: Placed
    # Where a pet stands to talk to the one who sits here.
    visit: Tile

    @property
    def seat(self) -> Tile:
        return self.furniture.seats()[0]

    @property
    def hides_body(self) -> bool:
        """A low desk has room for no more than a head above it."""
        return self.seat[1] == self.furniture.y


class Zone(NamedTuple):
    """A rug, and the places on it where a pet may stay, best first."""

    area: Rect
    spots: list[Tile]


class Plan(NamedTuple):
    width: int
    height: int
    wall_height: int
    board: Rect
    door: Placed
    # In the order that they are given out.
    desks: list[Desk]
    lounge: Zone
    review: Zone
    decor: list[Placed]

    @property
    def doormat(self) -> Tile:
        return self.door.x + self.door.prop.width // 2, self.wall_height

    def furniture(self) -> list[Placed]:
        return [self.door, *self.decor, *(desk.furniture for desk in self.desks)]

    def floor(self) -> set[Tile]:
        """Every tile that a pet may stand on."""
        inside = Rect(1, self.wall_height, self.width - 2, self.height - self.wall_height)
        return set(inside.tiles()) - {tile for placed in self.furniture() for tile in placed.solid()}

    def resting_places(self) -> set[Tile]:
        return {*(desk.seat for desk in self.desks), *self.lounge.spots, *self.review.spots}
