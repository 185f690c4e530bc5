"""Everything in the room that moves, drawn afresh for each frame."""

from tomville.tui.bubbles import bubbles, covered_by
from tomville.tui.canvas import Stamp
from tomville.tui.desks import furniture, mail
from tomville.tui.figures import drawn_pets, drawn_phones, flying_letters
from tomville.tui.look import Look, Target
from tomville.tui.room import on_screen
from tomville.world.geometry import Rect
from tomville.world.scene import scene
from tomville.world.world import World


def stage(world: World, room: Rect, names: list[Stamp], selected: str, look: Look) -> list[Stamp]:
    now = scene(world)
    pets = drawn_pets(world, now, look)
    phones = drawn_phones(now, look)
    letters = mail(world, now, look) + flying_letters(now, look) + [phone for phone, _ in phones]
    board = on_screen(world.plan.board)
    keep_clear = [*map(covered_by, names + letters), board._replace(height=board.height - 1)]
    stamps = furniture(world, now, look) + [stamp for pet in pets for stamp in pet.extras]
    stamps += [stamp for pet in pets for stamp in pet.body] + letters
    stamps += bubbles(pets, phones, keep_clear, room, selected, look)
    return [stamp for stamp in stamps if room.holds(stamp.x, stamp.y)]


def targets(world: World, look: Look) -> list[Target]:
    """Pets, front to back, with a margin for a fingertip; then their desks."""
    found = [
        Target(Rect(x - 2, y - 1, width + 4, height + 2), agent=pet.figure.name)
        for pet in reversed(drawn_pets(world, scene(world), look))
        for x, y, width, height in [pet.area]
    ]
    return found + [Target(on_screen(desk.furniture.area), agent=name) for name, desk in world.desks.items()]
