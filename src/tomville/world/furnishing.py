"""The parts of a room that every team shape has: the back wall, the lounge and the rugs."""

from typing import NamedTuple

from tomville.art.props import props
from tomville.world.geometry import Rect, Tile
from tomville.world.plan import Placed, Zone

_WIDEST_BOARD = 44
_NARROWEST_BOARD_BESIDE_A_WINDOW = 32
_WIDEST_LOUNGE = 40


class Wall(NamedTuple):
    door: Placed
    board: Rect
    decor: list[Placed]


def back_wall(width: int, height: int) -> Wall:
    """The door on the left, then the board, with windows and pictures in the space that is left."""
    large = height >= 9 and width >= 40
    leaf = props()["door-large" if large else "door-small"]
    door = Placed(leaf, 2 if large else 1, height - leaf.height)
    left, right = door.area.right + (2 if large else 1), width - 1
    top = 1 if height >= 9 else 0
    window = props()["window"].width + 2
    has_window = large and right - left - window >= _NARROWEST_BOARD_BESIDE_A_WINDOW
    board_width = min(_WIDEST_BOARD, right - left - window * has_window)
    spare = right - left - board_width
    before = window if large and spare >= 2 * window else 0
    board = Rect(left + before, top, board_width, height - 1 - top * 2)
    if not large:
        return Wall(door, board, [])
    bottom = min(board.bottom, (board.y + board.bottom + props()["window"].height + 1) // 2)
    hung = in_a_row(["window"], left - 1, board.x - 1, bottom)
    hung += in_a_row(["window", "picture", "window", "window"], board.right, right, bottom)
    return Wall(door, board, hung)


def in_a_row(names: list[str], left: int, right: int, bottom: int) -> list[Placed]:
    """As many of the props as fit, evenly spread, with their feet on one line and a way between them."""
    chosen = []
    free = right - left - 1
    for prop in (props()[name] for name in names):
        if prop.width + 1 <= free:
            chosen.append(prop)
            free -= prop.width + 1
    gap = 1 + free // (len(chosen) + 1)
    left += free % (len(chosen) + 1) // 2
    placed = []
    for prop in chosen:
        placed.append(Placed(prop, left + gap, bottom - prop.height))
        left += gap + prop.width
    return placed


def rug(area: Rect, furniture: list[Placed]) -> Zone:
    """Its spots are the seats, then places on the rug far enough apart for a pet and its name."""
    spots: list[Tile] = [seat for placed in furniture for seat in placed.seats()]
    for y in range(area.bottom - (3 if area.height >= 6 else 2), area.y, -3):
        for x in range(area.x + 1 + (area.width >= 12), area.right - 2, 4 if area.width >= 12 else 3):
            if not any(placed.area.overlaps(Rect(x, y - 1, 3, 2)) for placed in furniture):
                spots.append((x, y))
    return Zone(area, spots)


def lounge(band: Rect) -> tuple[Zone, list[Placed]]:
    """A rug with a sofa, and beside it whatever comforts fit."""
    large = band.height >= 6 and band.width >= 24
    width = band.width if band.width < 24 else min(_WIDEST_LOUNGE, band.width * 5 // 8)
    area = Rect(band.x, band.y, width, band.height)
    sofa = props()["sofa-large" if large else "sofa-small"]
    fits = sofa.width + 2 <= area.width and sofa.height < area.height
    seating = [Placed(sofa, area.x + 1, area.y + large)] if fits else []
    if large and area.width >= sofa.width + 13:
        seating.append(Placed(props()["table"], area.x + sofa.width + 2, area.y + 2))
    wanted = ["coffee", "aquarium", "arcade", "cooler", "plant", "plant"] if large else ["plant", "arcade"]
    comforts = [name for name in wanted if props()[name].height <= band.height]
    bottom = band.bottom - max(0, band.height - 5) // 2
    return rug(area, seating), seating + in_a_row(comforts, area.right, band.right, bottom)
