"""Draws the demo's office as a PNG: `python scripts/screenshot.py office.png`.

Needs Pillow, and the DejaVu Sans Mono and Noto Color Emoji fonts.
"""

import argparse
import queue
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from unittest import mock

from PIL import Image, ImageDraw, ImageFont

from tomville.actions.context import Context, scratch
from tomville.art.frames import BLOCKS
from tomville.art.widths import COVERED
from tomville.base import clock
from tomville.demo.script import story, ville_toml
from tomville.staging.stamps import Ink
from tomville.tui.canvas import Cell
from tomville.tui.office import Office
from tomville.tui.sheets.reception import Reception
from tomville.tui.slow_actions import SlowActions

FPS = 10
# The one size that Noto Color Emoji comes in.
EMOJI_SIZE = 109


@cache
def font(pattern: str, size: float) -> ImageFont.FreeTypeFont:
    found = subprocess.run(
        ["fc-match", "--format=%{file}", pattern], capture_output=True, text=True, check=True
    )
    return ImageFont.truetype(found.stdout, size)


@cache
def cell(character: str, ink: Ink, is_wide: bool, size: int) -> Image.Image:
    """`size` is a cell's width. It is twice as high."""
    image = Image.new("RGB", (size * (1 + is_wide), 2 * size), ink.ground)
    if is_wide:
        large = Image.new("RGBA", (136, 128))
        face = font("Noto Color Emoji", EMOJI_SIZE)
        ImageDraw.Draw(large).text((0, 0), character, font=face, embedded_color=True)
        emoji = large.resize(image.size, Image.Resampling.LANCZOS)
        image.paste(emoji, mask=emoji)
    elif character in BLOCKS:
        # Terminals draw these themselves, from edge to edge.
        for quarter in range(4):
            if BLOCKS.index(character) >> quarter & 1:
                x, y = quarter % 2 * size // 2, quarter // 2 * size
                image.paste(ink.colour, (x, y, x + size // 2, y + size))
    else:
        face = font("DejaVu Sans Mono" + ":bold" * ink.bold, size * 5 / 3)
        ImageDraw.Draw(image).text((0, 0), character, ink.colour, face)
    return image


def picture(rows: list[list[Cell]], size: int = 12) -> Image.Image:
    image = Image.new("RGB", (len(rows[0]) * size, len(rows) * 2 * size))
    for y, row in enumerate(rows):
        for x, (character, ink) in enumerate(row):
            if character != COVERED:
                is_wide = x + 1 < len(row) and row[x + 1][0] == COVERED
                image.paste(cell(character, ink, is_wide, size), (x * size, y * 2 * size))
    return image


def demo(
    shape: str, size: tuple[int, int], hour: int, seconds: float, **options: str
) -> Iterator[tuple[Context, Office]]:
    """Plays the demo without waiting, on a clock of its own, and pauses at each frame from `seconds` on."""
    start, frame, due = time.mktime((2026, 10, 16, hour, 41, 0, 0, 0, -1)), 0, 0.0

    def now() -> float:
        return start + frame / FPS

    with (
        mock.patch.object(clock, "now", now),
        tempfile.TemporaryDirectory() as folder,
        closing(scratch(Path(folder), ville_toml(shape))) as ctx,
        closing(ctx.reopened()) as player,
        closing(story(player)) as pauses,
    ):
        ctx.options = options
        ctx.refresh_settings()
        office = Office(ctx, *size)
        for pause in pauses:
            due += pause
            while frame < due * FPS:
                office.tick(1 / FPS)
                frame += 1
                if frame >= seconds * FPS:
                    office.changes()
                    yield ctx, office


def open_next_need(ctx: Context, office: Office) -> None:
    Reception(ctx, office, SlowActions(ctx, print), open_pane=print, start_agent=print).open_need(0)
    # Its buttons wake after a moment.
    for _ in range(10):
        office.tick(0.1)
    office.changes()


def open_page(ctx: Context, office: Office, maker: str, keys: Iterable[str] = ()) -> None:
    outcomes: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
    reception = Reception(ctx, office, SlowActions(ctx, outcomes.put), open_pane=print, start_agent=print)
    page = reception.open_page(maker)
    for key in ("", *keys):
        if page and key:
            page.press(key, None)
        # A page reads in the background, and one reading may lead to the next.
        with suppress(queue.Empty):
            while True:
                office.draw_sheet()
                office.tick(0)
                outcomes.get(timeout=1)()
    office.changes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--team", default="lead", help="the team's shape")
    parser.add_argument("--at", type=float, default=33.3, help="seconds into the demo")
    parser.add_argument("--hour", type=int, default=21, help="for the view from the windows")
    parser.add_argument("--size", type=int, nargs=2, default=(140, 40), metavar=("COLUMNS", "ROWS"))
    parser.add_argument("--style", default="blocks")
    parser.add_argument("--theme", default="night")
    parser.add_argument("--answering", action="store_true", help="with the dialog for what needs you")
    given = parser.parse_args()
    played = demo(given.team, given.size, given.hour, given.at, style=given.style, theme=given.theme)
    with closing(played):
        ctx, office = next(played)
        if given.answering:
            open_next_need(ctx, office)
        picture(office.canvas.rows).save(given.output, optimize=True)


if __name__ == "__main__":
    main()
