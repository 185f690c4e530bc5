import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.world.stories import card_event, change, send, world_of
from tomville.world.geometry import Rect
from tomville.world.paths import Paths
from tomville.world.scene import scene
from tomville.world.shapes.lead import lay_out

seeded = settings(derandomize=True, deadline=None, max_examples=40)
sizes = st.tuples(st.integers(22, 100), st.integers(14, 60))
statuses = st.sampled_from(["working", "blocked", "done", "idle", "unknown"])
teams = st.lists(statuses, min_size=1, max_size=26)
agents = st.integers(0, 27).map("agent{}".format)
happenings = st.one_of(
    st.tuples(st.just("status"), agents, statuses),
    st.tuples(st.just("presence"), agents, st.booleans()),
    st.tuples(st.just("message"), agents, agents),
    st.tuples(st.just("card"), agents, st.sampled_from(["todo", "doing", "review", "done"])),
    st.tuples(st.just("resize"), agents, sizes),
)
stories = st.lists(st.tuples(happenings, st.integers(0, 3)), max_size=12)


def played(size, team, story, fps):
    """Yields the world after every frame."""
    world = world_of(size=size, **{f"agent{at}": status for at, status in enumerate(team)})
    for number, ((kind, name, value), seconds) in enumerate(story):
        match kind:
            case "status":
                change(world, name, status=value)
            case "presence":
                change(world, name, present=value)
            case "message":
                send(world, name, value, id=f"m{number}")
            case "card":
                card_event(world, "moved", value, name, "agent0")
            case "resize":
                world.resize(value)
        for _ in range(seconds * fps):
            world.advance(1 / fps)
            yield world
    yield world


@settings(seeded, max_examples=120)
@given(sizes, st.integers(0, 24))
def test_furniture_stands_apart_and_every_place_can_be_reached(size, desks):
    plan = lay_out(*size, desks)
    room, paths, floor = Rect(0, 0, *size), Paths(plan), plan.floor()
    areas = [plan.board, *(placed.area for placed in plan.furniture())]
    assert all(room.holds(x, y) and room.holds(x + w - 1, y + h - 1) for x, y, w, h in areas)
    assert not any(first.overlaps(second) for first, second in combinations(areas, 2))
    assert not any(
        zone.area.overlaps(d.furniture.area) for zone in (plan.lounge, plan.review) for d in plan.desks
    )
    assert plan.lounge.spots
    assert plan.review.spots
    for goal in plan.resting_places() | {desk.visit for desk in plan.desks}:
        assert set(paths.between(plan.doormat, goal)) <= floor


@pytest.mark.parametrize("size", [(28, 22), (52, 38), (77, 58)])
def test_the_usual_screens_seat_24_agents(size):
    assert len(lay_out(*size, 24).desks) >= 24


@seeded
@given(sizes, teams, stories)
def test_no_pet_enters_a_wall_or_furniture(size, team, story):
    for world in played(size, team, story, fps=4):
        floor = world.plan.floor()
        for figure in scene(world).figures:
            assert {(step(figure.x), step(figure.y)) for step in (math.floor, math.ceil)} <= floor


@seeded
@given(sizes, teams, stories)
def test_each_pet_ends_up_in_a_place_of_its_own_that_suits_its_status(size, team, story):
    *_, world = played(size, team, story, fps=1)
    world.advance(300)
    figures = scene(world).figures
    assert {figure.name for figure in figures} == {name for name in world.desks if world.team[name].present}
    assert len({(figure.x, figure.y) for figure in figures}) == len(figures)
    for figure in figures:
        zone = {"working": [], "done": world.plan.review.spots, "idle": world.plan.lounge.spots}
        assert figure.at_desk or (figure.x, figure.y) in zone.get(figure.status, world.plan.resting_places())


@seeded
@given(sizes, teams, stories)
def test_positions_do_not_depend_on_the_frame_rate(size, team, story):
    # Powers of two, so that both sums of frame times are exact.
    *_, slow = played(size, team, story, fps=2)
    *_, fast = played(size, team, story, fps=32)
    assert scene(slow) == scene(fast)
