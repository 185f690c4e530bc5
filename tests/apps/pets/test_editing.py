"""Opening a pet's pixels, saving them, and giving a pet to an agent."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cli.running import TEAM, data, refusal, tmv, write_ville
from tomville.art.drawings import LETTERS, files_of, parse_drawing
from tomville.art.frames import AGENT, POSES
from tomville.art.pets import PETS
from tomville.art.rasters import exactly
from tomville.art.sprites import sprite_from

DOT = {"palette": {"R": "#ff0000", "A": AGENT}, "blocks": {"standing": [["R.", ".A"]]}, "fine": None}
FINE = {"standing": [["RRRR", "R..R", "R..R", "AAAA"]]}
TYPED = '# My own owl.\n[pixels]\nOO\nO.\n[palette]\nO = "#ff8800"  # beak\n'


def save(name, drawing, *options):
    return data("pets", "save", name, json.dumps(drawing), *options)


def opened(name):
    return data("pets", "drawing", name)["drawing"]


@st.composite
def drawings(draw):
    colours = st.just(AGENT) | st.integers(0, 0xFFFFFF).map("#{:06x}".format)
    palette = draw(st.dictionaries(st.sampled_from(LETTERS), colours, min_size=1, max_size=8))

    def poses():
        width, height = draw(st.sampled_from([2, 4, 14, 32])), draw(st.sampled_from([2, 4, 6]))
        rows = st.text([".", *palette], min_size=width, max_size=width)
        loops = st.lists(st.lists(rows, min_size=height, max_size=height), min_size=1, max_size=4)
        drawn = {
            pose: draw(loops) for pose in ["standing", *draw(st.lists(st.sampled_from(POSES), max_size=2))]
        }
        drawn["standing"][-1][0] = min(palette) * width
        return drawn

    return {"palette": palette, "blocks": poses(), "fine": poses() if draw(st.booleans()) else None}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(drawings())
def test_a_drawing_becomes_files_with_the_same_frames(drawing):
    files = files_of(parse_drawing(json.dumps(drawing)))
    colour = drawing["palette"].get
    assert {name: exactly(sprite_from(name, text)) for name, text in files.items()} == {
        f"{name}.txt": {
            pose: [[list(map(colour, row)) for row in frame] for frame in loop]
            for pose, loop in poses.items()
        }
        for name in ("blocks", "fine")
        if (poses := drawing[name])
    }


def test_every_built_in_pet_and_an_avatar_is_saved_as_it_was_opened():
    for pet in (*PETS, "5110a96"):
        drawing = opened(pet)
        assert len(drawing["fine"]["standing"][0]) == 16
        assert save("copy", drawing, "--force")["backups"] == []
        assert opened("copy") == drawing
        assert data("pets", "show", "copy")["poses"] == data("pets", "show", pet)["poses"]


def test_a_pet_is_replaced_only_when_that_is_said_and_a_dry_run_writes_nothing(sprites):
    save("dot", DOT, "--dry-run")
    assert not sprites.exists()
    save("dot", DOT | {"fine": FINE})
    for name in ("dot", "cat"):
        assert refusal("pets", "save", name, json.dumps(DOT))["code"] == "exists"
    assert opened("dot")["fine"] == FINE
    save("dot", DOT, "--force")
    assert opened("dot") == DOT
    assert [path.name for path in sprites.glob("*/*")] == ["blocks.txt"]


@pytest.mark.parametrize("typed", [TYPED, "(o,o)\n", "[pixels]\nX\n"])
def test_a_file_that_was_typed_is_kept_beside_the_one_that_replaces_it(sprites, typed):
    (sprites / "owl").mkdir(parents=True)
    (sprites / "owl/ascii.txt").write_text("OvO")
    for number in (1, 2):
        (sprites / "owl/blocks.txt").write_text(typed)
        saved = save("owl", DOT, "--force")
        assert saved["backups"] == [str(sprites / f"owl/blocks.txt.{number}.bak")]
        assert (sprites / f"owl/blocks.txt.{number}.bak").read_text() == typed
    assert saved["untouched"] == [str(sprites / "owl/ascii.txt")]
    assert data("pets", "check", "owl")["ok"]


def test_a_typed_file_whose_frames_did_not_change_is_left_alone(sprites):
    (sprites / "owl").mkdir(parents=True)
    (sprites / "owl/blocks.txt").write_text(TYPED)
    assert save("owl", opened("owl") | {"fine": {"standing": [["OOOO"] * 4]}}, "--force")["backups"] == []
    assert (sprites / "owl/blocks.txt").read_text() == TYPED


def test_opening_says_what_it_could_not_show(sprites):
    (sprites / "owl").mkdir(parents=True)
    (sprites / "owl/ascii.txt").write_text("OvO")
    (sprites / "owl/fine.txt").write_text("[pixels]\nX")
    notes = " ".join(data("pets", "drawing", "owl")["notes"])
    assert all(words in notes for words in ("not drawn in pixels", "owl/fine.txt"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"palette": {"#": "#ff0000"}}, "single letters"),
        ({"palette": {"R": '#ff0000"\n[walking]'}}, "a colour like"),
        ({"palette": {"R": "#ff0000"}}, "not in `palette`"),
        ({"blocks": {"standing": [["R"]], "flying": [["R"]]}}, "may have walking"),
        ({"blocks": {"standing": []}}, "list of frames"),
        ({"blocks": {"standing": [["R", 1]]}}, "list of frames"),
        ({"blocks": {"standing": [["R"], ["R", "R"]]}}, "one size"),
        ({"blocks": {"standing": [[""]]}}, "nothing is painted"),
        ({"blocks": {"standing": [["R" * 33]]}}, "32 × 32 cells"),
        ({"blocks": {"standing": [["R"] * 65]}}, "32 × 32 cells"),
        ({"fine": {"standing": [["R"]] * 65}}, "64 frames"),
    ],
)
def test_a_wrong_drawing_is_refused_with_its_cause(sprites, change, cause):
    assert cause in refusal("pets", "save", "dot", json.dumps(DOT | change), exit_code=2)["message"]
    assert not sprites.exists()


def test_the_largest_drawing_is_saved():
    largest = {"standing": [["RA" * 16] * 64] * 64}
    save("giant", DOT | {"blocks": largest, "fine": largest})
    assert data("pets", "check", "giant")["ok"]


@pytest.mark.parametrize("name", ["../dot", "/tmp/dot", ".", "", "avatar", "𝒜" * 64])
def test_a_name_is_never_a_path(sprites, name):
    assert refusal("pets", "save", name, json.dumps(DOT))["code"] == "bad_name"
    assert refusal("pets", "drawing", name)["code"] == "no_pet"
    assert not sprites.exists()


def test_wearing_takes_effect_whichever_file_had_the_setting_and_wakes_the_office():
    write_ville(TEAM + '[pets.ann]\nsprite = "fox"\n')
    save("dot", DOT)
    data("pets", "wear", "boss", "dot", "--dry-run")
    for agent in ("ann", "bob"):
        assert tmv("pets", "wear", agent, "dot").out == f"{agent} wears dot.\n"
    assert [agent["sprite"] for agent in data("status")["agents"]] == ["cat", "dot", "dot"]
    kinds = [json.loads(line)["type"] for line in tmv("log", "--json").out.splitlines()]
    assert kinds[-3:] == ["pet.saved", "pet.worn", "pet.worn"]
    assert refusal("pets", "wear", "zed", "dot")["code"] == "unknown_agent"
    assert refusal("pets", "wear", "ann", "dit")["code"] == "no_pet"


def test_an_agent_can_neither_save_nor_wear(sprites):
    write_ville()
    for command in (("save", "dot", json.dumps(DOT)), ("wear", "ann", "fox")):
        assert "Only" in refusal("pets", *command, env={"TOMVILLE_AGENT": "ann"})["message"]
    assert not sprites.exists()
