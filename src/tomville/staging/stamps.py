"""A piece of text with its colours and its place, counted in a terminal's cells."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tomville.art.widths import cut, width
from tomville.world.geometry import Rect

# Rows at the top for the title, and at the bottom for the keys.
BAR = 1

# What a stamp stands for, so that a front end with pixels can draw the thing itself.
# A `flourish` only makes up for a terminal's lack of them, and is left out there.
Kind = Literal[
    "",
    "alarm",
    "card",
    "envelope",
    "flourish",
    "mail",
    "note",
    "parcel",
    "pile",
    "plate",
    "question",
    "snore",
    "speech",
    "thought",
    "tick",
]


class Ink(NamedTuple):
    colour: str
    # None keeps the background that is there.
    ground: str | None = None
    bold: bool = False
    # Drawn in reverse where there is no colour to set it apart.
    stands_out: bool = False


Piece = tuple[str, Ink]
Pieces = Sequence[Piece]


class Stamp(NamedTuple):
    x: int
    y: int
    text: str
    ink: Ink
    kind: Kind = ""
    # The pet, phone or card that it belongs to.
    whose: str = ""


def on_screen(tiles: Rect) -> Rect:
    """Where tiles of the room are on the screen."""
    return Rect(tiles.x * 2, tiles.y + BAR, tiles.width * 2, tiles.height)


def cells_on_screen(cells: Rect | None) -> Rect | None:
    return cells and Rect(cells.x, cells.y + BAR, cells.width, cells.height)


def centred(area: Rect, text: str, ink: Ink, down: int = 0, kind: Kind = "") -> Stamp:
    return Stamp(area.x + (area.width - len(text) + 1) // 2, area.y + down, text, ink, kind)


def cells_of(pieces: Iterable[Piece]) -> int:
    return sum(width(text) for text, _ in pieces)


def line(x: int, y: int, room: int, pieces: Pieces, ground: str | None = None) -> list[Stamp]:
    """The pieces one after another, in at most `room` cells."""
    stamps = []
    for text, ink in pieces:
        if room <= 0:
            break
        kept = cut(text, room)
        stamps.append(Stamp(x, y, kept, ink if ink.ground else Ink(ink.colour, ground, ink.bold)))
        x, room = x + width(text), room - width(text)
    return stamps
