"""Draws a list of panels. A new panel is anything that has the `Panel` methods."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tomville.art.widths import cut, width
from tomville.staging.look import Look
from tomville.staging.stamps import Ink, Stamp
from tomville.tui.arrangement import share_out
from tomville.tui.canvas import fill
from tomville.tui.targets import Target
from tomville.world.geometry import Rect


class Row(NamedTuple):
    pieces: Sequence[tuple[str, Ink]]
    # The agent that a tap on the row selects.
    agent: str = ""
    highlighted: bool = False
    # What a tap on the row does instead.
    action: str = ""


class Panel(Protocol):
    def title(self) -> str: ...

    def wanted_rows(self) -> int: ...

    def rows(self, columns: int, room: int) -> list[Row]:
        """At most `room` rows. What runs past `columns` cells is cut off."""


def sidebar(area: Rect, panels: Sequence[Panel], look: Look) -> tuple[list[Stamp], list[Target]]:
    stamps, targets = [], []
    areas = share_out(area, [panel.wanted_rows() + 2 for panel in panels])
    for panel, (x, top, columns, height) in zip(panels, areas, strict=True):
        if height < 1:
            continue
        heading = [(f" {panel.title()} ", look.ink("accent", bold=True))]
        rule = ("─" * (columns - width(heading[0][0]) - 1), look.ink("rule"))
        stamps += line(x, top, columns, [*heading, rule])
        for y, row in enumerate(panel.rows(columns - 1, height - 1), top + 1):
            if row.highlighted:
                stamps += fill(Rect(x, y, columns, 1), look.theme["selection"])
            stamps += line(
                x, y, columns - 1, row.pieces, look.theme["selection" if row.highlighted else "panel"]
            )
            if row.agent or row.action:
                targets.append(Target(Rect(x, y, columns, 1), row.action, row.agent))
    return stamps, targets


def line(
    x: int, y: int, room: int, pieces: Sequence[tuple[str, Ink]], ground: str | None = None
) -> list[Stamp]:
    """The pieces one after another, in at most `room` cells."""
    stamps = []
    for text, ink in pieces:
        if room <= 0:
            break
        kept = cut(text, room)
        stamps.append(Stamp(x, y, kept, ink if ink.ground else Ink(ink.colour, ground, ink.bold)))
        x, room = x + width(text), room - width(text)
    return stamps
