"""Lays the room out with the largest pets and furniture that leave everybody a place."""

from collections.abc import Iterator
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from tomville.world.decor import back_wall, decorations
from tomville.world.geometry import SMALL_PET, PetSize, Rect
from tomville.world.kit import Kit
from tomville.world.plan import MOST_DESKS, Desk, Plan, Work
from tomville.world.zones import along_the_bottom

if TYPE_CHECKING:
    from tomville.world.shapes.shape import Shape

_LOWEST_WALL = {"large": 9, "medium": 7, "small": 5}
_HIGHEST_WALL = 14
_LARGEST_AT_A_MEDIUM_DESK = PetSize(8, 4)
_ROWS_FOR_A_LARGE_SOFA = 7
_ROWS_FOR_A_SMALL_SOFA = 4
_ROOMY_HEIGHT = 44


class Needs(NamedTuple):
    size: tuple[int, int]
    parties: int
    # Agents that have no part in the shape, and wait in the lounge.
    lodgers: int
    pet_sizes: tuple[PetSize, ...]


def lay_out(shape: "Shape", needs: Needs) -> Plan:
    parties = max(1, min(needs.parties, ceil(MOST_DESKS / shape.party_size)))
    kits = list(_kits(needs))
    for kit in kits:
        plan = _attempt(shape, kit, needs, parties)
        if plan and len(plan.perches) >= needs.lodgers:
            return plan
    fewer = (_attempt(shape, kit, needs, count) for count in range(parties, 0, -1) for kit in kits[-2:])
    return next(filter(None, fewer))


def _kits(needs: Needs) -> Iterator[Kit]:
    """The roomiest first."""
    more = 2 * (needs.size[1] >= _ROOMY_HEIGHT)
    for pet in dict.fromkeys((*needs.pet_sizes, SMALL_PET)):
        cosy = max(_ROWS_FOR_A_LARGE_SOFA, pet.rows + 3)
        for rows in dict.fromkeys((cosy + more, cosy, 0, _ROWS_FOR_A_LARGE_SOFA)):
            yield Kit("large", pet, rows)
        if _LARGEST_AT_A_MEDIUM_DESK.takes(pet):
            yield from (Kit("medium", pet, rows) for rows in (cosy, pet.rows + 2, 0))
    yield from (Kit("small", SMALL_PET, rows) for rows in (_ROWS_FOR_A_SMALL_SOFA, 0))


def _attempt(shape: "Shape", kit: Kit, needs: Needs, parties: int) -> Plan | None:
    """Rows that are left over go to the wall, and so to the board."""
    width, height = needs.size
    lowest = _LOWEST_WALL[kit.size]
    for wall_height in range(max(lowest, min(_HIGHEST_WALL, height * 3 // 10)), lowest - 1, -1):
        area = Rect(1, wall_height, width - 2, height - wall_height - kit.lounge_rows)
        work = shape.arrange(kit, area, parties)
        if work and (kit.lounge_rows or work.lounge):
            return _furnished(work, kit, area, needs)
    return None


def _furnished(work: Work, kit: Kit, area: Rect, needs: Needs) -> Plan:
    width, height = needs.size
    band = area._replace(y=area.bottom, height=kit.lounge_rows)
    lounge, review = along_the_bottom(band, kit.pet, work)
    perches = [Desk(spot) for spot in lounge.spots[: needs.lodgers]]
    lounge = lounge._replace(spots=lounge.spots[len(perches) :])
    taken = [*work.areas, *(rug.area for rug in (*work.carpets, lounge.rug, review.rug))]
    decor = decorations(Rect(1, area.y, width - 2, height - area.y), taken)
    wall = back_wall(width, area.y, with_shelf=all(each.prop.name != "shelf" for each in decor))
    return Plan(
        width,
        height,
        area.y,
        kit.pet,
        wall.board,
        wall.door,
        work,
        perches,
        lounge,
        review,
        wall.decor + decor,
    )
