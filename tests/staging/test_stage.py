from collections import Counter

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.world.chance import played, rooms, seeded, stories, teams
from tests.world.stories import change, world_of
from tomville.art.pets import default_pet
from tomville.art.sprites import STYLES, Wardrobe
from tomville.art.themes import load_theme
from tomville.staging import fittings
from tomville.staging.look import Look
from tomville.staging.space import Space, covered_by
from tomville.staging.stage import stage
from tomville.staging.stamps import on_screen
from tomville.world.geometry import Rect
from tomville.world.scene import scene

AGENTS = [{"name": f"agent{at}", "sprite": default_pet(at), "color": ""} for at in range(28)]


def look_in(style, wardrobe):
    look = Look(load_theme("night"), style, wardrobe, colourless=False)
    look.dress(AGENTS)
    return look


def staged(world, look, selected=""):
    room = on_screen(Rect(0, 0, world.plan.width, world.plan.height))
    names = fittings.plates(world, look) + fittings.signs(world.plan, look)
    return room, names, stage(world, scene(world), Space(room, map(covered_by, names)), selected, look)


def test_every_pet_is_seen_and_no_bubble_name_or_pet_covers_another(tmp_path):
    wardrobe = Wardrobe(tmp_path)

    @settings(seeded, suppress_health_check=[HealthCheck.too_slow])
    @given(rooms, teams, stories, st.sampled_from(STYLES))
    def holds(room, team, story, style):
        look = look_in(style, wardrobe)
        for world in played(room, team, story, fps=3):
            room, names, drawn = staged(world, look, "agent1")
            bodies = [stamp for pet in drawn.pets + drawn.helpers for stamp in pet.body]
            uses = Counter(
                cell for stamp in names + drawn.writing + bodies for cell in covered_by(stamp).tiles()
            )
            assert max(uses.values()) == 1
            assert all(room.holds(*cell) for cell in uses)
            assert all(room.grown(-1, 0).contains(pet.area) for pet in drawn.pets)
            assert world.pets.keys() == {pet.figure.name for pet in drawn.pets}

    holds()


def test_a_pet_is_drawn_whole_all_the_way_past_its_colleagues(tmp_path):
    look = look_in("blocks", Wardrobe(tmp_path))
    world = world_of(agent0="working", agent1="working", agent2="working", agent3="idle")
    change(world, "agent3", status="working")
    change(world, "agent2", status="done")
    for _ in range(80):
        world.advance(0.1)
        assert [pet.area.width for pet in staged(world, look)[2].pets] == [8] * 4


def test_sub_agents_are_drawn_as_little_ones_and_the_rest_are_counted(tmp_path):
    look = look_in("emoji", Wardrobe(tmp_path))
    world = world_of(agent0="working")
    change(world, "agent0", helpers=5)
    drawn = staged(world, look)[2]
    assert [stamp.text for helper in drawn.helpers for stamp in helper.body] == ["🐱", "🐱", "🐱"]
    assert drawn.writing[-1].text == "+2"
