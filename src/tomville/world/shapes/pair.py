"""Pairs: an author and a reviewer at facing desks, with a sign between them that counts the rounds."""

from tomville.world.geometry import Rect
from tomville.world.kit import Kit, carpet_under
from tomville.world.pet import Card, Errand, Member
from tomville.world.plan import Placed, Work
from tomville.world.scene import Exhibits
from tomville.world.shapes.shape import Shape
from tomville.world.world import World


class Pair(Shape):
    party_size = 2

    def parties(self, team: list[Member]) -> list[tuple[str, ...]]:
        """Those who have no partner share the desks that are left."""
        names = {member.name for member in team}
        pairs = [
            (each.name, each.partner) for each in team if each.role == "author" and each.partner in names
        ]
        single = [each.name for each in team if not any(each.name in pair for pair in pairs)]
        return [*pairs, *zip(single[::2], [*single[1::2], ""], strict=False)]

    def arrange(self, kit: Kit, area: Rect, parties: int) -> Work | None:
        desk, sign = kit.desk(), kit.prop("score")
        size = 2 * desk.width + sign.width, kit.rows_for(desk, captioned=True)
        cells = kit.grid(area, size, parties)[:parties]
        desks, signs = [], []
        for x, y, _, _ in cells:
            desks.append(kit.set_down(desk.mirrored(), (x, y), captioned=True))
            signs.append(Placed(sign, x + desk.width, y + kit.headroom(desk)))
            desks.append(kit.set_down(desk, (signs[-1].area.right, y), captioned=True))
        return Work(desks, cells, tuple(signs), carpet_under(cells, area)) if cells else None

    def caption(self, member: Member) -> str:
        return member.role if member.partner and member.name != member.role else ""

    def exhibits(self, world: World) -> Exhibits:
        sitters = {desk.seat: name for name, desk in world.desks.items()}
        seated = [sitters.get(desk.seat, "") for desk in world.plan.desks]
        pairs = zip(seated[::2], seated[1::2], world.plan.work.displays(), strict=True)
        return Exhibits(
            tuple(_score(_card_of(world, author, reviewer), sign) for author, reviewer, sign in pairs)
        )

    def hand_over(self, world: World, card: str, giver: str, to: str, column: str) -> None:
        if column == "review":
            world.send_on(giver, Errand(to, _asking(world, card), card=card))
        elif giver in world.team and world.team[giver].role == "reviewer":
            world.send_on(giver, Errand(to, f"{card} needs another go", card=card))
        else:
            super().hand_over(world, card, giver, to, column)

    def hand_in(self, world: World, card: str, author: str) -> None:
        if author in world.team:
            self.hand_over(world, card, author, world.team[author].partner or author, "review")

    def finish(self, world: World, card: str, by: str | None) -> None:
        world.say(by, f"{card} approved ✓")


def _card_of(world: World, *pair: str) -> Card | None:
    """What is in review comes before what is being written."""
    held = [card for card in world.board.cards if card.agent in pair and card.column != "todo"]
    return max(held, key=lambda card: (card.column == "review", card.rounds), default=None)


def _score(card: Card | None, sign: Rect) -> tuple[str, ...]:
    if not card:
        return ("", "round", "-") if sign.height > 2 else ("-",)
    if sign.height > 2:
        return card.id, "round", str(card.rounds)
    return (card.id, f"R{card.rounds}" if card.rounds < 10 or sign.width > 2 else "9+")[-sign.height :]


def _asking(world: World, card_id: str) -> str:
    rounds = next((card.rounds for card in world.board.cards if card.id == card_id), 0)
    return f"please review {card_id}" + f", round {rounds}" * (rounds > 1)


SHAPE = Pair
