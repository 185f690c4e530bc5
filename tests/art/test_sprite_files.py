from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomville.art.frames import AGENT, Run
from tomville.art.mistakes import Mistakes
from tomville.art.sprite_files import parse_sprite
from tomville.art.sprites import read_sprite
from tomville.art.widths import width

OWL = """\
# shape        # colours
 ▟▀▀▙           BBBB
 ▜▄▄▛           B  Y
---
 ▟▀▀▙           BBBB
  ▄▄             YY

[palette]
B = "#885522"   # feathers
Y = "#ffcc00"
"""
BEE = """\
[pixels]
[walking]
YK.  KY.
Y.A  .YA
[sleeping]
...
YYY
[palette]
Y = "#ffcc00"
K = "#000000"
A = "agent"
"""


def test_the_colour_grid_paints_the_shape_and_a_space_leaves_it_to_the_agent():
    owl = parse_sprite(OWL)
    assert (owl.width, owl.height) == (4, 2)
    assert owl.frame("standing")[1:] == (
        Run(0, 1, "▜", "#885522"),
        Run(1, 1, "▄▄", AGENT),
        Run(3, 1, "▛", "#ffcc00"),
    )


def test_a_plain_file_stands_on_its_first_frame_and_loops_to_walk_or_work():
    owl = parse_sprite(OWL)
    first, second = owl.loop("walking")
    assert {owl.loop(pose) for pose in ("standing", "jumping", "sleeping")} == {(first,)}
    assert {owl.loop(pose) for pose in ("typing", "reading", "running")} == {(first, second)}


def test_two_pixels_share_a_cell_and_frames_stand_side_by_side():
    bee = parse_sprite(BEE)
    assert (bee.width, bee.height, list(bee.poses)) == (4, 1, ["standing", "walking", "sleeping"])
    assert bee.loop("walking") == (
        (Run(0, 0, "▀", "#ffcc00", "#ffcc00"), Run(1, 0, "▀", "#000000"), Run(2, 0, "▄", AGENT)),
        (Run(0, 0, "▀", "#000000"), Run(1, 0, "▀", "#ffcc00", "#ffcc00"), Run(2, 0, "▄", AGENT)),
    )


def test_four_quarters_share_a_cell():
    drawn = parse_sprite('[quarters]\nY.KY\nYYYY\n[palette]\nY = "#ffcc00"\nK = "#000000"')
    assert drawn.frame("standing") == (Run(0, 0, "▙", "#ffcc00"), Run(1, 0, "▘", "#000000", "#ffcc00"))


def test_brackets_and_hashes_can_be_drawn_with():
    rows = ["[oooo]", "#oo#", "# ##", "# o o #", "# ^ ^ #"]
    assert [run.text for run in parse_sprite("\n".join(rows)).frame("standing")] == rows


@pytest.mark.parametrize("text", [OWL, BEE])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "".join("    " + line for line in text.splitlines(keepends=True)),
        lambda text: text.replace('"', "").replace("[palette]", "[Palette]").replace("ffcc", "FFCC"),
        lambda text: "# Drawn by me; see [palette] below\n" + text.rstrip(),
        lambda text: "# A pet\n# 2 frames\n# (c) Somebody\n# --- walk ---\n" + text,
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, saved):
    (file := tmp_path / "blocks.txt").write_bytes(saved(text).encode())
    assert read_sprite(file) == parse_sprite(text)


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("", "there is no frame"),
        ("ab\ncd\n---\nab\n", "line 4, column 1: this frame's height is 1, the first's is 2"),
        (OWL.replace("B  Y", "B  Z"), "line 3, column 20: the colour `Z`"),
        (OWL.replace("#ffcc00", "yellow"), "line 10, column 6: `yellow` is not a colour"),
        (OWL + 'B = "#000000"', "line 11, column 1: `B` already has a colour"),
        (OWL.replace("▛   ", "▛\t"), "line 3, column 6: terminals disagree on the width of a tab"),
        ('ab\n[palette]\nB = "#885522"', "no grid of colour letters"),
        ("a\x1b[2Jb\n", r"line 1, column 2: terminals disagree on the width of U\+001B"),
        (BEE.replace("sleeping", "sleepng"), r"line 5, column 1: .* did you mean \[sleeping\]"),
        (BEE.replace("...\nYYY\n", ""), r"line 5: \[sleeping\] has no frame"),
        (BEE.replace(".YA", ".Y"), "line 4, column 6: this row has 2 pixels, the first has 3"),
        (BEE.replace("  .YA", ""), "line 4, column 1: the frames side by side are 1 here and 2 above"),
        (BEE.replace("pixels", "quarters"), "line 3, column 1: a cell of 2 × 2 letters"),
        ("x" * 33, "at most 32"),
        ("x\n" * 33, "at most 32"),
        ("x\n---\n" * 65, "line 129: .* 64 frames"),
        ("[pixels]\n" + ".\n" * 65, "at most 32"),
        ("[pixels]\n" + ". " * 65, "64 frames"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, mistake):
    with pytest.raises(Mistakes, match=mistake):
        parse_sprite(text)


def test_a_sprite_may_reach_the_limits():
    largest = parse_sprite("---\n".join([("x" * 32 + "\n") * 32] * 64))
    assert (largest.width, largest.height, len(largest.loop("walking"))) == (32, 32, 64)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from([OWL, BEE, BEE.replace("pixels", "quarters")]), st.data())
def test_an_edited_file_gives_mistakes_or_frames_that_keep_within_the_sprite(text, data):
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        piece = data.draw(
            st.sampled_from(["", " ", "\n", "Y", ".", "🦉", "\u0301", "\n---\n", "\n[typing]\n"])
        )
        text = text[:at] + piece + text[at + data.draw(st.integers(0, 3)) :]
    try:
        sprite = parse_sprite(text)
    except Mistakes:
        return
    for pose, loop in sprite.poses.items():
        for run in (run for beat in range(len(loop)) for run in sprite.frame(pose, beat, left=True)):
            assert 0 <= run.x <= sprite.width - width(run.text)
            assert 0 <= run.y < sprite.height


def test_the_manuals_drawings_load():
    blocks = (Path(__file__).parents[2] / "docs/pets.md").read_text().split("```")[1::2]
    sprites = [parse_sprite(block) for block in blocks if "[palette]" in block]
    assert [(sprite.width, sprite.height) for sprite in sprites] == [(6, 3), (4, 2)]
