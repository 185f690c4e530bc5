"""A piece of text with its colours and its place, counted in a terminal's cells."""

from typing import Literal, NamedTuple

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


class Stamp(NamedTuple):
    x: int
    y: int
    text: str
    ink: Ink
    kind: Kind = ""
    # The pet, phone or card that it belongs to.
    whose: str = ""


def on_screen(tiles: Rect) -> Rect:
    return Rect(tiles.x * 2, tiles.y + BAR, tiles.width * 2, tiles.height)


def shown(cells: Rect | None) -> Rect | None:
    """Where cells of the room are on the screen."""
    return cells and Rect(cells.x, cells.y + BAR, cells.width, cells.height)


def centred(area: Rect, text: str, ink: Ink, down: int = 0, kind: Kind = "") -> Stamp:
    return Stamp(area.x + (area.width - len(text) + 1) // 2, area.y + down, text, ink, kind)
