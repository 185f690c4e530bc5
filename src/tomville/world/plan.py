"""A floor plan: where everything stands. It is laid out once, and never changes."""

from typing import NamedTuple

from tomville.art.props import Prop
from tomville.world.geometry import PetSize, Rect, Tile, tiles_under

MOST_DESKS = 24
SMALLEST_ROOM = (22, 15)
# A pet this tall has its legs hidden by the desk that it sits at.
TALL_ENOUGH_TO_SINK = 3
_ROOMY_PLATE = 8


class Placed(NamedTuple):
    prop: Prop
    x: int
    y: int

    @property
    def area(self) -> Rect:
        return Rect(self.x, self.y, self.prop.width, self.prop.height)

    def part(self, name: str) -> Rect | None:
        """In cells."""
        if name not in self.prop.parts:
            return None
        x, y, width, height = self.prop.parts[name]
        return Rect(self.x * 2 + x, self.y + y, width, height)

    def solid(self) -> list[Tile]:
        return [(self.x + x, self.y + y) for box in self.prop.solid for x, y in Rect(*box).tiles()]

    def seats(self) -> list[Tile]:
        return [(self.x + x, self.y + y) for x, y in self.prop.seats]


class Desk(NamedTuple):
    """An agent's own place. In the lounge it is no more than a seat."""

    seat: Tile
    furniture: Placed | None = None
    # For its name and a line under that, in cells.
    plate: Rect | None = None
    caption: Rect | None = None
    faces_left: bool = False
    hides_legs: bool = False

    @property
    def is_cramped(self) -> bool:
        """With no room round it for more than a name and a card's id."""
        return self.plate is not None and self.plate.width < _ROOMY_PLATE

    def part(self, name: str) -> Rect | None:
        return self.furniture.part(name) if self.furniture else None


class Rug(NamedTuple):
    # Its colours in a theme begin with this.
    name: str
    area: Rect
    sign: str = ""

    @property
    def sign_area(self) -> Rect:
        """In cells."""
        return Rect(self.area.right * 2 - len(self.sign) - 3, self.area.y, len(self.sign) + 2, 1)


class Zone(NamedTuple):
    rug: Rug
    # Where a pet may stay, best first.
    spots: list[Tile]
    furniture: list[Placed]


class Work(NamedTuple):
    """The part of the room that a team shape arranges."""

    # In the order that they are given out.
    desks: list[Desk]
    # What it takes up, which is kept free of decoration.
    areas: list[Rect]
    furniture: tuple[Placed, ...] = ()
    carpets: tuple[Rug, ...] = ()
    belts: tuple[Placed, ...] = ()
    # For each desk, a line on the floor that starts there.
    tracks: tuple[tuple[Tile, ...], ...] = ()
    # Those that it leaves out go along the bottom of the room.
    review: Zone | None = None
    lounge: Zone | None = None

    def displays(self) -> list[Rect]:
        """Where the shape shows its figures, in cells."""
        stands = [*self.furniture, *(self.review.furniture if self.review else ())]
        return list(filter(None, (each.part("display") for each in stands)))


class Plan(NamedTuple):
    width: int
    height: int
    wall_height: int
    # The largest pet that it has room for.
    pet: PetSize
    board: Rect
    door: Placed
    work: Work
    # Seats in the lounge, for agents that have no part in the shape.
    perches: list[Desk]
    lounge: Zone
    review: Zone
    decor: list[Placed]

    @property
    def desks(self) -> list[Desk]:
        return self.work.desks[:MOST_DESKS]

    @property
    def belts(self) -> tuple[Placed, ...]:
        return self.work.belts

    @property
    def doormat(self) -> Tile:
        return self.door.x + self.door.prop.width // 2, self.wall_height

    @property
    def shelf(self) -> Placed:
        return next(each for each in self.decor if each.prop.name.startswith("shelf"))

    def rugs(self) -> list[Rug]:
        return [*self.work.carpets, self.lounge.rug, self.review.rug]

    def furniture(self) -> list[Placed]:
        """Back to front."""
        desks = [desk.furniture for desk in self.work.desks if desk.furniture]
        zones = [*self.lounge.furniture, *self.review.furniture]
        return [self.door, *self.decor, *zones, *self.belts, *self.work.furniture, *desks]

    def floor(self) -> set[Tile]:
        """Every tile that a pet may stand on."""
        inside = Rect(1, self.wall_height, self.width - 2, self.height - self.wall_height)
        return set(inside.tiles()) - {tile for placed in self.furniture() for tile in placed.solid()}

    def keep_clear(self) -> list[Rect]:
        """Where there is a name or a figure to read, or a pet at its desk."""
        written = [area for desk in self.desks for area in (desk.plate, desk.caption) if area]
        seated = [self.pet.at(desk.seat) for desk in (*self.desks, *self.perches)]
        return [*seated, *map(tiles_under, written + self.work.displays())]
