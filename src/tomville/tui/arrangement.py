"""Shares the screen out between the room and the panels."""

import math
from itertools import pairwise
from typing import NamedTuple

from tomville.staging.stamps import BAR
from tomville.world.geometry import Rect
from tomville.world.plan import SMALLEST_ROOM

_NARROWEST_LANDSCAPE = 72
_NARROWEST_PANEL = 24
_FEWEST_PANEL_ROWS = 5
_SMALLEST_SHARED_ROOM = 48, 20
_CELLS_FOR_A_ROOM, _CELLS_FOR_AN_AGENT = 900, 35
# Columns to rows.
_BEST_PROPORTION = 2.4


class Arrangement(NamedTuple):
    # None on a screen too small for it. It always starts at the left edge, just under the strip.
    room: Rect | None
    sidebar: Rect
    # With no other machine, it has no rows.
    strip: Rect


def arrange(width: int, height: int, layout: str, strip_rows: int = 0) -> Arrangement:
    strip = Rect(0, BAR, width, strip_rows)
    body = Rect(0, strip.bottom, width, max(0, height - BAR - strip.bottom))
    # A cell is about twice as high as it is wide.
    looks_wide = width >= _NARROWEST_LANDSCAPE and width >= 2.2 * height
    if layout == "landscape" or (layout == "auto" and looks_wide):
        panel_columns = min(46, max(_NARROWEST_PANEL, width * 26 // 100))
        room = body._replace(width=(width - panel_columns) // 2 * 2)
        sidebar = body._replace(x=room.right, width=width - room.width)
    else:
        panel_rows = min(16, max(_FEWEST_PANEL_ROWS, body.height * 3 // 10))
        room = body._replace(width=width // 2 * 2, height=body.height - panel_rows)
        sidebar = body._replace(y=room.bottom, height=body.height - room.height)
    if room.width < 2 * SMALLEST_ROOM[0] or room.height < SMALLEST_ROOM[1]:
        return Arrangement(None, body, strip)
    return Arrangement(room, sidebar, strip)


def side_by_side(area: Rect, teams: list[int]) -> list[Rect]:
    """A place for each team's room, under a row for its name. Empty unless each fits well."""
    count, wanted = len(teams), _CELLS_FOR_A_ROOM + _CELLS_FOR_AN_AGENT * max(teams)
    grids = [_grid(area, count, rows) for rows in range(1, count + 1)] if count > 1 else []

    def fits(place: Rect) -> bool:
        columns, rows = _SMALLEST_SHARED_ROOM
        return place.width >= columns and place.height >= rows and place.width * place.height >= wanted

    def oddness(grid: list[Rect]) -> float:
        return max(abs(math.log(place.width / place.height / _BEST_PROPORTION)) for place in grid)

    return min((grid for grid in grids if all(map(fits, grid))), key=oddness, default=[])


def _grid(area: Rect, count: int, rows: int) -> list[Rect]:
    """Each row is filled, and the first ones take those left over. Two cells part neighbours."""
    places = []
    for row in range(rows):
        abreast = (count + rows - 1 - row) // rows
        top, bottom = (area.y + area.height * each // rows for each in (row, row + 1))
        edges = [area.x + (area.width + 2) // 2 * at // abreast * 2 for at in range(abreast + 1)]
        places += [Rect(left, top + 1, right - left - 2, bottom - top - 1) for left, right in pairwise(edges)]
    return places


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
    kept_for_the_last = min(sidebar.height // 3, max(_FEWEST_PANEL_ROWS, sidebar.height // 4))
    y, end = sidebar.y, sidebar.bottom - kept_for_the_last
    for at, rows in enumerate(wanted_rows[:-1], 1):
        fair_share = max((end - y) // (count - at), end - y - sum(wanted_rows[at:-1]))
        areas.append(sidebar._replace(y=y, height=min(rows, fair_share)))
        y = areas[-1].bottom
    return [*areas, sidebar._replace(y=y, height=sidebar.bottom - y)]
