"""PNG sprite sheets."""

import random
from pathlib import Path

import pytest
from PIL import Image

from tests.cli.running import data, refusal
from tomville.art.frames import pixels_of
from tomville.art.sprites import read_sprite

RED, BLUE = "#ff0000", "#0000ff"
FRAMES = [[[None, RED], [BLUE, None]], [[RED, None], [BLUE, None]]]
FRAMES = [[[None] * 4, *([None, *row, None] for row in frame), [None] * 4] for frame in FRAMES]


def sheet(ground="#00000000", rows=1):
    image = Image.new("RGBA", (8, 4 * rows), ground)
    for number, frame in enumerate(FRAMES):
        for x, y in ((x, y) for x in range(4) for y in range(4 * rows) if frame[y % 4][x]):
            image.paste(frame[y % 4][x], (4 * number + x, y, 4 * number + x + 1, y + 1))
    return image


def imported(image, *options):
    image.save("My pet.png")
    return read_sprite(Path(data("pets", "import", "My pet.png", *options)["files"][0]))


@pytest.mark.parametrize(
    ("image", "options"),
    [
        (sheet(), ()),
        (sheet().quantize(), ("--frames", 2)),
        (sheet("#ff00ff").convert("RGB"), ()),
        (sheet().resize((80, 40), Image.Resampling.NEAREST), ("--size", "4x4")),
    ],
    ids=["transparent", "indexed", "on a background", "enlarged"],
)
def test_pixel_art_comes_in_exactly(image, options):
    sprite = imported(image, *options)
    assert [pixels_of(frame, 4, 2) for frame in sprite.loop("walking")] == FRAMES
    assert data("pets", "list")["pets"][-1]["name"] == "My-pet"


def test_each_row_is_a_pose_and_an_empty_frame_is_left_out():
    image = sheet(rows=2)
    image.paste("#00000000", (4, 4, 8, 8))
    sprite = imported(image, "--poses", "walking, Sleeping")
    assert {pose: len(loop) for pose, loop in sprite.poses.items()} == {
        "standing": 1,
        "walking": 2,
        "sleeping": 1,
    }


def test_a_painting_is_scaled_down_to_fewer_colours():
    image = Image.frombytes("RGB", (300, 90), random.Random(1).randbytes(300 * 90 * 3))
    sprite = imported(image, "--frames", 3, "--size", "32x32")
    assert (sprite.width, sprite.height, len(sprite.loop("walking"))) == (32, 16, 3)
    assert 1 < len(sprite.palette) <= 52


@pytest.mark.parametrize(
    ("image", "options", "words"),
    [
        (sheet(), ("--frames", 3), "does not part into 3 × 1"),
        (sheet(), ("--frames", 0), "does not part"),
        (sheet(), ("--frames", 65), "64 frames"),
        (sheet().resize((80, 40)), (), "Add --size"),
        (Image.new("RGBA", (8, 4)), (), "nothing drawn"),
        (Image.new("1", (5000, 1)), (), "4096 pixels"),
    ],
)
def test_a_sheet_that_will_not_do_is_refused_with_the_cause(sprites, image, options, words):
    image.save("pet.png")
    assert words in refusal("pets", "import", "pet.png", *options)["message"]
    assert not sprites.exists()


def test_a_file_that_is_no_whole_png_is_refused():
    sheet().save("gif.png", "GIF")
    sheet().save(cut := Path("cut.png"))
    cut.write_bytes(cut.read_bytes()[:50])
    assert all("not a PNG" in refusal("pets", "import", name)["message"] for name in ("gif.png", "cut.png"))
