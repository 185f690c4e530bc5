"""Peers: everybody at a round table, with a laptop. A large group has several tables."""

import math
from functools import lru_cache
from typing import NamedTuple

from tomville.art.props import Prop, props
from tomville.world.geometry import Rect
from tomville.world.kit import Kit, carpet_under
from tomville.world.plan import Desk, Placed, Work
from tomville.world.shapes.shape import Shape

_MOST_TABLES = 8
_NAME_TILES = 5


class _Setting(NamedTuple):
    """Tiles and rows, the latter counted from the table's far edge."""

    laptop: str
    # The width of one place, and of the table's rounded ends beyond the places.
    place: int
    cap: int
    rows: int
    far_laptop: int
    far_plate: int
    near_laptop: int
    # Where the heads on the near side begin.
    near: int
    # How far a pet sits to the right of its laptop, where there are no rows for it to sit behind.
    aside: int = 0


_SETTINGS = {
    "large": _Setting("laptop-large", 7, 6, 8, 0, 2, 5, 7),
    "medium": _Setting("laptop-small", 5, 3, 5, 0, 1, 3, 4),
    "small": _Setting("laptop-small", 4, 0, 3, -1, 0, 2, 1, aside=1),
}


class Peers(Shape):
    def arrange(self, kit: Kit, area: Rect, parties: int) -> Work | None:
        setting = _SETTINGS[kit.size]
        setting = setting._replace(place=max(setting.place, 2 * kit.pet.reach + 2))
        height = kit.seated_rows + setting.near + kit.pet.rows + 1
        for tables in range(1, min(parties, _MOST_TABLES) + 1):
            diners = math.ceil(parties / tables)
            for ends in (2, 0) if diners > 2 and setting.cap else (0,):
                columns = math.ceil((diners - ends) / 2)
                beside = max(2 * kit.pet.reach + 1, _NAME_TILES) if ends else 1
                width = columns * setting.place + 2 * (setting.cap + beside)
                if cells := kit.grid(area, (width - 2 * (not setting.cap), height), tables)[:tables]:
                    laid = [_lay(kit, setting, cell, columns, diners, ends) for cell in cells]
                    desks = [desk for places, _ in laid for desk in places]
                    furniture = tuple(placed for _, things in laid for placed in things)
                    return Work(desks, cells, furniture, carpet_under(cells, area))
        return None


def _lay(
    kit: Kit, setting: _Setting, cell: Rect, columns: int, diners: int, ends: int
) -> tuple[list[Desk], list[Placed]]:
    """One table's places, clockwise from its far side, and the table with its stools."""
    laptop, pet, unit = props()[setting.laptop], kit.pet, setting.place
    top = _table(columns * unit + 2 * setting.cap, setting.rows, unit * (columns - 1))
    table = Placed(top, cell.x + (cell.width - top.width) // 2, cell.y + kit.seated_rows)

    def place(
        x: int, seat_y: int, laptop_at: tuple[int, int], plate_y: int, wide: int = 2 * unit - 1
    ) -> Desk:
        plate = Rect(2 * (x - setting.aside) + 1 - wide // 2, table.y + plate_y, wide, 1)
        faces_left = x > table.x + top.width // 2 or bool(setting.aside)
        furniture = Placed(laptop, laptop_at[0], table.y + laptop_at[1])
        return Desk((x, table.y + seat_y), furniture, plate, None, faces_left, hides_legs=seat_y < 0)

    def side(count: int, seat_y: int, laptop_y: int, plate_y: int) -> list[Desk]:
        first = table.x + (top.width - count * unit) // 2 + unit // 2
        return [
            place(x + setting.aside, seat_y, (x - laptop.width // 2, laptop_y), plate_y)
            for x in range(first, first + count * unit, unit)
        ]

    near_y, middle = setting.near + pet.rows - 1, (setting.rows - 1) // 2
    far = side(columns, -1, setting.far_laptop, setting.far_plate)
    near = side(diners - ends - columns, near_y, setting.near_laptop, near_y + 1)
    left, right = [], []
    if ends:
        out, feet = max(pet.reach, 2) + 1, middle + pet.rows // 2
        wide, end = max(2 * _NAME_TILES - 1, 4 * pet.reach + 1), table.area.right - 1
        left.append(place(table.x - out, feet, (table.x + 1, middle), feet + 1, wide))
        right.append(place(end + out, feet, (end - laptop.width, middle), feet + 1, wide))
    stool = props()["stool"]
    stools = [
        Placed(stool, x - stool.width // 2, y - 1)
        for (x, y), *_ in (*left, *right, *near)
        if kit.size == "large"
    ]
    return [*far, *right, *near[::-1], *left], [*stools, table]


@lru_cache(maxsize=16)
def _table(width: int, rows: int, straight: int) -> Prop:
    """An oval whose long sides are straight for so many tiles."""
    curve, depth = width - straight, rows * 2 - 2

    def is_top(x: int, y: int, inset: float = 0) -> bool:
        across = max(0, abs(x + 0.5 - width) - straight) / (curve - inset * 2)
        return math.hypot(across, (y + 0.5 - depth / 2) / (depth / 2 + 0.4 - inset)) <= 1

    def pixel(x: int, y: int) -> str | None:
        if y < depth and is_top(x, y):
            return "wood_light" if rows < 5 or is_top(x, y, 1) else "wood_shine"
        return next(
            (name for up, name in ((1, "wood"), (2, "shadow")) if 0 <= y - up < depth and is_top(x, y - up)),
            None,
        )

    pixels = tuple(tuple(pixel(x, y) for x in range(width * 2)) for y in range(rows * 2))
    insets = [min(x for x in range(width) if row[x]) for row in pixels[::2]]
    lines = [" " * inset + "(" + " " * (2 * (width - inset) - 2) + ")" for inset in insets]
    for at, ends in ((0, ".."), (-1, "''")):
        lines[at] = " " * insets[at] + ends[0] + "-" * (2 * (width - insets[at]) - 2) + ends[1]
    solid = tuple(
        ((inset + 1) // 2, y, width - (inset + 1) // 2 * 2, 1) for y, inset in enumerate(insets[:-1])
    )
    return Prop("round-table", width, rows, pixels, tuple(lines), solid, (), {})


SHAPE = Peers
