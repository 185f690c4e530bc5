"""Everything in the room that moves, drawn afresh for each frame."""

from typing import NamedTuple

from tomville.tui import bubbles, machinery
from tomville.tui.arrangement import BAR
from tomville.tui.canvas import Stamp
from tomville.tui.desks import mail, workstations
from tomville.tui.figures import Drawn, drawn_pets
from tomville.tui.keys import Key
from tomville.tui.look import Look, Target
from tomville.tui.room import on_screen, shown
from tomville.tui.space import Space, covered_by
from tomville.tui.trappings import helpers, trappings
from tomville.world.geometry import Rect
from tomville.world.scene import Scene, scene
from tomville.world.world import World


class Stage(NamedTuple):
    # Back to front.
    things: list[Stamp]
    pets: list[Drawn]
    trappings: list[Stamp]
    # Bubbles, name tags and displays.
    writing: list[Stamp]

    def stamps(self) -> list[Stamp]:
        return [
            *self.things,
            *(stamp for pet in self.pets for stamp in pet.body),
            *self.trappings,
            *self.writing,
        ]


def stage(world: World, names: Space, selected: str, look: Look) -> Stage:
    """`names` has the plates and signs, which nothing may cover."""
    now, plan, space = scene(world), world.plan, names.copy()
    writing = machinery.displays(plan, now, look)
    for stamp in writing:
        space.take(covered_by(stamp))
    pets = drawn_pets(world, now, space, look)
    calls, travelling = _travelling(now, space, look)
    post = mail(world, now, look) + machinery.parcels(plan, now, look)
    board = on_screen(plan.board)
    screens = filter(None, (shown(desk.part("screen")) for desk in world.desks.values()))
    for area in (*map(covered_by, post), *screens, board._replace(height=board.height - 1)):
        space.take(area)
    for pet in pets:
        has_a_plate = pet.figure.at_desk and world.desks[pet.figure.name].plate
        if not (has_a_plate or pet.figure.pose == "walking"):
            writing += bubbles.name_tag(pet, space, look)
    carried = [stamp for pet in pets for stamp in trappings(pet, space, look)]
    writing += bubbles.speeches(pets, calls, space, look)
    for pet in sorted(pets, key=lambda pet: pet.figure.name != selected):
        if pet.figure.name == selected:
            writing += bubbles.pointer(pet, space, look)
        elif pet.figure.thoughts and not pet.figure.words:
            writing += bubbles.thought(pet, world.desks[pet.figure.name], space, look)
    carried += [stamp for pet in pets for stamp in helpers(pet, space, look)]
    things = machinery.machinery(plan, now, look) + workstations(world, now, look) + post
    return Stage(things, pets, carried + travelling, writing)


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


def _travelling(now: Scene, space: Space, look: Look) -> tuple[list[tuple[Rect, str]], list[Stamp]]:
    """The phones' places with their words, and all that is on its way. It slips behind pets and names."""
    calls, stamps = [], []
    # A dark phone would be lost on the floor, so it has a ground of its own.
    phone = f" {look.sign('phone')} ", look.chip(look.theme["done"], bold=True)
    movers = [(x - 0.5, y, *phone, words) for x, y, words in now.phones]
    movers += [(x, y, *look.envelope(), "") for x, y in now.flying_letters]
    movers += [(x, y, *look.page(), "") for x, y in now.pages]
    for x, y, text, ink, words in movers:
        area = covered_by(Stamp(round(x * 2), round(y) + BAR, text, ink))
        if place := space.claim(area.width, 1, [(area.x, area.y + down) for down in (0, -1, 1)]):
            stamps.append(Stamp(place.x, place.y, text, ink))
        if words:
            calls.append((place or area, words))
    return calls, stamps
