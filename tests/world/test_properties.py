import math
from itertools import combinations

import pytest
from hypothesis import given, settings

from tests.world.chance import played, rooms, seeded, stories, teams, world_with
from tests.world.stories import LARGE_PETS, SHAPES
from tomville.world.geometry import SMALL_PET, PetSize, Rect, tiles_under
from tomville.world.paths import Paths
from tomville.world.scene import scene


def resting_places(plan):
    return {*(desk.seat for desk in (*plan.desks, *plan.perches)), *plan.lounge.spots, *plan.review.spots}


@settings(seeded, max_examples=150)
@given(rooms, teams)
def test_furniture_stands_apart_and_every_place_can_be_reached(room, team):
    world = world_with(room, team)
    plan = world.plan
    paths, floor = Paths(plan), plan.floor()
    assert all(Rect(0, 0, *room["size"]).contains(placed.area) for placed in plan.furniture())
    # Laptops stand on their table and stools by it, and the smallest belt runs behind the desks.
    standing = [
        each for each in plan.furniture() if not each.prop.name.startswith(("laptop", "stool", "belt"))
    ]
    areas = [plan.board, *(placed.area for placed in standing)]
    assert not any(first.overlaps(second) for first, second in combinations(areas, 2))
    assert not any(
        zone.rug.area.overlaps(area) for zone in (plan.lounge, plan.review) for area in plan.work.areas[1:]
    )
    assert plan.shelf
    for goal in resting_places(plan) | set(map(world.visit, list(world.desks)[:3])):
        assert set(paths.between(plan.doormat, goal)) <= floor


@settings(seeded, max_examples=150)
@given(rooms, teams)
def test_pets_in_their_places_are_clear_of_one_another_and_of_every_name(room, team):
    plan = world_with(room, team).plan
    columns, rows = plan.pet
    seated = {desk.seat: rows - (rows > 2 and desk.hides_legs) for desk in plan.desks}
    bodies = [
        Rect(2 * x + 1 - columns // 2, y + 1 - seated.get((x, y), rows), columns, seated.get((x, y), rows))
        for x, y in resting_places(plan)
    ]
    names = [area for desk in plan.desks for area in (desk.plate, desk.caption) if area]
    names += [plan.lounge.rug.sign_area, plan.review.rug.sign_area]
    assert all(Rect(0, 0, *room["size"]).contains(tiles_under(area)) for area in bodies + names)
    assert not any(first.overlaps(second) for first, second in combinations(bodies + names, 2))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [(28, 22), (52, 38), (77, 58)])
def test_the_usual_screens_seat_24_agents(shape, size):
    assert len(world_with({"shape": shape, "size": size}, ["working"] * 24).desks) == 24


def test_the_floor_makes_room_for_large_pets_where_it_can():
    huge = PetSize(32, 16)
    sizes = [
        world_with({"size": size, "pet_sizes": (huge, *LARGE_PETS)}, ["idle"] * 3).plan.pet
        for size in ((77, 58), (52, 38), (28, 22))
    ]
    assert sizes == [huge, *LARGE_PETS, SMALL_PET]


@seeded
@given(rooms, teams, stories)
def test_no_pet_enters_a_wall_or_furniture(room, team, story):
    for world in played(room, team, story, fps=4):
        floor = world.plan.floor()
        for figure in scene(world).figures:
            assert {(step(figure.x), step(figure.y)) for step in (math.floor, math.ceil)} <= floor


@seeded
@given(rooms, teams, stories)
def test_each_pet_ends_up_in_a_place_of_its_own_that_suits_its_status(room, team, story):
    *_, world = played(room, team, story, fps=1)
    world.advance(300)
    figures = scene(world).figures
    assert {figure.name for figure in figures} == {name for name in world.desks if world.team[name].present}
    assert len({(figure.x, figure.y) for figure in figures}) == len(figures)
    for figure in figures:
        zone = {"working": [], "done": world.plan.review.spots, "idle": world.plan.lounge.spots}
        assert figure.at_desk or (figure.x, figure.y) in zone.get(figure.status, resting_places(world.plan))


@seeded
@given(rooms, teams, stories)
def test_positions_do_not_depend_on_the_frame_rate(room, team, story):
    # Powers of two, so that both sums of frame times are exact.
    *_, slow = played(room, team, story, fps=2)
    *_, fast = played(room, team, story, fps=32)
    assert scene(slow) == scene(fast)
