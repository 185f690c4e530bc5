"""Turns painted runs into lines for a terminal, outside the office."""

import os
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from tomville.art.colours import nearest_of_256
from tomville.art.frames import Frame, Run
from tomville.art.widths import cells

Depth = Literal["none", "256", "true"]

_Cell = tuple[str, str | None, str | None]


class Card(NamedTuple):
    """A small picture. Later runs lie over earlier ones."""

    width: int
    height: int
    runs: Frame
    ground: str | None = None


def terminal_depth() -> Depth:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return "none"
    return "true" if os.environ.get("COLORTERM") in ("truecolor", "24bit") else "256"


def moved(frame: Iterable[Run], right: int, down: int) -> Frame:
    return tuple(run._replace(x=run.x + right, y=run.y + down) for run in frame)


def lines_of(cards: Sequence[Card], depth: Depth, columns: int, gap: int = 0) -> list[str]:
    """The cards side by side, in as many rows as `columns` makes necessary."""
    shelves: list[list[Card]] = []
    for card in cards:
        if shelves and sum(each.width + gap for each in shelves[-1]) + card.width <= columns:
            shelves[-1].append(card)
        else:
            shelves.append([card])
    lines = []
    for shelf in shelves:
        height = max(card.height for card in shelf)
        drawn = [[_line(row, depth) for row in _grid(card, height)] for card in shelf]
        lines += [(" " * gap).join(parts).rstrip() for parts in zip(*drawn, strict=True)]
        lines += [""] * bool(gap and shelf is not shelves[-1])
    return lines


def _grid(card: Card, height: int) -> list[list[_Cell]]:
    """A card that is lower than its neighbours stands on the same floor."""
    grid: list[list[_Cell]] = [[(" ", None, card.ground)] * card.width for _ in range(height)]
    for run in card.runs:
        row = grid[run.y + height - card.height]
        for x, cell in enumerate(cells(run.text), run.x):
            row[x] = cell, run.colour, run.ground or row[x][2]
    return grid


def _line(row: list[_Cell], depth: Depth) -> str:
    parts = []
    for (colour, ground), group in groupby(row, key=lambda cell: cell[1:]):
        text = "".join(cell[0] for cell in group)
        inks = () if depth == "none" else ((38, colour), (48, ground))
        codes = [_code(layer, each, depth) for layer, each in inks if each]
        parts.append(f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes else text)
    return "".join(parts)


def _code(layer: int, colour: str, depth: Depth) -> str:
    if depth == "256":
        return f"{layer};5;{nearest_of_256(colour)}"
    return ";".join(map(str, (layer, 2, *bytes.fromhex(colour[1:]))))
