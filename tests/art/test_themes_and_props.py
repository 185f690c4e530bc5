import pytest

from tomville.art.colours import brightness, is_colour, nearest_of_256
from tomville.art.props import props
from tomville.art.themes import DEFAULT_THEME, load_theme, theme_names
from tomville.art.widths import width
from tomville.base.errors import Problem


@pytest.mark.parametrize("name", theme_names())
def test_a_theme_has_every_colour_and_readable_text(name):
    theme = load_theme(name)
    assert theme.colours.keys() == load_theme(DEFAULT_THEME).colours.keys()
    assert all(map(is_colour, theme.colours.values()))
    for text in ("text", "dim", "working", "blocked", "done", "idle", "unknown"):
        assert abs(brightness(theme[text]) - brightness(theme["panel"])) > 0.3, text


@pytest.mark.parametrize(("colour", "number"), [("#ff8700", 208), ("#000000", 16), ("#2b2b40", 236)])
def test_a_256_colour_terminal_gets_the_nearest_colour_or_grey(colour, number):
    assert nearest_of_256(colour) == number


def test_an_unknown_theme_is_refused_with_the_choices():
    with pytest.raises(Problem, match="night, game-boy, green-screen"):
        load_theme("../props")


@pytest.mark.parametrize("prop", props().values(), ids=props())
def test_a_prop_fills_whole_tiles_in_colours_that_themes_have(prop):
    assert [len(row) for row in prop.pixels] == [prop.width * 2] * (prop.height * 2)
    assert {pixel for row in prop.pixels for pixel in row} <= {None, *load_theme(DEFAULT_THEME).colours}
    assert len(prop.lines) == prop.height
    assert max(map(width, prop.lines)) <= prop.width * 2
