"""Lead and workers: the boss's desk under the board, the review zone beside it, and the workers' in rows."""

from tomville.world import zones
from tomville.world.geometry import Rect
from tomville.world.kit import Kit, carpet_under
from tomville.world.pet import Member
from tomville.world.plan import Work, Zone
from tomville.world.shapes.shape import Shape
from tomville.world.world import World

_WIDEST_REVIEW = 22
_NARROWEST_ZONE = 6


class Lead(Shape):
    captioned = False

    def parties(self, team: list[Member]) -> list[tuple[str, ...]]:
        lead = next((member.name for member in team if member.role == "lead"), "")
        return [(lead,), *((member.name,) for member in team if member.name != lead)]

    def arrange(self, kit: Kit, area: Rect, parties: int) -> Work | None:
        boss, desk = kit.desk("boss"), kit.desk()
        top = area.y + min(kit.aisle, 1) + (area.height >= 32)
        rows = max(kit.rows_for(boss, captioned=self.captioned), kit.pet.rows + 2)
        front = Rect(area.x + (area.width - boss.width) // 2, top, boss.width, rows)
        below = front.bottom + max(0, kit.aisle - 1)
        rest = area._replace(y=below, height=area.bottom - below)
        size = desk.width, kit.rows_for(desk, captioned=self.captioned)
        cells = kit.grid(rest, size, max(1, parties - 1), spares=True)
        beside = front.x - area.x - 1
        if not cells or beside < max(_NARROWEST_ZONE if kit.size != "small" else 5, 2 * kit.pet.reach + 1):
            return None
        margin = int(beside > 12)
        width = min(_WIDEST_REVIEW, beside - margin)
        right = front._replace(x=front.right + 1, width=area.right - front.right - 1 - margin)
        desks = [kit.set_down(boss, (front.x, top), captioned=self.captioned)]
        desks += [kit.set_down(desk, (cell.x, cell.y), captioned=self.captioned) for cell in cells]
        return Work(
            desks,
            [front.grown(kit.pet.reach, 0), *cells],
            carpets=carpet_under(cells, rest),
            review=self.review(front._replace(x=front.x - 1 - width, width=width), kit),
            lounge=None if kit.lounge_rows else zones.lounge(right, kit.pet),
        )

    def review(self, area: Rect, kit: Kit) -> Zone:
        return zones.review(area, kit.pet)

    def finish(self, world: World, card: str, by: str | None) -> None:
        world.say(by, f"{card} merged ✓")


SHAPE = Lead
