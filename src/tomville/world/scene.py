"""What the world looks like at this moment, as plain data for a front end to draw."""

import math
from typing import Literal, NamedTuple

from tomville.world.pet import Pet, Sign
from tomville.world.world import World

# Seconds between the frames of a pet that stays in one place, and of one that sleeps.
BEAT = 0.4
SLEEPING_BEAT = 2.0

Pose = Literal["standing", "walking", "typing", "jumping", "sleeping"]


class Figure(NamedTuple):
    name: str
    # The tile under its feet, or a point between two.
    x: float
    y: float
    pose: Pose
    # Counts up while the pose lasts; a front end loops over the frames that it has.
    frame: int
    status: str
    at_desk: bool
    words: str
    sign: Sign
    # What it is working on.
    thought: str
    card: str | None
    has_letter: bool


class Phone(NamedTuple):
    x: float
    y: float
    words: str


class Scene(NamedTuple):
    # Back to front.
    figures: list[Figure]
    flying_letters: list[tuple[float, float]]
    phones: list[Phone]
    # How many envelopes lie on each agent's desk that has any.
    mail: dict[str, int]
    door_open: bool


def scene(world: World) -> Scene:
    now = world.now
    figures = sorted((_figure(world, pet) for pet in world.pets.values()), key=lambda figure: figure.y)
    flights = world.post.flights(now)
    flying = [flight.position(now) for flight, words in flights if not words]
    phones = [Phone(*flight.position(now), words) for flight, words in flights if words]
    piles = {name: world.post.on_desk(name, world.team[name].unread, now) for name in world.desks}
    passing = [*flying, *((each.x, each.y) for each in figures), *((x, y) for x, y, _ in phones)]
    door_open = any(math.dist(point, world.plan.doormat) < 1.5 for point in passing)
    return Scene(figures, flying, phones, {name: count for name, count in piles.items() if count}, door_open)


def seconds_unchanged(world: World) -> float:
    """How long the scene will stay as it is unless an event comes: 0 while something moves."""
    now, pets = world.now, world.pets.values()
    if world.post.flights(now) or any(now < pet.walk.end for pet in pets):
        return 0
    beat = SLEEPING_BEAT if world.all_asleep else BEAT
    return min([beat - now % beat, *(pet.next_decision - now for pet in pets)])


def _figure(world: World, pet: Pet) -> Figure:
    now, member = world.now, pet.member
    walking = now < pet.walk.end
    at_desk = not walking and pet.tile == world.desks[member.name].seat
    pose: Pose = "standing"
    frame = int(now / BEAT)
    if walking:
        pose, frame = "walking", int(pet.walk.covered(now) * 0.75)
    elif pet.asleep:
        pose, frame = "sleeping", int(now / SLEEPING_BEAT)
    elif member.status == "blocked":
        pose = "jumping"
    elif member.status == "working" and at_desk:
        pose = "typing"
    if world.still or pose == "standing":
        frame = 0
    errand = pet.errands[0] if pet.errands else None
    shows_its_card = member.status == "done" and pet.tile in world.plan.review.spots
    speech = pet.speech(now)
    return Figure(
        member.name,
        *pet.walk.position(now),
        pose,
        frame,
        member.status if member.present else "leaving",
        at_desk,
        speech.words,
        speech.sign,
        " · ".join(filter(None, (member.task, member.tool))) if pose == "typing" else "",
        errand.card if errand else member.task if shows_its_card else None,
        any(errand.letter for errand in pet.errands),
    )
