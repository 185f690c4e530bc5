"""The scene as a browser needs it: with routes for positions, and no frames, which it counts itself.

So it stays the same while a pet types or sleeps, and for most of a walk.
"""

from tomville.art.fine_props import SCREENS, TILE
from tomville.staging import bubbles
from tomville.staging.figures import Drawn
from tomville.staging.space import Space
from tomville.staging.stage import stage
from tomville.staging.stamps import BAR
from tomville.web.picture import pixels
from tomville.web.picture.costumes import FineLook
from tomville.web.picture.scenery import screen_sprite
from tomville.web.picture.sheets import Json
from tomville.world.activities import AT_WORK
from tomville.world.geometry import Rect
from tomville.world.pet import Walk
from tomville.world.scene import Scene, scene
from tomville.world.world import World


def moment(world: World, taken: Space, look: FineLook) -> Json:
    now = scene(world)
    now = now._replace(figures=[figure._replace(frame=0) for figure in now.figures])
    staged = stage(world, now, taken, "", look)
    travellers = _travellers(world)
    walks = {name: pet.walk for name, pet in world.pets.items()} | {key: walk for key, _, walk in travellers}

    def following(box: Json, whose: str) -> Json:
        """What goes with a pet or a phone is placed from that one's tile."""
        if whose not in walks:
            return box
        x, y = walks[whose].position(world.now)
        return box | {"x": box["x"] - round(x * 2) * pixels.CELL, "y": box["y"] - round(y) * TILE}

    stamps = (*staged.post, *staged.trappings, *staged.writing)
    labels = [pixels.label(stamp) for stamp in stamps if stamp.kind != "flourish"]
    # A terminal's cell is too coarse a step for a belt.
    for box, parcel in zip(
        (each for each in labels if each["kind"] == "parcel"), now.exhibits.parcels, strict=True
    ):
        box["x"] += round(parcel.x * TILE) - round(parcel.x * 2) * pixels.CELL
    pets = sorted(
        _unshrunk(world, now, staged.pets, look), key=lambda pet: (pet.area.bottom, pet.figure.name)
    )
    return {
        "routes": {whose: _route(walk, world.now) for whose, walk in walks.items()},
        "pets": [following(_pet(pet, look), pet.figure.name) for pet in pets],
        "helpers": [following(_pet(pet, look), pet.figure.name) for pet in staged.helpers],
        "travellers": [{"whose": whose, "sprite": sprite} for whose, sprite, _ in travellers],
        "labels": [following(each, each["whose"]) for each in labels],
        "screens": _screens(world, now),
        "belts": [{**pixels.of_tiles(area), "runs": runs} for area, runs in now.exhibits.belts],
        "door_open": now.door_open,
        "asleep": world.all_asleep,
    }


def _unshrunk(world: World, now: Scene, staged: list[Drawn], look: FineLook) -> list[Drawn]:
    """A terminal shrinks a walker that finds no room. In pixels it can pass behind or in front."""
    pets = {pet.figure.name: pet for pet in staged}
    for figure in now.figures:
        whole, pet = next(look.sprites(figure.name, world.plan.pet)), pets.get(figure.name)
        if figure.pose == "walking" and (pet is None or pet.sprite is not whole):
            x, y = round(figure.x * 2) + 1 - whole.width // 2, round(figure.y) + BAR + 1 - whole.height
            x = max(0, min(x, 2 * world.plan.width - whole.width))
            pets[figure.name] = Drawn(figure, Rect(x, y, whole.width, whole.height), [], whole)
    return list(pets.values())


def _travellers(world: World) -> list[tuple[str, str, Walk]]:
    """Each with a name of its own, and its sprite."""
    flights = world.post.flights(world.now)
    phones = [walk for walk, words in flights if words]
    post = [("envelope", walk) for walk, words in flights if not words]
    post += [("page", walk) for walk in world.pages if world.now < walk.end]
    return [
        *((bubbles.caller(at), "phone", walk) for at, walk in enumerate(phones)),
        *((f"{sprite} {at}", sprite, walk) for at, (sprite, walk) in enumerate(post)),
    ]


def _route(walk: Walk, now: float) -> Json:
    if now >= walk.end:
        return {"tiles": walk.tiles[-1:], "start": 0, "speed": 0}
    return {"tiles": walk.tiles, "start": round(walk.start, 3), "speed": walk.speed}


def _pet(pet: Drawn, look: FineLook) -> Json:
    figure, area = pet.figure, pet.area
    # The area of one that jumps has a row of air on top.
    rows = min(area.height, pet.sprite.height)
    return {
        **pixels.of_cells(area._replace(y=area.bottom - rows - BAR, height=rows)),
        "whose": figure.name,
        "form": look.form(figure.name, pet.sprite),
        "pose": figure.pose,
        "left": figure.faces_left,
        "hops": area.height > rows,
        "at_desk": figure.at_desk,
    }


def _screens(world: World, now: Scene) -> list[Json]:
    lit = []
    for figure in sorted(now.figures):
        shows = AT_WORK.get(figure.pose, "editing" if figure.status == "working" else figure.status)
        if shows in SCREENS and (area := world.desks[figure.name].part("screen")):
            lit.append({"sprite": screen_sprite(shows, area), **pixels.of_cells(area)})
    return lit
