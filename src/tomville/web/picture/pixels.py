"""From the tiles, cells and stamps that both offices count in, to the browser's pixels."""

from tomville.art.fine_props import TILE
from tomville.staging.space import covered_by
from tomville.staging.stamps import BAR, Stamp
from tomville.web.picture.sheets import Json
from tomville.world.geometry import Rect

CELL = 2


def of_tiles(area: Rect) -> Json:
    return Rect(*(TILE * measure for measure in area))._asdict()


def of_cells(area: Rect) -> Json:
    return Rect(area.x * CELL, area.y * TILE, area.width * CELL, area.height * TILE)._asdict()


def of_screen(area: Rect) -> Json:
    return of_cells(area._replace(y=area.y - BAR))


def label(stamp: Stamp) -> Json:
    colour, ground, bold, _ = stamp.ink
    return {
        **of_screen(covered_by(stamp)),
        "text": stamp.text,
        "kind": stamp.kind,
        "whose": stamp.whose,
        "colour": colour,
        "ground": ground,
        "bold": bold,
    }
