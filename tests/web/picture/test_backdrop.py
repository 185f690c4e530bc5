from functools import cache

import pytest

from tests.world.stories import SHAPES, world_of
from tomville.art.colours import is_colour
from tomville.art.fine_props import SCREENS, TILE, fine_prop, fine_screen, furniture_drawing, sprite_names
from tomville.art.props import props
from tomville.art.themes import BUILT_IN_THEMES, load_theme
from tomville.web.picture.backdrop import FRONT_WALL, fine_backdrop
from tomville.world.daylight import DAYLIGHT
from tomville.world.geometry import PetSize

NIGHT = load_theme("night").colours
FURNITURE = {name: prop for name, prop in props().items() if name != "view"}
# Between them they have each size of furniture, as it is drawn and widened.
ROOMS = [
    ((22, 15), 20, PetSize(8, 4)),
    ((25, 40), 3, PetSize(8, 4)),
    ((55, 40), 20, PetSize(8, 4)),
    ((70, 45), 4, PetSize(8, 4)),
    ((110, 60), 3, PetSize(14, 7)),
]


@cache
def plan_of(shape, size, agents, pet):
    return world_of(
        shape=shape, size=size, pet_sizes=(pet,), **{f"a{at}": "idle" for at in range(agents)}
    ).plan


def size_of(picture):
    (width,) = set(map(len, picture))
    return width, len(picture)


def colours_in(picture):
    return {pixel for row in picture for pixel in row}


def under(picture, cells):
    x, y, columns, rows = cells
    return [row[x * 2 : (x + columns) * 2] for row in picture[y * TILE : (y + rows) * TILE]]


@pytest.mark.parametrize("prop", FURNITURE.values(), ids=FURNITURE)
def test_a_prop_is_drawn_over_its_own_tiles_with_at_most_a_rim_beyond(prop):
    width, height = size_of(furniture_drawing(prop).rows)
    assert width == prop.width * TILE
    assert height - prop.height * TILE in ((0, 2, 4) if prop.parts else (0,))


@pytest.mark.parametrize("room", ROOMS, ids=str)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_room_is_filled_and_leaves_screens_and_displays_where_the_plan_has_them(shape, room):
    plan = plan_of(shape, *room)
    # With one colour for the glass and its glint, a screen is all of a piece.
    picture = fine_backdrop(plan, NIGHT | {"metal_light": NIGHT["screen"]}, "night")
    assert size_of(picture) == (plan.width * TILE, plan.height * TILE + FRONT_WALL)
    assert all(map(is_colour, colours_in(picture)))
    for desk in plan.desks:
        assert colours_in(under(picture, desk.part("screen"))) == {NIGHT["screen"]}
    for display in plan.work.displays():
        assert colours_in(under(picture, display)) == {NIGHT["board"]}


@pytest.mark.parametrize("theme", BUILT_IN_THEMES)
def test_each_time_of_day_has_a_view_of_its_own_in_every_theme(theme):
    plan = plan_of("lead", *ROOMS[3])
    x, y, width, height = next(each.area for each in plan.decor if each.prop.name.startswith("window"))
    pictures = [fine_backdrop(plan, load_theme(theme).colours, phase) for phase in DAYLIGHT]
    assert len({str(under(picture, (x * 2, y, width * 2, height))) for picture in pictures}) == len(DAYLIGHT)


@pytest.mark.parametrize("phase", DAYLIGHT)
def test_a_theme_of_one_hue_gets_no_other(phase):
    greys = {name: "#" + colour[3:5] * 3 for name, colour in NIGHT.items()}
    pictures = [fine_backdrop(plan_of(shape, *ROOMS[3]), greys, phase) for shape in SHAPES]
    pictures += [frame for name in sprite_names() for frame in fine_prop(name, greys)]
    shown = set().union(*map(colours_in, pictures)) - {""}
    assert all(colour[1:3] == colour[3:5] == colour[5:] for colour in shown)


@pytest.mark.parametrize("name", sprite_names())
def test_a_sprite_has_frames_of_one_size_in_every_theme(name):
    frames = [frame for theme in BUILT_IN_THEMES for frame in fine_prop(name, load_theme(theme).colours)]
    assert len(set(map(size_of, frames))) == 1
    assert all(any(map(is_colour, colours_in(frame))) for frame in frames)


@pytest.mark.parametrize("name", [name for name, prop in FURNITURE.items() if prop.motion])
def test_what_moves_in_the_terminal_moves_in_the_same_place(name):
    _, _, columns, rows = FURNITURE[name].parts["motion"]
    frames = fine_prop(f"{name}-motion", NIGHT)
    assert size_of(frames[0]) == (columns * 2, rows * TILE)
    assert frames[0] != frames[1]


@pytest.mark.parametrize("name", ["door-large", "door-small"])
def test_an_open_door_hides_the_shut_one(name):
    (frame,) = fine_prop(f"{name}-open", NIGHT)
    assert size_of(frame) == size_of(furniture_drawing(FURNITURE[name]).rows)
    assert "" not in colours_in(frame)


@pytest.mark.parametrize("name", [name for name, prop in FURNITURE.items() if "screen" in prop.parts])
def test_each_thing_that_a_monitor_shows_fills_it_and_looks_like_no_other(name):
    _, _, columns, rows = FURNITURE[name].parts["screen"]
    shown = [fine_screen(shows, columns, rows, NIGHT) for shows in SCREENS]
    frames = [frame for each in shown for frame in each]
    assert set(map(size_of, frames)) == {(columns * 2, rows * TILE)}
    assert all("" not in colours_in(frame) for frame in frames)
    assert len({str(each[0]) for each in shown}) == len(SCREENS)
