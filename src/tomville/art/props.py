"""The furniture, read from `data/props.toml`, which explains each key."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


class Prop(NamedTuple):
    name: str
    # In tiles. A tile is two cells wide and one high, which is 2 × 2 pixels.
    width: int
    height: int
    # A theme colour's name for each pixel; None lets the room show.
    pixels: tuple[tuple[str | None, ...], ...]
    lines: tuple[str, ...]
    solid: tuple[tuple[int, ...], ...]
    seats: tuple[tuple[int, ...], ...]
    parts: dict[str, list[int]]


@cache
def props() -> dict[str, Prop]:
    tables = tomllib.loads((Path(__file__).parent / "data" / "props.toml").read_text("utf-8"))
    legend = tables.pop("legend") | {".": None}
    return {name: _prop(name, table, legend) for name, table in tables.items()}


def _prop(name: str, table: dict[str, Any], legend: dict[str, str | None]) -> Prop:
    pixels = tuple(tuple(legend[letter] for letter in row) for row in table["pixels"].split())
    return Prop(
        name,
        len(pixels[0]) // 2,
        len(pixels) // 2,
        pixels,
        tuple(table["lines"].splitlines()),
        tuple(map(tuple, table.get("solid", ()))),
        tuple(map(tuple, table.get("seats", ()))),
        table.get("parts", {}),
    )
