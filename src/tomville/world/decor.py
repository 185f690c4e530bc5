"""What every room has whatever its shape: the back wall, and the things that fill its corners."""

from collections.abc import Iterable
from typing import NamedTuple

from tomville.art.props import Prop, props
from tomville.world.geometry import Rect, Tile
from tomville.world.plan import Placed

TALL_WALL = 9

_WIDEST_BOARD = 40
_NARROWEST_BOARD_WITH_TITLES = 28
_NARROWEST_BOARD = 17
_DOORWAY = 8
_WALL_FOR_A_HIGH_WINDOW = 7

_MAY_REPEAT = ("palm", "plant", "cactus", "lamp")
_ALONG_THE_WALL = ("cooler", "palm", "lamp", "printer", "plant", "servers", "cactus")
_ALONG_THE_BOTTOM = ("coffee", "aquarium", "lamp", "arcade", "palm", "plant")
_DOWN_THE_LEFT = ("palm", "servers", "lamp", "cactus", "printer", "plant")
_DOWN_THE_RIGHT = ("aquarium", "lamp", "arcade", "palm", "cooler", "plant")


class Wall(NamedTuple):
    door: Placed
    board: Rect
    decor: list[Placed]


def back_wall(width: int, height: int, *, with_shelf: bool) -> Wall:
    """The door on the left, then the board, with windows and pictures in the space that is left."""
    tall = height >= TALL_WALL
    leaf = props()["door-large" if tall and width >= 40 else "door-small"]
    door = Placed(leaf, 1, height - leaf.height)
    left, right = door.area.right + 1, width - 1
    decor = []
    if with_shelf:
        shelf = props()["shelf" if tall and width >= 52 else "shelf-small"]
        decor.append(Placed(shelf, left, height - shelf.height))
        left += shelf.width + 1
    top, rows = (1, height - 3) if tall else (0, height - 1)
    hung = _hangings(right - left, rows)
    if with_shelf and not hung and height >= _WALL_FOR_A_HIGH_WINDOW and decor[0].prop.name == "shelf-small":
        decor.append(Placed(props()["window-small"], door.area.right + 1, height - _WALL_FOR_A_HIGH_WINDOW))
    before, after = hung[1::2], hung[::2]
    board_width = min(_WIDEST_BOARD, right - left - sum(prop.width + 1 for prop in hung))
    gap = 1 + (right - left - board_width - sum(prop.width + 1 for prop in hung)) // (len(hung) + 2)
    left += gap - 1
    for prop in before[::-1]:
        decor.append(Placed(prop, left, top + (rows - prop.height + 1) // 2))
        left += prop.width + gap
    board = Rect(left, top, board_width, rows)
    left = board.right + gap
    for prop in after:
        decor.append(Placed(prop, left, top + (rows - prop.height + 1) // 2))
        left += prop.width + gap
    return Wall(door, board, decor)


def _hangings(width: int, rows: int) -> list[Prop]:
    """The most that leave the board wide enough. They go to its right and its left in turn."""
    choices = (
        (("window-wide", "window-wide", "picture", "picture", "window-wide", "window-wide"), _WIDEST_BOARD),
        (("window-wide", "window-wide", "picture"), _WIDEST_BOARD),
        (("window-wide", "window-wide"), _NARROWEST_BOARD_WITH_TITLES),
        (("window", "window"), _NARROWEST_BOARD_WITH_TITLES),
        (("window",), _NARROWEST_BOARD_WITH_TITLES),
        (("window-small",), _NARROWEST_BOARD_WITH_TITLES),
        (("window-small",), _NARROWEST_BOARD if width < _NARROWEST_BOARD_WITH_TITLES else width),
    )
    for names, board in choices:
        hung = [props()[name] for name in names]
        if (
            all(prop.height <= rows for prop in hung)
            and board + sum(prop.width + 1 for prop in hung) <= width
        ):
            return hung
    return []


def decorations(floor: Rect, taken: list[Rect]) -> list[Placed]:
    """Things along the walls, wherever a way round them stays free. The doc shelf has the first choice."""
    # The rows of the wall that are below the board.
    skirting = 2 if floor.y >= TALL_WALL else 1
    taken = [*taken, Rect(0, floor.y - skirting, _DOORWAY, skirting + 2)]
    within = Rect(floor.x, floor.y - skirting, floor.width, floor.height + skirting)
    placed: list[Placed] = []

    def place(name: str, corners: Iterable[Tile], apart: Tile = (1, 1)) -> None:
        """Each corner is the prop's lower left one."""
        prop = props()[name]
        if name not in _MAY_REPEAT and any(each.prop is prop for each in placed):
            return
        obstacle: Rect | None = None
        for x, bottom in corners:
            area = Rect(x, bottom - prop.height, prop.width, prop.height)
            needed = area.grown(*apart)
            # What was in the way a tile ago mostly still is.
            if obstacle and needed.overlaps(obstacle):
                continue
            obstacle = next(filter(needed.overlaps, taken), None)
            if not obstacle and within.contains(area):
                placed.append(Placed(prop, area.x, area.y))
                taken.append(area)
                return

    def at_the_wall(name: str) -> list[Tile]:
        bottom = floor.y + max(props()[name].height - skirting, 3)
        return [(x, bottom) for x in range(floor.right - 1, floor.x, -1)]

    def at_the_bottom() -> list[Tile]:
        return [(x, floor.bottom - up) for up in (1, 0) for x in range(floor.x, floor.right)]

    place("shelf", at_the_wall("shelf") + at_the_bottom())
    if not placed:
        # It will hang beside the door.
        taken.append(Rect(0, floor.y - skirting, _DOORWAY + props()["shelf"].width, skirting))
    for name in _ALONG_THE_BOTTOM:
        place(name, at_the_bottom())
    for name in _ALONG_THE_WALL:
        place(name, at_the_wall(name), apart=(1 if name == "cooler" else 2, 1))
    rows = range(floor.y, floor.bottom)
    for left, right in zip(_DOWN_THE_LEFT, _DOWN_THE_RIGHT, strict=True):
        place(left, ((floor.x, y) for y in rows), apart=(1, 2))
        place(right, ((floor.right - props()[right].width, y) for y in rows), apart=(1, 2))
    return placed
