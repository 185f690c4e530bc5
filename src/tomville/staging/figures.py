"""The pets. One that would cover a name or another pet steps aside, or is drawn smaller until it is past."""

from functools import cache, lru_cache
from typing import NamedTuple

from tomville.art.frames import Frame, Sprite
from tomville.art.painting import paint
from tomville.art.themes import Theme
from tomville.staging.look import Look
from tomville.staging.space import Space
from tomville.staging.stamps import BAR, Ink, Stamp
from tomville.world.activities import AT_WORK
from tomville.world.geometry import Rect
from tomville.world.plan import TALL_ENOUGH_TO_SINK
from tomville.world.scene import Figure, Scene
from tomville.world.world import World

# In cells, for a pet's smallest form: its last chance to be seen.
_LONGEST_HOP = (8, 4)
_SIDE_WALL = 1


class Drawn(NamedTuple):
    figure: Figure
    # With the row that it jumps into, so that its bubble stays put.
    area: Rect
    body: list[Stamp]
    # The form of the pet that found room.
    sprite: Sprite


def drawn_pets(world: World, scene: Scene, space: Space, look: Look) -> list[Drawn]:
    """Those at their own places have the first claim, so it is a passer-by that gives way."""

    def gives_way(figure: Figure) -> tuple[bool, bool]:
        return not figure.at_desk, (figure.x, figure.y) != world.pets[figure.name].place

    # Every pet has its place before any takes a row to jump into.
    drawn = [_drawn(world, figure, space, look) for figure in sorted(scene.figures, key=gives_way)]
    return [_jumping(pet, space) if pet.figure.pose == "jumping" else pet for pet in drawn if pet]


def _drawn(world: World, figure: Figure, space: Space, look: Look) -> Drawn | None:
    is_seated = (
        figure.at_desk and world.desks[figure.name].hides_legs and figure.pose in (*AT_WORK, "standing")
    )
    for sprite in look.sprites(figure.name, world.plan.pet):
        rows = sprite.height - (is_seated and sprite.height >= TALL_ENOUGH_TO_SINK)
        x, y = round(figure.x * 2) + 1 - sprite.width // 2, round(figure.y) + BAR + 1 - rows
        last = space.room.right - _SIDE_WALL - sprite.width
        wishes = (
            (max(_SIDE_WALL, min(x + across, last)), y + down)
            for across, down in _steps_aside(sprite.width, rows)
        )
        if area := space.claim(sprite.width, rows, wishes):
            frame = sprite.frame(figure.pose, figure.frame, left=figure.faces_left)
            body = stamped(frame, area, look.theme, look.colour(figure.name), look.colourless)
            return Drawn(figure, area, body, sprite)
    return None


def _jumping(pet: Drawn, space: Space) -> Drawn:
    x, y, columns, rows = pet.area
    if not space.claim(columns, 1, [(x, y - 1)]):
        return pet
    body = [stamp._replace(y=stamp.y - pet.figure.frame % 2) for stamp in pet.body]
    return Drawn(pet.figure, Rect(x, y - 1, columns, rows + 1), body, pet.sprite)


@lru_cache(maxsize=512)
def stamped(frame: Frame, area: Rect, theme: Theme, colour: str, colourless: bool) -> list[Stamp]:
    return [
        Stamp(area.x + run.x, area.y + run.y, run.text, Ink(run.colour, run.ground))
        for run in paint(frame, theme, colour, colourless)
        if run.y < area.height
    ]


@cache
def _steps_aside(columns: int, rows: int) -> list[tuple[int, int]]:
    """The nearest first, and up before down, so that it looks like a hop."""
    across, down = (min(columns, 8) // 2 + 1, min(rows, 4)) if rows > 1 else _LONGEST_HOP
    steps = [(x, y) for x in range(-across, across + 1) for y in range(-down, down + 1)]
    return sorted(steps, key=lambda step: (abs(step[0]) + abs(step[1]) * 1.5, step[1]))
