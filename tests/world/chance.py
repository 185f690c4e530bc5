"""Rooms, teams and stories by chance, for the property tests."""

from hypothesis import settings
from hypothesis import strategies as st

from tests.world.stories import LARGE_PETS, SHAPES, card_event, change, pin, send, world_of
from tomville.world.geometry import SMALL_PET, PetSize
from tomville.world.pet import Card

seeded = settings(derandomize=True, deadline=None, max_examples=40)
sizes = st.tuples(st.integers(22, 100), st.integers(15, 60))
pet_sizes = st.sampled_from(
    [SMALL_PET, *LARGE_PETS * 3, PetSize(8, 3), PetSize(6, 3), PetSize(16, 8), PetSize(32, 32)]
)
rooms = st.fixed_dictionaries(
    {"shape": st.sampled_from(SHAPES), "size": sizes, "pet_sizes": st.tuples(pet_sizes)}
)
statuses = st.sampled_from(["working", "blocked", "done", "idle", "unknown"])
teams = st.lists(statuses, min_size=1, max_size=26)
agents = st.one_of(st.integers(0, 3), st.integers(0, 27)).map("agent{}".format)
happenings = st.one_of(
    st.tuples(st.just("status"), agents, statuses),
    st.tuples(st.just("helpers"), agents, st.integers(0, 5)),
    st.tuples(st.just("presence"), agents, st.booleans()),
    st.tuples(st.just("message"), agents, agents),
    st.tuples(st.just("card"), agents, st.sampled_from(["todo", "doing", "review", "done"])),
    st.tuples(st.just("resize"), agents, sizes),
)
stories = st.lists(st.tuples(happenings, st.integers(0, 3)), max_size=12)


def world_with(room, team):
    return world_of(**room, **{f"agent{at}": status for at, status in enumerate(team)})


def played(room, team, story, fps):
    """Yields the world after every frame."""
    world = world_with(room, team)
    for number, ((kind, name, value), seconds) in enumerate(story):
        match kind:
            case "status":
                change(world, name, status=value)
            case "helpers":
                change(world, name, helpers=value, task="T1", tool="Edit")
            case "presence":
                change(world, name, present=value)
            case "message":
                send(world, name, value, id=f"m{number}")
            case "card":
                pin(world, *([] if value == "done" else [Card("T1", column=value, agent=name)]))
                card_event(world, "moved", value, name, "agent0")
            case "resize":
                world.resize(value)
        for _ in range(seconds * fps):
            world.advance(1 / fps)
            yield world
    yield world
