from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.counterparts import require
from tests.support.system import find_program
from tomville.art.svg import avatar_svg


def test_a_dna_or_a_name_is_drawn_in_plain_text_when_piped():
    by_name, by_dna = (tmv("avatar", who).out.splitlines() for who in ("codex1", "#45FDB8D"))
    assert by_name[:-1] == by_dna[:-1]
    assert set("".join(by_name[:-1])) == set(" ▀▄█")
    assert by_name[-1] == "45fdb8d  mouse  codex1"


def test_an_agents_soul_chooses_its_dna():
    (soul := write_ville().parent / "agents/ann/SOUL.md").parent.mkdir(parents=True)
    soul.write_text("---\ndna: 5a1c8e3\n---\n")
    assert data("avatar", "Ann")["dna"] == "5a1c8e3"


def test_with_no_argument_each_call_gives_another():
    assert len({data("avatar")["dna"] for _ in range(4)}) > 1


def test_svg_goes_to_stdout_or_a_file():
    assert tmv("avatar", "5a1c8e3", "--svg").out == avatar_svg("5a1c8e3")
    data("avatar", "5a1c8e3", "--walk", "--out", "me.SVG")
    assert Path("me.SVG").read_text() == avatar_svg("5a1c8e3", walking=True)


def test_a_gif_loops_through_the_steps_on_a_clear_background():
    with Image.open(data("avatar", "5a1c8e3", "--gif", "--walk")["file"]) as film:
        frames = [frame.convert("RGBA") for frame in ImageSequence.Iterator(film)]
        assert (film.size, film.info["loop"]) == ((288, 288), 0)
    assert (len(frames), len({frame.tobytes() for frame in frames})) == (4, 3)
    assert {frame.getpixel((0, 287))[3] for frame in frames} == {0}


def test_an_mp4_is_one_that_phones_play(sandbox):
    require("ffmpeg", "ffprobe")
    sandbox.install("ffmpeg", f'exec {find_program("ffmpeg")} "$@"')
    file = data("avatar", "5a1c8e3", "--mp4", "--walk")["file"]
    facts = ["-show_entries", "stream=width,pix_fmt,duration", "-of", "csv=p=0"]
    assert sandbox.run(find_program("ffprobe"), *facts, file).stdout.strip() == "384,yuv420p,4.000000"


def test_without_ffmpeg_the_gif_is_offered():
    assert "--gif" in refusal("avatar", "ann", "--mp4", env={"PATH": ""})["message"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("5a1c8e",), "has 6"),
        (("--gif", "--out", "a.mp4"), "one format"),
        (("--out", "a.png"), "ends in .svg"),
    ],
)
def test_what_is_ambiguous_is_refused(arguments, words):
    assert words in refusal("avatar", *arguments, exit_code=2)["message"]
