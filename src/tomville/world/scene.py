"""What the world looks like at this moment, as plain data for a front end to draw."""

import math
from typing import NamedTuple

from tomville.world.activities import AT_WORK, Pose, activity, pose_at_work
from tomville.world.geometry import Rect
from tomville.world.pet import Pet, Sign
from tomville.world.world import World

# Seconds between the frames of a pet that stays in one place, and of one that sleeps.
BEAT = 0.4
SLEEPING_BEAT = 2.0


class Figure(NamedTuple):
    name: str
    # The tile under its feet, or a point between two.
    x: float
    y: float
    pose: Pose
    # Counts up while the pose lasts; a front end loops over the frames that it has.
    frame: int
    faces_left: bool
    status: str
    at_desk: bool
    words: str
    sign: Sign
    # What it is working on, from the fullest wording to the shortest.
    thoughts: tuple[str, ...]
    card: str | None
    has_letter: bool
    helpers: int


class Phone(NamedTuple):
    x: float
    y: float
    words: str


class Parcel(NamedTuple):
    """A card on a conveyor belt."""

    x: float
    y: int
    label: str
    agent: str


class Stretch(NamedTuple):
    """A row of tiles of a belt."""

    area: Rect
    runs: bool


class Exhibits(NamedTuple):
    """What a team shape adds to the scene."""

    # The lines on each of the plan's displays.
    displays: tuple[tuple[str, ...], ...] = ()
    parcels: tuple[Parcel, ...] = ()
    belts: tuple[Stretch, ...] = ()


class Scene(NamedTuple):
    # Back to front.
    figures: list[Figure]
    flying_letters: list[tuple[float, float]]
    phones: list[Phone]
    # On their way to the doc shelf.
    pages: list[tuple[float, float]]
    # How many envelopes lie on each agent's desk that has any.
    mail: dict[str, int]
    door_open: bool
    exhibits: Exhibits
    # Counts up for the things that move by themselves, such as the fish. They rest while the team does.
    beat: int


def scene(world: World) -> Scene:
    now = world.now
    figures = sorted((_figure(world, pet) for pet in world.pets.values()), key=lambda figure: figure.y)
    flights = world.post.flights(now)
    flying = [flight.position(now) for flight, words in flights if not words]
    phones = [Phone(*flight.position(now), words) for flight, words in flights if words]
    piles = {name: world.post.on_desk(name, world.team[name].unread, now) for name in world.desks}
    passing = [
        *flying,
        *((each.x, each.y) for each in figures if not each.at_desk),
        *((x, y) for x, y, _ in phones),
    ]
    return Scene(
        figures,
        flying,
        phones,
        [page.position(now) for page in world.pages if now < page.end],
        {name: count for name, count in piles.items() if count},
        any(math.dist(point, world.plan.doormat) < 1.5 for point in passing),
        world.shape.exhibits(world),
        0 if world.still or world.all_asleep else int(now / BEAT),
    )


def seconds_unchanged(world: World) -> float:
    """How long the scene will stay as it is unless an event comes: 0 while something moves."""
    if _is_moving(world):
        return 0
    now, pets = world.now, world.pets.values()
    beat = SLEEPING_BEAT if world.all_asleep else BEAT
    return min([beat - now % beat, *(pet.next_decision - now for pet in pets)])


def seconds_to_next_turn(world: World) -> float:
    """As `seconds_unchanged`, for a front end that counts the beats itself. It may be `math.inf`."""
    if _is_moving(world):
        return 0
    turns = [world.post.next_to_open()[0], *(time for pet in world.pets.values() for time in pet.turns())]
    return min((time - world.now for time in turns if time > world.now), default=math.inf)


def _is_moving(world: World) -> bool:
    now, walks = world.now, [*(pet.walk for pet in world.pets.values()), *world.pages]
    return (
        bool(world.post.flights(now)) or any(now < walk.end for walk in walks) or world.shape.is_moving(world)
    )


def _figure(world: World, pet: Pet) -> Figure:
    now, member, desk = world.now, pet.member, world.desks[pet.member.name]
    walking = now < pet.walk.end
    at_desk = not walking and pet.tile == desk.seat
    pose: Pose = "standing"
    frame = int(now / BEAT)
    if walking:
        pose, frame = "walking", int(pet.walk.covered(now) * 0.6)
    elif pet.asleep:
        pose, frame = "sleeping", int(now / SLEEPING_BEAT)
    elif member.status == "blocked":
        pose = "jumping"
    elif member.status == "working" and at_desk:
        pose = pose_at_work(member.tool)
    else:
        # Out of step with the others, so that they do not all blink at once.
        frame += sum(pet.tile)
    errand = pet.errands[0] if pet.errands else None
    shows_its_card = member.status == "done" and pet.tile in world.plan.review.spots
    speech = pet.speech(now)
    return Figure(
        member.name,
        *pet.walk.position(now),
        pose,
        0 if world.still else frame,
        desk.faces_left if at_desk else pet.walk.heads_left(now),
        member.status if member.present else "leaving",
        at_desk,
        speech.words,
        speech.sign,
        _thoughts(world, member.task, activity(member.tool)) if pose in AT_WORK else (),
        errand.card if errand else member.task if shows_its_card else None,
        any(errand.letter for errand in pet.errands),
        member.helpers if member.present and not walking else 0,
    )


def _thoughts(world: World, task: str | None, doing: str) -> tuple[str, ...]:
    if not task:
        return (doing,) if doing else ()
    title = next((card.title for card in world.board.cards if card.id == task), "")
    wordings = [f"{task} {title} · {doing}"] if title and doing else []
    wordings += [f"{task} {title}"] if title else []
    wordings += [f"{task} · {doing}"] if doing else []
    return (*wordings, task)
