"""The room with nobody in it, at the browser's resolution: a tile is 4 × 4 pixels."""

import zlib

from tomville.art.fine_props import TILE, furniture_drawing
from tomville.art.sheets import Colours, Picture, blank, drawings
from tomville.world.backdrop import illuminate, outlooks
from tomville.world.daylight import DAYLIGHT, Daylight, Phase
from tomville.world.decor import TALL_WALL
from tomville.world.geometry import Rect
from tomville.world.plan import Placed, Plan

_GLASS = "k/"
# In pixels.
FRONT_WALL = 2
_LOW_VIEW = 8
_VIEW_PER_WINDOW = 40
# How far each row of planks is laid along from the one above.
_STAGGER = 14


def fine_backdrop(plan: Plan, colours: Colours, phase: Phase) -> Picture:
    """Rows of `#rrggbb`."""
    picture, light = blank(plan.width * TILE, plan.height * TILE), DAYLIGHT[phase]

    def cover(area: Rect, name: str, colours: Colours = colours) -> None:
        x, y, width, height = (measure * TILE for measure in area)
        drawings("room")[name][0].fitted(width, height).stamp(picture, x, y, colours)

    wall = Rect(0, 0, plan.width, plan.wall_height)
    cover(wall, "wall-tall" if wall.height >= TALL_WALL else "wall-low")
    cover(wall, "wall-edges")
    _lay_planks(picture, wall.bottom * TILE, colours)
    cover(Rect(0, wall.bottom, plan.width, plan.height - wall.bottom), "floor-edges")
    cover(plan.door.area._replace(y=wall.bottom, height=1), "doormat")
    for rug in plan.rugs():
        own = {f"rug{part}": colours[rug.name + part] for part in ("", "_pattern", "_edge")}
        cover(rug.area, rug.name, {**colours, **own})
    illuminate(picture, plan, colours, light, _panes)
    cover(plan.board, "board")
    for placed, seen in outlooks(plan):
        drawing = furniture_drawing(placed.prop)
        if any("k" in row for row in drawing.rows):
            _glaze(picture, placed, seen * _VIEW_PER_WINDOW, colours, light)
        rim = (drawing.height - placed.prop.height * TILE) // 2
        drawing.stamp(picture, placed.x * TILE, placed.y * TILE - rim, colours)
    # Or what stands in the last row would look cut off.
    front = blank(len(picture[0]), FRONT_WALL)
    drawings("room")["front-wall"][0].fitted(len(picture[0]), FRONT_WALL).stamp(front, 0, 0, colours)
    return picture + front


def _lay_planks(picture: Picture, top: int, colours: Colours) -> None:
    planks, width = drawings("room")["planks"], len(picture[0])
    length, breadth = planks[0].width, planks[0].height
    rows = []
    for course in range((len(picture) - top) // breadth + 1):
        laid = [
            planks[zlib.crc32(b"%d %d" % (course, at)) % len(planks)] for at in range(width // length + 2)
        ]
        start = course * _STAGGER % length
        rows += ["".join(plank.rows[y] for plank in laid)[start:] for y in range(breadth)]
    planks[0]._replace(rows=tuple(rows)).stamp(picture, 0, top, colours)


def _panes(window: Placed) -> list[int]:
    drawing = furniture_drawing(window.prop)
    return [x for x, letter in enumerate(drawing.rows[drawing.height // 2]) if letter in _GLASS]


def _glaze(picture: Picture, placed: Placed, start: int, colours: Colours, light: Daylight) -> None:
    """Puts the view behind its glass, from this far along the skyline."""
    rows = furniture_drawing(placed.prop).rows
    glass = [(x, y) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter in _GLASS]
    left, top, bottom = min(glass)[0], glass[0][1], glass[-1][1]
    view = _view("low" if bottom - top < _LOW_VIEW else "tall", start + len(rows[0]), colours, light)
    for x, y in glass:
        picture[placed.y * TILE + y][placed.x * TILE + x] = view[y - top][start + x - left]


def _view(size: str, width: int, colours: Colours, light: Daylight) -> Picture:
    sky, sun, skyline = (drawings("view")[f"{layer}-{size}"][0] for layer in ("sky", "sun", "skyline"))
    picture = blank(width, sky.height)
    now = {**colours, **{name: colours[instead] for name, instead in light.view.items() if instead}}
    for layer in (sky.fitted(width, sky.height), sun, skyline.fitted(width, sky.height)):
        shown = {letter: paint for letter, paint in layer.legend.items() if light.view.get(paint.tint) != ""}
        layer._replace(legend=shown).stamp(picture, 0, 0, now)
    return picture
