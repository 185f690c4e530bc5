"""Small worlds, and the events that happen in them."""

from tomville.world.pet import Member
from tomville.world.scene import scene
from tomville.world.shapes import shape_named
from tomville.world.world import World


def world_of(*, size=(52, 38), still=False, **statuses):
    """The first agent is the lead."""
    team = [Member(name, is_lead=not at, status=status) for at, (name, status) in enumerate(statuses.items())]
    return World(shape_named("lead"), size, team, sleep_after=60, still=still)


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
