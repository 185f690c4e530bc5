"""Draws a list of panels. A new panel is anything that has the `Panel` methods."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tomville.art.widths import width
from tomville.staging.look import Look
from tomville.staging.stamps import Pieces, Stamp, line
from tomville.tui.arrangement import share_out
from tomville.tui.canvas import fill
from tomville.tui.targets import Target
from tomville.world.geometry import Rect


class Row(NamedTuple):
    pieces: Pieces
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
        title = f" {panel.title()} "
        rule = "─" * (columns - width(title) - 1)
        stamps += line(x, top, columns, [(title, look.ink("accent", bold=True)), (rule, look.ink("rule"))])
        for y, row in enumerate(panel.rows(columns - 1, height - 1), top + 1):
            if row.highlighted:
                stamps += fill(Rect(x, y, columns, 1), look.theme["selection"])
            stamps += line(
                x, y, columns - 1, row.pieces, look.theme["selection" if row.highlighted else "panel"]
            )
            if row.agent or row.action:
                targets.append(Target(Rect(x, y, columns, 1), row.action, row.agent))
    return stamps, targets
