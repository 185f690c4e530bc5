"""Draws the browser's pets as a PNG: `python scripts/fine_pet_sheet.py docs/images/fine-pets.png`."""

import sys
from pathlib import Path

from PIL import Image, ImageColor

from tomville.art.fine import fine_pet
from tomville.art.frames import POSES
from tomville.art.pets import PETS
from tomville.art.sprites import BUILT_IN, Wardrobe
from tomville.art.themes import DEFAULT_THEME, load_theme

THEME = load_theme(DEFAULT_THEME)
COLUMNS = [*PETS, "3391957", "b8d1610"]
# Each with its pose, and whether it is small.
ROWS = [*((pose, False) for pose in POSES), ("standing", True)]
PITCH, MARGIN, ZOOM = 22, 2, 4


def main() -> None:
    size = PITCH * len(COLUMNS) + 2 * MARGIN, PITCH * len(ROWS) + 2 * MARGIN
    sheet = Image.new("RGB", size, THEME["carpet"])
    for column, pet in enumerate(COLUMNS):
        for row, (pose, small) in enumerate(ROWS):
            drawn = fine_pet(Wardrobe(BUILT_IN), pet, THEME.agent_colour(column), THEME, small=small)
            frame = drawn.poses[pose][-1 if pose in ("jumping", "running") else 0]
            inset = MARGIN + (PITCH - len(frame)) // 2
            for y, colours in enumerate(frame, PITCH * row + inset):
                for x, colour in enumerate(colours, PITCH * column + inset):
                    sheet.putpixel((x, y), ImageColor.getrgb(colour or THEME["carpet"]))
    enlarged = sheet.resize((ZOOM * sheet.width, ZOOM * sheet.height), Image.Resampling.NEAREST)
    enlarged.save(Path(sys.argv[1]), optimize=True)


if __name__ == "__main__":
    main()
