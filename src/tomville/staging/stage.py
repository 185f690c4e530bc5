"""The pets and all that goes with them, placed afresh for each frame so that nothing covers another."""

from typing import NamedTuple

from tomville.staging import bubbles, goods
from tomville.staging.figures import Drawn, drawn_pets
from tomville.staging.look import Look
from tomville.staging.space import Space, covered_by
from tomville.staging.stamps import BAR, Stamp, cells_on_screen, on_screen
from tomville.staging.trappings import helpers, trappings
from tomville.world.geometry import Rect
from tomville.world.scene import Scene
from tomville.world.world import World


class Stage(NamedTuple):
    # Back to front.
    post: list[Stamp]
    pets: list[Drawn]
    trappings: list[Stamp]
    helpers: list[Drawn]
    # Bubbles, name tags and displays.
    writing: list[Stamp]

    def stamps(self) -> list[Stamp]:
        return [
            *self.post,
            *(stamp for pet in self.pets for stamp in pet.body),
            *self.trappings,
            *(stamp for helper in self.helpers for stamp in helper.body),
            *self.writing,
        ]


def stage(world: World, now: Scene, names: Space, selected: str, look: Look) -> Stage:
    """`names` has the plates and signs, which nothing may cover."""
    plan, space = world.plan, names.copy()
    writing = goods.displays(plan, now, look)
    for stamp in writing:
        space.take(covered_by(stamp))
    pets = drawn_pets(world, now, space, look)
    calls, travelling = _travelling(now, space, look)
    post = goods.mail(world, now, look) + goods.parcels(plan, now, look)
    board = on_screen(plan.board)
    screens = filter(None, (cells_on_screen(desk.part("screen")) for desk in world.desks.values()))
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
    little_ones: list[Drawn] = []
    for pet in pets:
        if pet.figure.helpers:
            drawn, count = helpers(pet, space, look)
            little_ones += drawn
            writing += count
    return Stage(post, pets, carried + travelling, little_ones, writing)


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
            stamps.append(Stamp(place.x, place.y, text, ink, "flourish"))
        if words:
            calls.append((place or area, words))
    return calls, stamps
