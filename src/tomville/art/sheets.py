"""The browser's pixel art, read from `data/fine`, where `legend.toml` explains each key."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tomville.art.colours import mix

Picture = list[list[str]]
Colours = Mapping[str, str]

_FOLDER = Path(__file__).parent / "data" / "fine"

_mixed = lru_cache(maxsize=4096)(mix)


class Paint(NamedTuple):
    """Two of a theme's colours, mixed. With no base, the tint goes over what is there already."""

    base: str
    tint: str
    share: float


class Drawing(NamedTuple):
    # A letter for each pixel. One that is not in the legend leaves what is there.
    rows: tuple[str, ...]
    legend: dict[str, Paint]
    repeats: tuple[int, ...]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    def fitted(self, width: int, height: int) -> "Drawing":
        x, y, across, down = self.repeats
        rows = ["".join(row[at] for at in _spread(self.width, x, across, width)) for row in self.rows]
        return self._replace(rows=tuple(rows[at] for at in _spread(self.height, y, down, height)))

    def mirrored(self) -> "Drawing":
        return self._replace(rows=tuple(row[::-1] for row in self.rows))

    def stamp(self, picture: Picture, x: int, y: int, colours: Colours) -> None:
        """What would fall off the right or the bottom is left out."""
        solid = {
            letter: _mixed(colours[base], colours[tint], share)
            for letter, (base, tint, share) in self.legend.items()
            if base
        }

        def veiled(under: str, letter: str) -> str:
            paint = self.legend.get(letter)
            return _mixed(under, colours[paint.tint], paint.share) if paint else under

        for letters, row in zip(self.rows, picture[y:], strict=False):
            span = slice(x, x + len(letters))
            row[span] = [
                solid.get(letter) or veiled(under, letter)
                for letter, under in zip(letters, row[span], strict=False)
            ]


def blank(width: int, height: int) -> Picture:
    return [[""] * width for _ in range(height)]


@cache
def drawings(sheet: str) -> dict[str, tuple[Drawing, ...]]:
    """The frames of everything in one file."""
    tables = _read(sheet)
    letters = _read("legend") | tables.pop("legend", {})
    legend = {
        letter: Paint(paint, paint, 0) if isinstance(paint, str) else Paint(*paint)
        for letter, paint in letters.items()
    }
    return {name: _frames(legend, **table) for name, table in tables.items()}


def _read(sheet: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{sheet}.toml").read_text("utf-8"))


def _frames(legend: dict[str, Paint], pixels: str, repeats: Sequence[int] = ()) -> tuple[Drawing, ...]:
    used = {letter: legend[letter] for letter in set(pixels) - set(".k\n")}
    frames = (tuple(frame.split()) for frame in pixels.split("\n\n"))
    return tuple(Drawing(rows, used, tuple(repeats or (0, 0, len(rows[0]), len(rows)))) for rows in frames)


@lru_cache(maxsize=256)
def _spread(length: int, start: int, period: int, wanted: int) -> list[int]:
    """Which of its own pixels goes in each place, when a line is brought to the wanted length."""
    middle = (start + at % period for at in range(wanted - length + period))
    return [*range(start), *middle, *range(start + period, length)][:wanted]
