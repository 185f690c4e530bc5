"""Shares the screen out between the room and the panels."""

from typing import NamedTuple

from tomville.staging.stamps import BAR
from tomville.world.geometry import Rect
from tomville.world.plan import SMALLEST_ROOM

_NARROWEST_LANDSCAPE = 72
_NARROWEST_PANEL = 24
_FEWEST_PANEL_ROWS = 5


class Arrangement(NamedTuple):
    # None on a screen too small for it. It always starts at the left edge, just under the title.
    room: Rect | None
    sidebar: Rect

    @property
    def tiles(self) -> tuple[int, int]:
        return (self.room.width // 2, self.room.height) if self.room else SMALLEST_ROOM


def arrange(width: int, height: int, layout: str) -> Arrangement:
    body = Rect(0, BAR, width, max(0, height - 2 * BAR))
    # A cell is about twice as high as it is wide.
    looks_wide = width >= _NARROWEST_LANDSCAPE and width >= 2.2 * height
    if layout == "landscape" or (layout == "auto" and looks_wide):
        room = body._replace(width=(width - min(46, max(_NARROWEST_PANEL, width * 26 // 100))) // 2 * 2)
        sidebar = body._replace(x=room.right, width=width - room.width)
    else:
        room = Rect(
            0, BAR, width // 2 * 2, body.height - min(16, max(_FEWEST_PANEL_ROWS, body.height * 3 // 10))
        )
        sidebar = body._replace(y=room.bottom, height=body.height - room.height)
    if room.width < 2 * SMALLEST_ROOM[0] or room.height < SMALLEST_ROOM[1]:
        return Arrangement(None, body)
    return Arrangement(room, sidebar)


def share_out(sidebar: Rect, wanted_rows: list[int]) -> list[Rect]:
    """One area for each panel: side by side in a low, wide sidebar, else stacked.

    Stacked panels get the rows they want as far as that leaves some for the last, which takes the rest.
    When only some fit side by side, the first lies above the others.
    """
    count = len(wanted_rows)
    abreast = sidebar.width // (_NARROWEST_PANEL + 8) if sidebar.width > 3 * sidebar.height else 1
    if 1 < abreast < count:
        first = sidebar._replace(height=min(wanted_rows[0], sidebar.height // 2))
        rest = sidebar._replace(y=first.bottom, height=sidebar.height - first.height)
        return [first, *share_out(rest, wanted_rows[1:])]
    if abreast >= count:
        edges = [sidebar.x + sidebar.width * at // count for at in range(count + 1)]
        return [sidebar._replace(x=edges[at], width=edges[at + 1] - edges[at]) for at in range(count)]
    areas = []
    y, end = (
        sidebar.y,
        sidebar.bottom - min(sidebar.height // 3, max(_FEWEST_PANEL_ROWS, sidebar.height // 4)),
    )
    for at, rows in enumerate(wanted_rows[:-1], 1):
        fair_share = max((end - y) // (count - at), end - y - sum(wanted_rows[at:-1]))
        areas.append(sidebar._replace(y=y, height=min(rows, fair_share)))
        y = areas[-1].bottom
    return [*areas, sidebar._replace(y=y, height=sidebar.bottom - y)]
