"""The sprite file format, which docs/pets.md describes: frames in characters, or one letter a pixel."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from tomville.art.frames import AGENT, POSES, Frame, Pixels, Run, Sprite, frame_of, joined, quarters_of
from tomville.art.mistakes import Mistake, Mistakes
from tomville.art.sprite_text import UNNAMED, Block, Line, Parts, parts_of
from tomville.art.widths import COVERED, cells

MOST_CELLS = 32
MOST_FRAMES = 64
TRANSPARENT = "."
LIMIT = f"a sprite has at most {MOST_CELLS} × {MOST_CELLS} cells and {MOST_FRAMES} frames"

_LINE_LENGTH = 100

# A frame in pixels: its rows, as palette letters.
Letters = Sequence[str]
_LazyFrame = Callable[[], Frame]


class _Poses(Mapping[str, tuple[Frame, ...]]):
    """A pose is turned into cells when it is first asked for, since the office's first frame needs few."""

    def __init__(self, lazy: dict[str, tuple[_LazyFrame, ...]]) -> None:
        self._lazy = lazy
        self._frames: dict[str, tuple[Frame, ...]] = {}

    def __getitem__(self, pose: str) -> tuple[Frame, ...]:
        if pose not in self._frames:
            self._frames[pose] = tuple(draw() for draw in self._lazy[pose])
        return self._frames[pose]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lazy)

    def __len__(self) -> int:
        return len(self._lazy)


def parse_sprite(text: str) -> Sprite:
    """Raises Mistakes."""
    parts = parts_of(text)
    if not parts.blocks:
        raise Mistakes(*parts.mistakes or [Mistake("there is no frame in it")])
    width, height, frames = (_in_pixels if parts.across else _in_characters)(parts)
    if parts.mistakes:
        raise Mistakes(*parts.mistakes)
    poses: dict[str, tuple[_LazyFrame, ...]] = {}
    for pose, frame in frames:
        poses[pose] = (*poses.get(pose, ()), frame)
    poses.setdefault("standing", (frames[0][1],))
    if UNNAMED in poses:
        poses.setdefault("walking", poses.pop(UNNAMED))
    # A tile is two cells wide.
    drawn = _Poses({pose: poses[pose] for pose in POSES if pose in poses})
    return Sprite(width + width % 2, height, drawn, parts.palette)


def pixel_file(poses: Mapping[str, Sequence[Letters]], palette: Mapping[str, str]) -> str:
    """The text of a sprite file, with each pose's frames side by side."""
    sections = ["[pixels]"]
    for pose, frames in poses.items():
        abreast = _LINE_LENGTH // (len(frames[0][0]) + 2)
        strips = [frames[at : at + abreast] for at in range(0, len(frames), abreast)]
        drawn = ["\n".join("  ".join(rows) for rows in zip(*strip, strict=True)) for strip in strips]
        sections.append(f"[{pose}]\n" + "\n---\n".join(drawn))
    sections.append(
        "\n".join(["[palette]", *(f'{letter} = "{colour}"' for letter, colour in palette.items())])
    )
    return "\n\n".join(sections) + "\n"


def _in_pixels(parts: Parts) -> tuple[int, int, list[tuple[str, _LazyFrame]]]:
    top = parts.blocks[0].lines
    width, height = len(top[0].text.split()[0]), len(top)
    columns = -(-width // parts.across)
    counts = [len(block.lines[0].text.split()) for block in parts.blocks]
    _check_limits(parts.blocks, counts, columns, 2 * MOST_CELLS)
    frames: list[tuple[str, _LazyFrame]] = []
    for block, count in zip(parts.blocks, counts, strict=True):
        parts.mistakes.extend(_height_mistakes(block, height))
        rows = [_pixel_rows(line, count, width, parts) for line in block.lines]
        for place, pixels in enumerate(zip(*rows, strict=False)):
            parts.mistakes.extend(_cell_mistakes(block, place, pixels, parts.across))
            frames.append((block.pose, partial(frame_of, pixels, parts.across)))
    return columns, (height + 1) // 2, frames


def _cell_mistakes(block: Block, place: int, pixels: Pixels, across: int) -> Iterator[Mistake]:
    for x, y, quarters in quarters_of(pixels, across) if across > 1 else ():
        if len(set(quarters)) > 2:
            line = block.lines[max(0, 2 * y - len(pixels) % 2)]
            start = list(re.finditer(r"\S+", line.text))[place].start()
            text = "a cell of 2 × 2 letters can show only two colours, `.` being one"
            yield Mistake(text, line.number, start + x * across + 1)


def _pixel_rows(line: Line, count: int, width: int, parts: Parts) -> list[list[str | None]]:
    """The line's row of each of the frames that stand side by side."""
    words = list(re.finditer(r"\S+", line.text))
    if len(words) != count:
        text = f"the frames side by side are {len(words)} here and {count} above; `.` is an empty pixel"
        parts.mistakes.append(Mistake(text, line.number, words[min(count, len(words) - 1)].start() + 1))
        return []
    rows, known = [], {TRANSPARENT, *parts.palette}
    for word in words:
        if len(word[0]) != width:
            text = f"this row has {len(word[0])} pixels, the first has {width}"
            parts.mistakes.append(Mistake(text, line.number, word.start() + 1))
        letters = word[0][:width]
        if not known.issuperset(letters):
            for column, letter in enumerate(letters, word.start() + 1):
                _colour(letter, line.number, column, parts)
        rows.append(list(map(parts.palette.get, letters)))
    return rows


def _in_characters(parts: Parts) -> tuple[int, int, list[tuple[str, _LazyFrame]]]:
    counts = [1] * len(parts.blocks)
    _check_limits(parts.blocks, counts, 0, MOST_CELLS)
    lines = [line for block in parts.blocks for line in block.lines]
    if doubtful := [mistake for line in lines for mistake in _width_mistakes(line)]:
        raise Mistakes(*parts.mistakes, *doubtful)
    left, right, colours_left = _grids(lines, parts)
    _check_limits(parts.blocks, counts, right - left, MOST_CELLS)
    height = len(parts.blocks[0].lines)
    frames: list[tuple[str, _LazyFrame]] = []
    for block in parts.blocks:
        parts.mistakes.extend(_height_mistakes(block, height))
        rows = [_runs(line, y, range(left, right), colours_left, parts) for y, line in enumerate(block.lines)]
        frames.append((block.pose, partial(joined, [run for row in rows for run in row])))
    return right - left, height, frames


def _grids(lines: list[Line], parts: Parts) -> tuple[int, int, int]:
    """Where the shape starts and ends, and where the colours start: the widest gap parts them."""
    inked = sorted({x for line in lines for x, cell in enumerate(cells(line.text)) if cell != " "})
    end = inked[-1] + 1
    if not parts.palette:
        return inked[0], end, end
    gap, before, after = max(((b - a, a, b) for a, b in pairwise(inked)), default=(0, 0, 0))
    if gap < 2:
        text = (
            "there is no grid of colour letters beside the shape; for one letter a pixel, start with [pixels]"
        )
        raise Mistakes(*parts.mistakes, Mistake(text, lines[0].number, len(lines[0].text) + 1))
    return inked[0], before + 1, after


def _runs(line: Line, y: int, shape: range, colours_left: int, parts: Parts) -> Iterator[Run]:
    row = cells(line.text)
    colours = {
        x - colours_left: _colour(letter, line.number, len("".join(row[:x])) + 1, parts)
        for x, letter in enumerate(row)
        if x >= colours_left
    }
    drawn = row[shape.start : shape.stop]
    inked = [x for x, cell in enumerate(drawn) if cell != " "]
    # The spaces within a row of ASCII are the pet's body, which the floor must not show through.
    is_solid = inked and "".join(drawn).isascii()
    for x in range(inked[0], inked[-1] + 1) if is_solid else inked:
        if drawn[x] != COVERED:
            yield Run(x, y, drawn[x], colours.get(x) or AGENT)


def _colour(letter: str, line: int, column: int, parts: Parts) -> str | None:
    if letter not in (" ", TRANSPARENT) and letter not in parts.palette:
        text = f"the colour `{letter}` is not in [palette]"
        if all(mistake.text != text for mistake in parts.mistakes[-MOST_FRAMES:]):
            parts.mistakes.append(Mistake(text, line, column))
    return parts.palette.get(letter)


def _width_mistakes(line: Line) -> Iterator[Mistake]:
    if len(line.text) > 8 * MOST_CELLS:
        yield Mistake(LIMIT, line.number)
    elif "".join(cells(line.text)) != line.text:
        ends = range(1, len(line.text) + 1)
        column = next(end for end in ends if "".join(cells(line.text[:end])) != line.text[:end])
        character = line.text[column - 1]
        what = "a tab; use spaces" if character == "\t" else f"U+{ord(character):04X}"
        yield Mistake(f"terminals disagree on the width of {what}", line.number, column)


def _height_mistakes(block: Block, height: int) -> Iterator[Mistake]:
    if len(block.lines) != height:
        yield Mistake(
            f"this frame's height is {len(block.lines)}, the first's is {height}", block.lines[0].number, 1
        )


def _check_limits(blocks: list[Block], counts: list[int], width: int, most_lines: int) -> None:
    frames = 0
    for block, count in zip(blocks, counts, strict=True):
        frames += count
        if width > MOST_CELLS or len(block.lines) > most_lines or frames > MOST_FRAMES:
            raise Mistakes(Mistake(LIMIT, block.lines[0].number))
