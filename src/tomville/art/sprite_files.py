"""The sprite file format: frames between `---` lines, a colour grid beside each, and a `[palette]`."""

import re
import tomllib
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from tomville.art.colours import is_colour
from tomville.art.widths import cells

MOST_CELLS = 32
MOST_FRAMES = 64


class Run(NamedTuple):
    """Neighbouring characters of one colour. With no colour they take the agent's."""

    x: int
    y: int
    text: str
    colour: str | None


class Sprite(NamedTuple):
    width: int
    height: int
    frames: tuple[tuple[Run, ...], ...]


class _Line(NamedTuple):
    number: int
    cells: tuple[str, ...]


def parse_sprite(text: str) -> Sprite:
    """Raises ValueError with the mistake in words."""
    drawing, _, palette_text = text.partition("[palette]")
    palette = _palette(palette_text)
    frames = _frames(drawing)
    inked = sorted(
        {x for frame in frames for line in frame for x, cell in enumerate(line.cells) if cell != " "}
    )
    left, right, colours_left = _grids(inked, coloured=bool(palette))
    # Editors strip trailing spaces, so an odd width is rounded up to whole tiles.
    width, height = (right - left + 1) // 2 * 2, len(frames[0])
    if max(width, height) > MOST_CELLS or len(frames) > MOST_FRAMES:
        raise ValueError(f"a sprite has at most {MOST_CELLS} × {MOST_CELLS} cells and {MOST_FRAMES} frames")
    drawn = []
    for frame in frames:
        if len(frame) != height:
            raise ValueError(
                f"line {frame[0].number}: this frame has {len(frame)} rows, the first has {height}"
            )
        runs: list[Run] = []
        for y, line in enumerate(frame):
            colours = [_colour(letter, palette, line.number) for letter in line.cells[colours_left:]]
            runs += _runs(line.cells[left:right], colours, y)
        drawn.append(tuple(runs))
    return Sprite(width, height, tuple(drawn))


def _palette(text: str) -> dict[str, str]:
    try:
        palette = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"in [palette]: {error}") from None
    for letter, colour in palette.items():
        if len(letter) != 1 or not is_colour(colour):
            raise ValueError(f'in [palette]: `{letter}` must be one letter with a colour like "#ff8800"')
    return palette


def _frames(drawing: str) -> list[list[_Line]]:
    frames: list[list[_Line]] = [[]]
    for number, line in enumerate(drawing.splitlines(), 1):
        if line.strip() == "---":
            frames.append([])
        elif line.strip() and not re.match(r"# +[A-Za-z]{2}", line):
            if "".join(cells(line)) != unicodedata.normalize("NFC", line):
                raise ValueError(f"line {number}: terminals disagree on the width of a character here")
            frames[-1].append(_Line(number, cells(line)))
    if not all(frames):
        raise ValueError("a frame is empty")
    return frames


def _grids(inked: list[int], *, coloured: bool) -> tuple[int, int, int]:
    """Where the shape starts and ends, and where the colours start: the widest gap parts them."""
    end = inked[-1] + 1
    if not coloured:
        return inked[0], end, end + MOST_CELLS
    gaps = [(after - before, before, after) for before, after in pairwise(inked)]
    gap, before, after = max(gaps, default=(0, 0, 0))
    if gap < 2:
        raise ValueError("there is a [palette], but no grid of colour letters beside the shape")
    return inked[0], before + 1, after


def _colour(letter: str, palette: dict[str, str], line: int) -> str | None:
    if letter != " " and letter not in palette:
        raise ValueError(f"line {line}: the colour `{letter}` is not in [palette]")
    return palette.get(letter)


def _runs(shape: tuple[str, ...], colours: list[str | None], y: int) -> list[Run]:
    runs: list[Run] = []
    for x, cell in enumerate(shape):
        colour = colours[x] if x < len(colours) else None
        if not cell.strip():
            continue
        if runs and shape[x - 1] != " " and runs[-1].colour == colour:
            runs[-1] = runs[-1]._replace(text=runs[-1].text + cell)
        else:
            runs.append(Run(x, y, cell, colour))
    return runs
