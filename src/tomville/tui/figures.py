"""The pets, and what they carry."""

from typing import NamedTuple

from tomville.art.sprite_files import Run
from tomville.art.widths import width
from tomville.tui.arrangement import BAR
from tomville.tui.canvas import Ink, Stamp
from tomville.tui.look import Look
from tomville.world.geometry import Rect
from tomville.world.scene import Figure, Scene
from tomville.world.world import World

_SNORES = ("z", "z z", "z z Z")


class Drawn(NamedTuple):
    figure: Figure
    # Stays the same while the pet jumps, so that its bubble does not.
    area: Rect
    cramped: bool
    body: list[Stamp]
    extras: list[Stamp]


def drawn_pets(world: World, scene: Scene, look: Look) -> list[Drawn]:
    return [_drawn(figure, world.desks[figure.name].hides_body, look) for figure in scene.figures]


def flying_letters(scene: Scene, look: Look) -> list[Stamp]:
    return [Stamp(round(x * 2), round(y) + BAR, *look.envelope()) for x, y in scene.flying_letters]


def drawn_phones(scene: Scene, look: Look) -> list[tuple[Stamp, str]]:
    """Each with what it says. A dark phone would be lost on the floor, so it has a ground of its own."""
    text, ink = f" {look.sign('phone')} ", look.chip(look.theme["done"], bold=True)
    return [(Stamp(round(x * 2) - 1, round(y) + BAR, text, ink), words) for x, y, words in scene.phones]


def _drawn(figure: Figure, low_desk: bool, look: Look) -> Drawn:
    sprite, colour = look.sprite(figure.name), look.colour(figure.name)
    left, feet = round(figure.x * 2) + 1 - sprite.width // 2, round(figure.y) + BAR
    # Lying down, or behind a low desk, its last row is out of sight.
    sunk = sprite.height > 1 and (figure.pose == "sleeping" or (figure.at_desk and low_desk))
    area = Rect(left, feet + 1 - sprite.height + sunk, sprite.width, sprite.height - sunk)
    top = area.y - (figure.pose == "jumping" and figure.frame % 2)
    frame = sprite.frames[figure.frame % len(sprite.frames) if figure.pose in ("walking", "typing") else 0]
    stamps = [
        Stamp(left + run.x, top + run.y, run.text, _ink(run, colour, look))
        for run in frame
        if top + run.y <= feet
    ]
    ear = left + max((run.x + width(run.text) for run in frame if run.y == 0), default=sprite.width)
    return Drawn(figure, area, low_desk and figure.at_desk, stamps, _extras(figure, area, ear, look))


def _ink(run: Run, colour: str, look: Look) -> Ink:
    if run.text.isascii() and run.y == 0 and not run.colour:
        # Thin letters would be lost against the furniture, so the face is a block of the agent's colour.
        return look.chip(colour, bold=True)
    return Ink(run.colour or colour)


def _extras(figure: Figure, area: Rect, ear: int, look: Look) -> list[Stamp]:
    """`ear` is the first column to the right of its head."""
    colour, x, hand = look.colour(figure.name), area.right, area.bottom - 1
    if figure.pose == "sleeping":
        snore = _SNORES[(figure.frame + 1) % len(_SNORES)]
        if figure.at_desk:
            return [Stamp(ear - 2, area.y - 1, snore.replace(" ", ""), look.ink("text"))]
        blanket = Stamp(ear, hand, "▆▆▄", Ink(colour))
        return [blanket, Stamp(ear - 1, area.y - 1, snore, look.ink("text"))]
    stamps = []
    if figure.has_letter:
        stamps.append(Stamp(x, hand, *look.envelope()))
    elif figure.card:
        stamps.append(Stamp(x, hand, figure.card, look.chip(look.theme["paper"], bold=True)))
    if figure.status == "blocked" and figure.frame % 4 < 3:
        stamps.append(Stamp(ear, area.y, *look.alarm()))
    elif figure.status == "unknown":
        stamps.append(Stamp(ear, area.y, "?", look.chip(look.theme["unknown"], bold=True)))
    elif figure.status == "done" and figure.pose == "standing":
        stamps.append(Stamp(ear, area.y, "✓", look.ink("done", bold=True)))
    return stamps
