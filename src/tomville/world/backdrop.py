"""The room with nobody in it, as pixels: floor, walls, rugs, furniture and light."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from tomville.art.colours import mix
from tomville.art.props import props
from tomville.world.daylight import DAYLIGHT, Daylight, Phase
from tomville.world.decor import TALL_WALL
from tomville.world.plan import Placed, Plan, Rug

Picture = list[list[str]]
Colours = Mapping[str, str]
# The columns of a window's pixels that let light through.
Panes = Callable[[Placed], Sequence[int]]

_PLANK = 18
_SHADOW_SHARE = 0.4
_BEAM_ROWS = 5
_BULBS = ("gold", "red", "leaf_light", "blue")
# The bare sky, for each row of the view.
_SKY = ("sky",) * 3 + ("sky_middle",) * 3 + ("sky_low",) * 4
_VIEW_PER_WINDOW = 12

_mixed = lru_cache(maxsize=1024)(mix)


def backdrop(plan: Plan, colours: Colours, phase: Phase) -> Picture:
    """Rows of `#rrggbb`. Floor and rugs change only from cell to cell, so text looks right on them."""
    light = DAYLIGHT[phase]
    picture = _wall(plan, colours) + _floor(plan, colours)
    for rug in plan.rugs():
        _weave(picture, rug, colours)
    illuminate(picture, plan, colours, light, lambda window: range(window.prop.width * 2 - 2))
    _hang_board(picture, plan, colours)
    for placed, seen in outlooks(plan):
        _set_down(picture, placed, colours, light, seen * _VIEW_PER_WINDOW)
    return picture


def illuminate(picture: Picture, plan: Plan, colours: Colours, light: Daylight, panes: Panes) -> None:
    """Lets in the daylight and lights the lamps, in a picture of any resolution."""
    scale = len(picture) // (plan.height * 2)
    for window in _windows(plan):
        _shine_in(picture, window, panes(window), plan, colours[light.beam], light.beam_share, scale)
    for placed in plan.furniture():
        if placed.prop.glow and light.lamp_share:
            _light_up(picture, placed, colours["lamplight"], light.lamp_share, scale)


def outlooks(plan: Plan) -> list[tuple[Placed, int]]:
    """The furniture, back to front, with the stretch of the view that its glass shows."""
    # The window furthest right has the sun and the moon.
    windows = _windows(plan)[::-1]
    return [(placed, windows.index(placed) if placed in windows else 2) for placed in plan.furniture()]


def _windows(plan: Plan) -> list[Placed]:
    return [each for each in plan.decor if each.prop.name.startswith("window")]


def _wall(plan: Plan, colours: Colours) -> Picture:
    width, tall = plan.width * 2, plan.wall_height >= TALL_WALL
    paper = [colours["wall_stripe" if x % 6 < 2 else "wall"] for x in range(width)]
    panels = [_mixed(colours["wainscot"], colours["shadow"], 0 if x % 6 else 0.15) for x in range(width)]
    below = [[colours["trim"]] * width, *[panels] * (3 if tall else 1)]
    rows = [row.copy() for row in [paper] * (plan.wall_height * 2 - len(below)) + below]
    if tall:
        for x in range(width):
            sags = 2 <= x % 8 <= 6
            rows[sags][x] = colours[_BULBS[x // 8 % len(_BULBS)] if x % 8 == 4 else "wainscot"]
    return rows


def _floor(plan: Plan, colours: Colours) -> Picture:
    rows = []
    for y in range(plan.height - plan.wall_height):
        row = []
        for plank in range(plan.width * 2 // _PLANK + 2):
            shade = "floor_tile" if zlib.crc32(bytes((y % 256, plank % 256))) % 4 == 0 or y % 2 else "floor"
            row += [colours["floor_seam"], *[colours[shade]] * (_PLANK - 1)]
        row = row[y * 7 % _PLANK :][: plan.width * 2]
        if y == 0:
            row = [_mixed(colour, colours["shadow"], _SHADOW_SHARE) for colour in row]
        row[0] = row[-1] = colours["wainscot"]
        rows += [row, row.copy()]
    return rows


def _weave(picture: Picture, rug: Rug, colours: Colours) -> None:
    left, top, width, height = (2 * measure for measure in rug.area)
    plain, pattern, edge = (colours[rug.name + part] for part in ("", "_pattern", "_edge"))
    for y in range(height):
        row = [
            pattern if (x // 2 + y // 2) % 4 == 0 or (x // 2 - y // 2) % 4 == 0 else plain
            for x in range(width)
        ]
        row[0] = row[-1] = edge
        if y in (0, height - 1):
            picture[top + y][left + 1 : left + width - 1] = [edge] * (width - 2)
        else:
            picture[top + y][left : left + width] = row


def _shine_in(
    picture: Picture, window: Placed, panes: Sequence[int], plan: Plan, colour: str, share: float, scale: int
) -> None:
    """A slanting patch on the floor, which fades."""
    rows = min(_BEAM_ROWS, window.prop.height, plan.height - plan.wall_height - 1) * scale
    for down in range(rows):
        left, top = window.x * 2 * scale - down, 2 * ((plan.wall_height + 1) * scale + down)
        fading = share * (1 - down / (rows + 2))
        for row in picture[top : top + 2]:
            for x in panes:
                row[left + x] = _mixed(row[left + x], colour, fading)


def _light_up(picture: Picture, lamp: Placed, colour: str, share: float, scale: int) -> None:
    x, y, radius = (measure * scale for measure in lamp.prop.glow)
    x, y, most = x + lamp.x * 2 * scale, y + lamp.y * 2 * scale, 3 * scale
    for row in range(max(0, y - radius), min(len(picture), y + radius)):
        # The two halves of a terminal's cell are lit alike.
        down = (row // 2 * 2 + 1 if scale == 1 else row + 0.5) - y
        for at in range(max(scale, x - radius), min(len(picture[0]) - scale, x + radius)):
            rings = math.ceil(most * (1 - math.hypot(at + 0.5 - x, down * 1.3) / radius))
            if rings > 0:
                picture[row][at] = _mixed(picture[row][at], colour, share * rings / most)


def _hang_board(picture: Picture, plan: Plan, colours: Colours) -> None:
    x, y, width, height = (2 * measure for measure in plan.board)
    wood, tray = colours["wood"], colours["wood_light"]
    for row in range(y + 1, y + height - 1):
        picture[row][x : x + width] = [wood, *[colours["board"]] * (width - 2), wood]
    picture[y][x : x + width] = [wood] * width
    picture[y + height - 1][x : x + width] = [tray] * width
    picture[y + height - 2][x + width - 9 : x + width - 3] = [
        colours[name] for name in ("paper", "paper", "board", "red", "red", "red")
    ]


def _set_down(picture: Picture, placed: Placed, colours: Colours, light: Daylight, view_x: int) -> None:
    view = props()["view"].pixels
    for y, line in enumerate(placed.prop.pixels):
        row = picture[placed.y * 2 + y]
        for x, name in enumerate(line, placed.x * 2):
            if name == "shadow":
                row[x] = _mixed(row[x], colours[name], _SHADOW_SHARE)
            elif name == "sky":
                seen = view[y - 1][(view_x + x - placed.x * 2 - 1) % len(view[0])] or ""
                sky = light.view.get(_SKY[y - 1], _SKY[y - 1])
                row[x] = colours[light.view.get(seen, seen) or sky]
            elif name:
                row[x] = colours[name]
