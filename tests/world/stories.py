"""Small worlds, and the events that happen in them."""

from tomville.world.geometry import PetSize
from tomville.world.pet import Board, Member
from tomville.world.scene import scene
from tomville.world.shapes import shape_named
from tomville.world.world import World

SHAPES = ("lead", "pipeline", "pair", "fanout", "peers")
LARGE_PETS = (PetSize(8, 4),)


def member_of(shape, names, at, status):
    """As `tmv status` would describe the agent at this position."""
    member = Member(names[at], status=status)
    if shape == "pipeline":
        return member._replace(role="stage", stage=at + 1)
    if shape == "pair" and (at ^ 1) < len(names):
        return member._replace(role=("author", "reviewer")[at % 2], partner=names[at ^ 1])
    return member._replace(role="lead") if shape in ("lead", "fanout") and not at else member


def world_of(*, shape="lead", size=(52, 38), still=False, pet_sizes=LARGE_PETS, **statuses):
    team = [member_of(shape, list(statuses), at, status) for at, status in enumerate(statuses.values())]
    return World(shape_named(shape), size, team, sleep_after=60, still=still, pet_sizes=pet_sizes)


def pin(world, *cards, finished=0):
    world.update(list(world.team.values()), Board(cards, finished))


def change(world, name, **changes):
    team = world.team | {name: world.team.get(name, Member(name))._replace(**changes)}
    world.update(list(team.values()))


def send(world, sender, to, text="hello", id="m1", **more):
    if to in world.team:
        change(world, to, unread=world.team[to].unread + 1)
    world.hear({"type": "message.sent", "id": id, "from": sender, "to": to, "text": text, **more})


def deliver(world, to, id="m1"):
    change(world, to, unread=world.team[to].unread - 1)
    world.hear({"type": "message.state", "id": id, "to": to, "state": "delivered"})


def card_event(world, kind, column, agent, by, **more):
    world.hear({"type": f"task.{kind}", "task": "T1", "column": column, "agent": agent, "by": by, **more})


def give(world, giver, to, column):
    """The two events of a card that changes hands and column."""
    card_event(world, "given", column, to, giver, **{"id": "T1", "from": giver, "to": to})
    card_event(world, "moved", column, to, giver)


def figure(world, name):
    return next((figure for figure in scene(world).figures if figure.name == name), None)


def place(world, name):
    return figure(world, name).x, figure(world, name).y


def until_it_says(world, name, words):
    """Lets time pass until then, and gives the place where it is said."""
    for _ in range(300):
        if figure(world, name).words == words:
            return place(world, name)
        world.advance(0.1)
    raise AssertionError(f"{name} never said {words!r}")
