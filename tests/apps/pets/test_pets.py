"""Looking at pets, making them and checking them."""

import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.counterparts import require
from tomville.art.pets import PETS


def test_the_list_is_plain_when_piped_and_holds_the_users_pets():
    data("pets", "new", "blob")
    shown = tmv("pets", "list", "--style", "ascii").out
    assert "\x1b" not in shown
    assert all(words in shown for words in (*PETS, "blob", "=(o.o)="))
    assert data("pets", "list")["pets"][-1] == {
        "name": "blob",
        "own": True,
        "styles": ["blocks"],
        "width": 8,
        "height": 4,
    }


@pytest.mark.parametrize(
    ("env", "colours"), [("COLORTERM=truecolor", {"2"}), ("COLORTERM=", {"5"}), ("NO_COLOR=1", set())]
)
def test_a_terminal_gets_an_animation_in_the_colours_that_it_has(sandbox, env, colours):
    require("tmux")
    command = f"env -u NO_COLOR {env} tmv pets list --style ascii --fps 30; echo ended; cat"
    pane = sandbox.open_pane("sh", "-c", command)
    assert sandbox.wait_for_screen(pane, "ended").count("=(o.o)=") == 1
    styled = sandbox.screen(pane, styles=True)
    assert {depth for depth in "25" if f"[38;{depth};" in styled} == colours


def test_show_gives_the_frames_and_palette_of_the_style_that_the_user_drew():
    data("pets", "new", "fox", "--size", "2x3")
    fox = data("pets", "show", "fox")
    assert (fox["style"], fox["width"], fox["height"], len(fox["poses"]["walking"])) == ("blocks", 4, 3, 2)
    assert all(words in tmv("pets", "show", "fox").out for words in ("walking 2", "K #20182e"))
    assert "Did you mean `panda`?" in refusal("pets", "show", "pando")["message"]


def test_a_copy_looks_like_its_original_and_is_not_overwritten_unasked(sprites):
    data("pets", "new", "tiger", "--from", "cat")
    for style in ("emoji", "ascii", "blocks"):
        copy, original = (data("pets", "show", pet, "--style", style)["poses"] for pet in ("tiger", "cat"))
        assert copy == original
    assert refusal("pets", "new", "tiger")["code"] == "exists"
    data("pets", "new", "tiger", "--force")
    assert sorted(path.name for path in (sprites / "tiger").glob("blocks*")) == ["blocks.txt"]
    assert (sprites / "tiger/ascii.txt").exists()


@pytest.mark.parametrize(("tiles", "rows"), [(1, 1), (1, 2), (2, 1), (3, 5), (16, 32)])
def test_a_blank_pet_has_the_size_asked_for(tiles, rows):
    data("pets", "new", "blob", "--size", f"{tiles}x{rows}")
    blob = data("pets", "show", "blob")
    assert (blob["width"], blob["height"], data("pets", "check", "blob")["ok"]) == (2 * tiles, rows, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ("../up",),
        ("avatar",),
        ("a", "--size", "17x1"),
        ("a", "--size", "big"),
        ("a", "--size=1x1", "--from=cat"),
    ],
)
def test_a_new_pet_with_a_bad_name_or_size_is_refused(sprites, arguments):
    assert refusal("pets", "new", *arguments, exit_code=min(len(arguments), 2))["code"] in (
        "bad_name",
        "usage",
    )
    assert not sprites.parent.exists()


def test_check_gives_every_mistake_by_file_line_and_column(sprites):
    (sprites / "owl").mkdir(parents=True)
    (file := sprites / "owl/blocks.txt").write_text('[pixels]\nBZ\nBBB\n[palette]\nB = "brown"\n')
    (stray := sprites / "owl/block.txt").write_text("oo")
    code, out, _ = tmv("pets", "check", "owl")
    assert code == 1
    places = [line.partition(": ")[0] for line in out.splitlines()]
    assert places == [f"{file}:2:2", f"{file}:3:1", f"{file}:5:6", str(stray), "4 mistakes in 2 files."]
    assert tmv("pets", "check").out == out
    assert "3 mistakes in 1 file" in tmv("pets", "check", file).out
    assert "owl/blocks.txt" in tmv("pets", "list").err


def test_an_agent_wears_its_avatar_wherever_pets_are_shown():
    write_ville()
    data("config", "set", "pets.ann.sprite", "avatar")
    data("config", "set", "pets.bob.sprite", "a000000")
    worn = {agent["name"]: agent["sprite"] for agent in data("status")["agents"]}
    assert worn == {"boss": "cat", "ann": data("avatar", "ann")["dna"], "bob": data("avatar", "bob")["dna"]}
    assert "🦄 bob" in tmv("status").out
    assert "stands in" not in tmv("doctor").out
