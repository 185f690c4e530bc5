"""The furniture, read from `data/props.toml`, which explains each key."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

# A theme colour's name for each pixel; None lets the room show.
Pixels = tuple[tuple[str | None, ...], ...]

_MIRROR_IMAGES = str.maketrans("┌┐└┘├┤╔╗╚╝╠╣[]", "┐┌┘└┤├╗╔╝╚╣╠][")


class Prop(NamedTuple):
    name: str
    # In tiles. A tile is two cells wide and one high, which is 2 × 2 pixels.
    width: int
    height: int
    pixels: Pixels
    lines: tuple[str, ...]
    solid: tuple[tuple[int, ...], ...]
    seats: tuple[tuple[int, ...], ...]
    parts: dict[str, list[int]]
    stretch: int = 0
    glow: tuple[int, ...] = ()
    motion: tuple[Pixels, ...] = ()
    is_mirrored: bool = False

    def mirrored(self) -> "Prop":
        cells = self.width * 2
        return self._replace(
            pixels=tuple(row[::-1] for row in self.pixels),
            lines=tuple(line.ljust(cells)[::-1].translate(_MIRROR_IMAGES) for line in self.lines),
            solid=tuple((self.width - x - w, y, w, h) for x, y, w, h in self.solid),
            seats=tuple((self.width - 1 - x, y) for x, y in self.seats),
            parts={name: [cells - x - w, y, w, h] for name, (x, y, w, h) in self.parts.items()},
            is_mirrored=not self.is_mirrored,
        )

    def widened(self, tiles: int) -> "Prop":
        """Its seat stays in the middle of what is added."""
        at, cells = self.stretch * 2, tiles * 2

        def box(edge: int, added: int, x: int, y: int, width: int, height: int) -> list[int]:
            return [x + added * (x > edge), y, width + added * (x <= edge < x + width), height]

        return self._replace(
            width=self.width + tiles,
            pixels=tuple(row[:at] + row[at : at + 1] * cells + row[at:] for row in self.pixels),
            lines=tuple(line[:at] + line[at : at + 1] * cells + line[at:] for line in self.lines),
            solid=tuple(tuple(box(self.stretch, tiles, *each)) for each in self.solid),
            seats=tuple((x + tiles // 2, y) for x, y in self.seats),
            parts={name: box(at, cells, *each) for name, each in self.parts.items()},
        )


@cache
def props() -> dict[str, Prop]:
    tables = tomllib.loads((Path(__file__).parent / "data" / "props.toml").read_text("utf-8"))
    legend = tables.pop("legend") | {".": None}
    return {name: _prop(name, table, legend) for name, table in tables.items()}


def _prop(name: str, table: dict[str, Any], legend: dict[str, str | None]) -> Prop:
    def coloured(drawing: str) -> Pixels:
        return tuple(tuple(map(legend.__getitem__, row)) for row in drawing.split())

    pixels = coloured(table["pixels"])
    return Prop(
        name,
        len(pixels[0]) // 2,
        len(pixels) // 2,
        pixels,
        tuple(table["lines"].splitlines()),
        tuple(map(tuple, table.get("solid", ()))),
        tuple(map(tuple, table.get("seats", ()))),
        table.get("parts", {}),
        table.get("stretch", 0),
        tuple(table.get("glow", ())),
        tuple(map(coloured, table.get("motion", ()))),
    )
