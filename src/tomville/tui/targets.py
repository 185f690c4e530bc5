"""What a tap on the screen means."""

from typing import NamedTuple

from tomville.staging.figures import Drawn
from tomville.staging.stamps import on_screen
from tomville.tui.keys import Key
from tomville.world.geometry import Rect
from tomville.world.world import World


class Target(NamedTuple):
    """A part of the screen that answers a tap: with a key's action, or by selecting an agent."""

    area: Rect
    action: str = ""
    agent: str = ""


def targets(world: World, pets: list[Drawn], keys: list[Key]) -> list[Target]:
    """Pets, with a margin for a fingertip; then their desks, the board and the shelf."""
    found = [
        Target(pet.area.grown(*margin), agent=pet.figure.name) for margin in ((0, 0), (2, 1)) for pet in pets
    ]
    desks = ((name, desk.furniture) for name, desk in world.desks.items())
    found += [Target(on_screen(furniture.area), agent=name) for name, furniture in desks if furniture]
    opened_by = {"B": world.plan.board, "D": world.plan.shelf.area}
    return found + [
        Target(on_screen(opened_by[key.shown]), key.action) for key in keys if key.shown in opened_by
    ]
