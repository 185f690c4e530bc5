import base64
import io
import math
from collections import Counter
from contextlib import closing
from itertools import filterfalse

import pytest
from PIL import Image

from tests.web.picture.house import House
from tests.world.stories import SHAPES
from tomville.actions.context import scratch
from tomville.art.sprites import BUILT_IN
from tomville.art.themes import BUILT_IN_THEMES
from tomville.base import clock
from tomville.base.paths import config_dir
from tomville.demo.script import story, ville_toml
from tomville.web.picture.theatre import LARGEST_ROOM, MOST_WORLDS
from tomville.world.geometry import Rect

pytestmark = pytest.mark.usefixtures("stopped_clock")


def image(packed):
    return Image.open(io.BytesIO(base64.b64decode(packed)))


def test_a_viewer_gets_the_room_once_and_then_only_what_changed(ville_of):
    ville = ville_of(ann="working", bob="working")
    house = House(ville.ctx)
    viewer = house.viewer(52, 38)
    assert list(viewer) == ["faces", "room", "cast", "fittings", "scene"]
    assert image(viewer["room"]["backdrop"]).size == (208, 154)
    assert viewer.texts("fittings", "plate") == ["★ ann", "bob"]
    house.follow()
    assert viewer.news() == {}

    ville["bob"].become("blocked")
    house.follow()
    assert list(viewer.news()) == ["fittings", "scene"]
    assert viewer.pet("bob")["pose"] == "jumping"
    assert viewer.texts("scene", "alarm") == ["!!"]
    assert viewer["fittings"]["description"] == "The office. ann is working. bob needs you."


def test_a_team_that_works_or_sleeps_costs_no_steps_and_no_bytes(ville_of):
    house = House(ville_of("idle_sleep_seconds = 5", ann="working", bob="idle", cy="blocked").ctx)
    assert house.theatre.seconds_to_next_step() == math.inf
    viewer = house.viewer()
    house.play(20)
    viewer.news()
    assert viewer.pet("bob")["pose"] == "sleeping"
    assert house.theatre.seconds_to_next_step() == math.inf
    assert (house.play(3600), viewer.news()) == (0, {})


def test_a_walk_is_sent_as_a_route_and_a_bubble_ends_with_no_event(ville_of):
    ville = ville_of(ann="working", bob="working")
    house = House(ville.ctx)
    viewer = house.viewer()
    (seat,) = viewer["scene"]["routes"]["ann"]["tiles"]
    ville["ann"].tell(ville["bob"], "lunch?")
    house.follow()
    route = viewer.news()["scene"]["routes"]["ann"]
    assert (route["tiles"][0], route["start"]) == (seat, viewer["scene"]["now"])
    assert len(route["tiles"]) > 5

    said = [viewer.texts("scene", "speech") for _ in house.steps(20) if viewer.news()]
    assert ["lunch?"] in said
    assert said[-1] == []
    assert viewer["scene"]["routes"]["ann"]["tiles"] == [seat]
    assert len(viewer.texts("scene", "mail")) == 1


def test_a_late_viewer_is_told_the_time_of_the_world_as_it_is_now(ville_of):
    house = House(ville_of(ann="working").ctx)
    house.viewer()
    house.play(90)
    assert house.viewer()["scene"]["now"] == 90


def test_after_a_resize_or_a_reconnection_the_pets_are_in_their_places(ville_of):
    ville = ville_of(ann="working", bob=None)
    house = House(ville.ctx)
    first = house.viewer()
    ville["bob"].arrive("working")
    house.follow()
    house.play(10)
    house.theatre.leave(first.seat)
    for size in (52, 38), (31, 46):
        assert [pet["at_desk"] for pet in house.viewer(*size)["scene"]["pets"]] == [True, True]


def test_sizes_are_clamped_and_past_so_many_worlds_viewers_share(ville_of):
    house = House(ville_of(ann="working").ctx)

    def tiles(viewer):
        return viewer["room"]["width"] // 4, viewer["room"]["height"] // 4

    assert tiles(house.viewer(-5, 1)) == (22, 15)
    assert tiles(house.viewer(10**400, 10**9)) == LARGEST_ROOM
    viewers = [house.viewer(30 + at, 30) for at in range(MOST_WORLDS)]
    assert [tiles(viewer)[0] for viewer in viewers] == [30, 31, 32, 33, 34, 35, 35, 35]
    house.theatre.leave(viewers[0].seat)
    assert tiles(house.viewer(40, 30)) == (40, 30)
    assert list(house.viewer(0, 0)) == ["faces"]


@pytest.mark.parametrize(("setting", "wish"), [("still = true", False), ("", True)])
def test_in_a_still_room_nobody_walks(ville_of, setting, wish):
    ville = ville_of(setting, ann="working", bob="working")
    house = House(ville.ctx)
    viewer = house.viewer(still=wish)
    ville["bob"].become("idle")
    house.follow()
    viewer.news()
    assert viewer["room"]["still"]
    assert (viewer.pet("bob")["at_desk"], viewer.pet("bob")["pose"]) == (False, "standing")


def test_the_room_follows_the_theme_the_shape_and_the_time_of_day(ville_of, monkeypatch):
    ville = ville_of(ann="working", bob="working")
    house = House(ville.ctx)
    viewer = house.viewer()
    backdrops = {viewer["room"]["backdrop"]}
    for key, value in [*(("theme", name) for name in BUILT_IN_THEMES[1:]), ("team.shape", "peers")]:
        ville["owner"].do("config set", key=key, value=value)
        house.follow()
        backdrops.add(viewer.news()["room"]["backdrop"])
    later = clock.now() + 12 * 3600
    monkeypatch.setattr(clock, "now", lambda: later)
    house.follow()
    backdrops.add(viewer.news()["room"]["backdrop"])
    assert len(backdrops) == len(BUILT_IN_THEMES) + 2


def test_a_pet_that_is_saved_is_worn_at_once(ville_of):
    house = House(ville_of(ann="working").ctx)
    viewer = house.viewer()
    folder = config_dir() / "sprites" / "cat"
    folder.mkdir(parents=True)
    (folder / "blocks.txt").write_text((BUILT_IN / "frog" / "blocks.txt").read_text())
    house.follow()
    assert {"faces", "cast"} <= viewer.news().keys()


def test_on_a_phone_the_cards_unfold_for_as_long_as_their_column_has_room(ville_of):
    ville = ville_of(ann="working")
    ville["ann"].do("task new", title="Session store")
    ville["ann"].do("task new", title="Translate the checkout")
    house = House(ville.ctx)
    viewer = house.viewer(32, 54)
    assert viewer.texts("fittings", "note") == ["T1", "Session", "store", "T2", "Transla", "te the…"]
    for _ in range(2):
        ville["ann"].do("task new", title="Docs")
    house.follow()
    viewer.news()
    assert viewer.texts("fittings", "note") == ["T1 Ses…", "T2 Tra…", "T3 Docs", "T4 Docs"]


def test_those_who_find_no_desk_are_counted_and_an_empty_room_says_so(ville_of):
    crowd = House(ville_of(**{f"agent{at}": "working" for at in range(27)}).ctx).viewer(80, 60)
    assert len(crowd["scene"]["pets"]) == 24
    assert "+3 more under Team" in crowd.texts("fittings", "")
    empty = House(ville_of(ann=None).ctx).viewer(22, 15)
    assert "Nobody is in. `tmv up` starts the team." in empty.texts("fittings", "")


@pytest.mark.parametrize("shape", SHAPES)
def test_all_through_the_demo_walkers_keep_their_size_and_nothing_else_covers_another(shape, tmp_path):
    with (
        closing(scratch(tmp_path, ville_toml(shape))) as ctx,
        closing(ctx.reopened()) as player,
        closing(story(player)) as pauses,
    ):
        house, played, kinds = House(ctx), 0, set()
        viewers = [house.viewer(52, 39), house.viewer(32, 54)]
        while played < 40:
            pause = next(pauses)
            played += pause
            house.follow()
            for _ in house.steps(pause):
                for viewer in filter(lambda viewer: viewer.news(), viewers):
                    uses = Counter(cell for area in areas(viewer) for cell in area.tiles())
                    assert max(uses.values()) == 1
                    assert {pet["form"] for pet in viewer["scene"]["pets"] if is_walking(pet)} <= {"large"}
                    kinds |= {label["kind"] for label in viewer["scene"]["labels"]}
    assert {"speech", "thought"} <= kinds


def is_walking(pet):
    return pet["pose"] == "walking"


def areas(viewer):
    """In cells, at the moment of the scene."""
    scene = viewer["scene"]
    words = [label for label in scene["labels"] if label["kind"] in ("speech", "thought")]
    plates = [label for label in viewer["fittings"]["labels"] if label["kind"] == "plate"]
    for box in (*filterfalse(is_walking, scene["pets"]), *scene["helpers"], *words, *plates):
        pets = viewer.seat.showings[""].world.pets
        if box["whose"] and box["whose"] not in pets:
            continue
        x, y = (
            pets[box["whose"]].walk.position(viewer.seat.showings[""].world.now) if box["whose"] else (0, 0)
        )
        yield Rect(
            round(x * 2) + box["x"] // 2, round(y) + box["y"] // 4, box["width"] // 2, box["height"] // 4
        )
