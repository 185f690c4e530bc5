"""Makes the office's animation, and pictures of its shapes and screens: `python scripts/animation.py DIR`."""

import argparse
from contextlib import closing
from itertools import islice
from pathlib import Path

from PIL import Image
from screenshot import FPS, demo, open_page, picture

SIZE = (140, 40)
CELL = 8
# The stretch of the demo in which cards are handed out, an agent asks, and the first work comes back.
START, SECONDS, HOUR = 12, 30, 18
# For each shape, a moment of its demo that shows it well, and the hour.
MOMENTS = {
    "pipeline": (82.4, 12),
    "pair": (57.9, 18),
    "fanout": (26.6, 6),
    "peers": (19.4, 21),
    "lead": (41, 12),
}
# Each screen, and the keys that bring up something worth showing.
SCREENS = {
    "conversations:Conversations": ("home",),
    "org_chart:OrgChart": (),
    "docs:Docs": (),
    "calendar:Calendar": (),
}
SCREEN_SIZE, SCREEN_SECONDS = (120, 32), 36
MARGIN = 8


def animate(file: Path) -> None:
    with closing(demo("lead", SIZE, HOUR, START, style="blocks")) as played:
        frames = [picture(office.canvas.rows, CELL) for _, office in islice(played, SECONDS * FPS)]
    # One palette for all, so that a frame holds only what changed.
    samples = frames[:: 3 * FPS]
    palette = _tiled(samples, 1).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(file, save_all=True, append_images=rest, duration=1000 // FPS, loop=0, optimize=True)


def show_shapes(file: Path) -> None:
    rooms = []
    for shape, (seconds, hour) in MOMENTS.items():
        with closing(demo(shape, SIZE, hour, seconds, style="blocks")) as played:
            _, office = next(played)
            plan = office.world.plan
            rooms.append(picture([row[: 2 * plan.width] for row in office.canvas.rows[1:-1]], CELL))
    _tiled(rooms, 2).save(file, optimize=True)


def show_screens(file: Path) -> None:
    screens = []
    with closing(demo("lead", SCREEN_SIZE, HOUR, SCREEN_SECONDS, style="blocks")) as played:
        ctx, office = next(played)
        for page, keys in SCREENS.items():
            open_page(ctx, office, f"tomville.tui.pages.{page}", keys)
            screens.append(picture(office.canvas.rows))
    _tiled(screens, 2).save(file, optimize=True)


def _tiled(images: list[Image.Image], columns: int) -> Image.Image:
    """A short last row is centred."""
    width, height = images[0].width + MARGIN, images[0].height + MARGIN
    rows = [images[at : at + columns] for at in range(0, len(images), columns)]
    sheet = Image.new("RGB", (columns * width - MARGIN, len(rows) * height - MARGIN), "#14131f")
    for y, row in enumerate(rows):
        for x, image in enumerate(row):
            sheet.paste(image, (x * width + (columns - len(row)) * width // 2, y * height))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    animate(folder / "office.gif")
    show_shapes(folder / "office-shapes.png")
    show_screens(folder / "screens.png")


if __name__ == "__main__":
    main()
