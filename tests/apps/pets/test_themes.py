"""Themes of the user's own, and choosing pets and a theme in `tmv new`."""

import pytest

from tests.cli.running import data, refusal, tmv
from tests.support.counterparts import require
from tests.support.dialogue import Person
from tomville.art.pets import dna_of
from tomville.base.paths import config_dir


def write_theme(name, text):
    (file := config_dir() / f"themes/{name}.toml").parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def test_a_theme_file_changes_what_it_names_and_takes_the_rest_from_its_base():
    file = write_theme("rose", '\ufeffbase = "Day"\r\n[colors]\r\nwall = "#ffccdd"\r\n')
    rose, day = data("theme", "show", "rose"), data("theme", "show", "day")
    assert (rose["colours"], rose["agents"]) == (day["colours"] | {"wall": "#ffccdd"}, day["agents"])
    data("config", "set", "theme", "rose")
    assert data("theme", "list")[-1] == {"name": "rose", "current": True, "file": str(file), "error": None}


def test_shades_alone_make_a_whole_theme_in_either_order():
    write_theme("ember", 'shades = ["#ff0000", "#000000"]')
    ember = data("theme", "show", "ember")
    assert {colour[3:] for colour in [*ember["colours"].values(), *ember["agents"]]} == {"0000"}
    assert ember["colours"]["panel"] < ember["colours"]["text"]


def test_a_file_named_after_a_built_in_theme_adjusts_it_and_an_edit_shows_at_once():
    before = data("theme", "show", "game-boy")["colours"]
    for colour in ("#112233", "#445566"):
        write_theme("game-boy", f'[colours]\npanel = "{colour}" # {colour * int(colour[1])}')
        assert data("theme", "show", "game-boy")["colours"] == before | {"panel": colour}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[colours]\nwall = #ffccdd", "line 2, column 8"),
        ('[colours]\nwal = "#ffccdd"', "Did you mean `wall`?"),
        ('[colours]\nwall = "pink"', "`wall` has `pink`"),
        ('wall = "#ffccdd"', "belongs under [colours]"),
        ('[colours]\nagents = ["#ffccdd"]', "belongs above [colours]"),
        ('shades = ["#000000"]', "2 or more"),
        ("agents = []", "1 or more"),
        ('base = "rose"', "one of night"),
        ("colours = 3", "must be a table"),
    ],
)
def test_a_broken_theme_is_named_with_its_mistake_and_cannot_be_chosen(text, words):
    file = write_theme("rose", text)
    message = refusal("config", "set", "theme", "rose")["message"]
    assert message.startswith(str(file))
    assert words in message
    assert message in tmv("theme", "list").out


def test_a_broken_theme_stops_no_preview_and_the_doctor_names_it():
    write_theme("night", "[")
    listed = tmv("pets", "list")
    assert (listed.code, "night.toml" in listed.err) == (0, True)
    assert "night.toml" in tmv("doctor").out


def test_a_terminal_gets_a_preview_of_each_theme(sandbox):
    require("tmux")
    pane = sandbox.open_pane("sh", "-c", "env -u NO_COLOR tmv theme list; echo ended; cat")
    assert sandbox.wait_for_screen(pane, "ended").count("! blocked") == 4


def test_new_previews_and_saves_the_pets_the_style_and_the_theme():
    answers = {
        "'s pet": ["avatar", "A000000"],
        "style": ["pixels", "Emoji"],
        "theme": ["Day"],
        "Start": ["n"],
    }
    person = Person(answers)
    person.runs("new")
    assert all(words in person.told for words in ("panda", "▀", "Choose one of: emoji, ascii, blocks"))
    first, second, _ = data("status")["agents"]
    assert (first["sprite"], second["sprite"]) == (dna_of(first["name"]), "a000000")
    assert [data("config", "get", key)["value"] for key in ("style", "theme")] == ["emoji", "day"]
