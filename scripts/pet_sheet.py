"""Draws every pet and some avatars as a PNG: `python scripts/pet_sheet.py docs/images/pets.png`."""

import sys
from pathlib import Path

from screenshot import picture

from tomville.art.avatars import Avatar
from tomville.art.frames import POSES, Frame, Run, frame_of
from tomville.art.painting import paint
from tomville.art.pets import PETS
from tomville.art.sprites import BUILT_IN, Wardrobe
from tomville.art.terminal import moved
from tomville.art.themes import DEFAULT_THEME, load_theme
from tomville.staging.stamps import Ink, Stamp
from tomville.tui.canvas import Canvas, fill
from tomville.world.geometry import Rect

THEME = load_theme(DEFAULT_THEME)
# Each with its heading, style, whether it is small, and pose.
COLUMNS = [
    *((pose, "blocks", False, pose) for pose in POSES),
    ("small", "blocks", True, "standing"),
    ("emoji", "emoji", False, "standing"),
    ("ascii", "ascii", False, "standing"),
    ("small", "ascii", True, "standing"),
]
NAME_WIDTH, COLUMN_WIDTH, ROW_HEIGHT = 10, 12, 5
AVATAR_WIDTH, AVATAR_HEIGHT = 20, 11
DNAS = ("3391957", "b8d1610", "45c2234", "5110a96", "af9b1ca", "8953b45", "ea01280")
WIDTH = NAME_WIDTH + COLUMN_WIDTH * len(COLUMNS)
AVATARS_TOP = ROW_HEIGHT * len(PETS) + 4


def pets() -> list[Run]:
    wardrobe = Wardrobe(BUILT_IN)
    runs = [Run(2, ROW_HEIGHT * row + 5, pet, THEME.agent_colour(row)) for row, pet in enumerate(PETS)]
    for column, (heading, style, small, pose) in enumerate(COLUMNS):
        middle = NAME_WIDTH + COLUMN_WIDTH * column + 4
        runs.append(Run(middle - len(heading) // 2, 1, heading, THEME["dim"]))
        for row, pet in enumerate(PETS):
            sprite = wardrobe.sprite(pet, style, small=small)
            frame = paint(sprite.frame(pose, pose in ("jumping", "running")), THEME, THEME.agent_colour(row))
            runs += moved(frame, middle - sprite.width // 2, ROW_HEIGHT * row + 7 - sprite.height)
    return runs


def avatar(number: int, dna: str) -> Frame:
    labelled = (*frame_of(Avatar(dna).portrait()[0]), Run(5, 9, dna, THEME["dim"]))
    return moved(labelled, 2 + AVATAR_WIDTH * number, AVATARS_TOP)


def main() -> None:
    runs = [*pets(), *(run for number, dna in enumerate(DNAS) for run in avatar(number, dna))]
    height = AVATARS_TOP + AVATAR_HEIGHT
    stamps = [Stamp(run.x, run.y, run.text, Ink(run.colour, run.ground)) for run in runs]
    canvas = Canvas(WIDTH, height, [*fill(Rect(0, 0, WIDTH, height), THEME["bar"]), *stamps], ())
    picture(canvas.rows).save(Path(sys.argv[1]), optimize=True)


if __name__ == "__main__":
    main()
