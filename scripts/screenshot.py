"""Draws the demo's office as a PNG: `python scripts/screenshot.py docs/images/office.png`.

Needs Pillow, and the DejaVu Sans Mono and Noto Color Emoji fonts.
"""

import argparse
import subprocess
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tomville.actions.context import Context, scratch
from tomville.art.widths import COVERED
from tomville.demo.script import VILLE_TOML, story
from tomville.tui.canvas import Cell
from tomville.tui.office import Office
from tomville.tui.sheets.reception import Reception
from tomville.tui.slow_actions import SlowActions

CELL_WIDTH, CELL_HEIGHT = 12, 24
FONT_SIZE = 20
# The one size that Noto Color Emoji comes in.
EMOJI_SIZE = 109

# Terminals draw these themselves, from edge to edge: (left, top, right, bottom) as shares of a cell.
UPPER_HALF = (0, 0, 1, 0.5)
BLOCKS = {
    "▀": [UPPER_HALF],
    "▄": [(0, 0.5, 1, 1)],
    "▆": [(0, 0.25, 1, 1)],
    "█": [(0, 0, 1, 1)],
    "▖": [(0, 0.5, 0.5, 1)],
    "▗": [(0.5, 0.5, 1, 1)],
    "▘": [(0, 0, 0.5, 0.5)],
    "▝": [(0.5, 0, 1, 0.5)],
    "▛": [UPPER_HALF, (0, 0.5, 0.5, 1)],
    "▜": [UPPER_HALF, (0.5, 0.5, 1, 1)],
}


@cache
def font(pattern: str, size: int) -> ImageFont.FreeTypeFont:
    found = subprocess.run(
        ["fc-match", "--format=%{file}", pattern], capture_output=True, text=True, check=True
    )
    return ImageFont.truetype(found.stdout, size)


@cache
def emoji(character: str) -> Image.Image:
    large = Image.new("RGBA", (136, 128))
    ImageDraw.Draw(large).text(
        (0, 0), character, font=font("Noto Color Emoji", EMOJI_SIZE), embedded_color=True
    )
    return large.resize((2 * CELL_WIDTH + 1, CELL_HEIGHT), Image.Resampling.LANCZOS)


def picture(rows: list[list[Cell]]) -> Image.Image:
    image = Image.new("RGB", (len(rows[0]) * CELL_WIDTH, len(rows) * CELL_HEIGHT))
    draw = ImageDraw.Draw(image)

    def block(x: int, y: int, shares: tuple[float, ...], colour: str | None) -> None:
        left, top, right, bottom = shares
        corner = ((x + left) * CELL_WIDTH, (y + top) * CELL_HEIGHT)
        draw.rectangle((corner, ((x + right) * CELL_WIDTH - 1, (y + bottom) * CELL_HEIGHT - 1)), colour)

    for y, row in enumerate(rows):
        for x, (_, ink) in enumerate(row):
            block(x, y, (0, 0, 1, 1), ink.ground)
        for x, (character, ink) in enumerate(row):
            corner = (x * CELL_WIDTH, y * CELL_HEIGHT)
            if character in BLOCKS:
                for shares in BLOCKS[character]:
                    block(x, y, shares, ink.colour)
            elif x + 1 < len(row) and row[x + 1][0] == COVERED:
                image.paste(emoji(character), corner, emoji(character))
            else:
                face = font("DejaVu Sans Mono" + ":bold" * ink.bold, FONT_SIZE)
                draw.text(corner, character, ink.colour, face)
    return image


def open_next_need(ctx: Context, office: Office) -> None:
    Reception(ctx, office, SlowActions(ctx, print), open_pane=print, start_agent=print).open_need(0)
    # Its buttons wake after a moment.
    for _ in range(10):
        office.tick(0.1)


def demo_at(
    seconds: float, width: int, height: int, *, answering: bool = False, **options: str
) -> list[list[Cell]]:
    """Plays the demo without waiting, up to that moment."""
    with tempfile.TemporaryDirectory() as folder, closing(scratch(Path(folder), VILLE_TOML)) as ctx:
        ctx.options = options
        ctx.refresh_settings()
        office = Office(ctx, width, height)
        with closing(ctx.reopened()) as player, closing(story(player)) as pauses:
            for pause in pauses:
                office.tick(0)
                office.tick(min(pause, seconds))
                if (seconds := seconds - pause) <= 0:
                    break
            if answering:
                open_next_need(ctx, office)
        office.changes()
        return office.canvas.rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--at", type=float, default=33.3, help="seconds into the demo")
    parser.add_argument("--size", type=int, nargs=2, default=(140, 40), metavar=("COLUMNS", "ROWS"))
    parser.add_argument("--style", default="emoji")
    parser.add_argument("--theme", default="night")
    parser.add_argument("--answering", action="store_true", help="with the dialog for what needs you")
    given = parser.parse_args()
    rows = demo_at(given.at, *given.size, answering=given.answering, style=given.style, theme=given.theme)
    picture(rows).save(given.output, optimize=True)


if __name__ == "__main__":
    main()
