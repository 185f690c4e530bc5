"""Makes a small sprite from a large one, for a pet whose maker drew none."""

from tomville.art.frames import Sprite, sprite_of
from tomville.art.rasters import exactly, within

_PIXELS = 4
# Up to this many cells, a sprite is small enough as it is.
_FITTING_WIDTH, _FITTING_HEIGHT = 6, 3


def is_small(columns: int, rows: int) -> bool:
    return columns <= _FITTING_WIDTH and rows <= _FITTING_HEIGHT


def shrunk(sprite: Sprite) -> Sprite | None:
    """None for a drawing in characters, which cannot be scaled."""
    if is_small(sprite.width, sprite.height):
        return sprite
    raster = exactly(sprite)
    return sprite_of(within(raster, _PIXELS), sprite.palette) if raster else None
