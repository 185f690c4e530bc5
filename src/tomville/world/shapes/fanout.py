"""Fan-out: a lead whose workers each have a branch, drawn on the floor from the desk to the merge zone."""

from tomville.world import zones
from tomville.world.geometry import Rect, Tile
from tomville.world.kit import Kit
from tomville.world.pet import Errand, Member
from tomville.world.plan import Work, Zone
from tomville.world.scene import Exhibits
from tomville.world.shapes.lead import Lead
from tomville.world.world import World


class Fanout(Lead):
    captioned = True

    def arrange(self, kit: Kit, area: Rect, parties: int) -> Work | None:
        work = super().arrange(kit, area, parties)
        if not (work and work.review):
            return None
        zone, cells = work.review.rug.area, work.areas[1:]
        free = [x for x in range(area.x, area.right) if not any(cell.x <= x < cell.right for cell in cells)]
        under = [x for x in free if zone.x < x < zone.right - 1]
        trunk = min(under or free, key=lambda x: abs(2 * x - zone.x - zone.right))
        tracks = (_track(cell, min(2, kit.aisle), (trunk, zone.bottom - 1)) for cell in cells)
        return work._replace(tracks=((), *tracks))

    def review(self, area: Rect, kit: Kit) -> Zone:
        return zones.review(area, kit.pet, "MERGE", "merger")

    def caption(self, member: Member) -> str:
        return member.branch

    def exhibits(self, world: World) -> Exhibits:
        return Exhibits(displays=((f"{world.board.finished} merged",),))

    def hand_in(self, world: World, card: str, author: str) -> None:
        world.say(author, f"{card} ready to merge")

    def finish(self, world: World, card: str, by: str | None) -> None:
        spot = next(reversed(world.plan.review.spots), None)
        world.send_on(by, Errand(None if spot else by, f"{card} merged ✓", spot=spot))


def _track(cell: Rect, above: int, end: Tile) -> tuple[Tile, ...]:
    """Up from the monitor, along the aisle to the trunk, and up that."""
    x, lane = cell.x + 1, cell.y - above
    step = 1 if end[0] > x else -1
    return (
        *((x, y) for y in range(cell.y, lane, -1)),
        *((at, lane) for at in range(x, end[0], step)),
        *((end[0], y) for y in range(lane, end[1] - 1, -1)),
    )


SHAPE = Fanout
