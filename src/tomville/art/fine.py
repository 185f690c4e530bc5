"""A pet as the browser draws it, at twice the terminal's resolution: a cell is 2 × 4 pixels."""

from typing import NamedTuple

from tomville.art.avatars import Avatar
from tomville.art.frames import AGENT, POSES, Pixels, loop_of
from tomville.art.pets import PETS, default_pet, dna_like, is_dna
from tomville.art.rasters import Raster, doubled, exactly, within
from tomville.art.shrinking import is_small
from tomville.art.sprites import BUILT_IN, FINE, Wardrobe, read_sprite
from tomville.art.themes import Theme

# Rows of "#rrggbb", or "" where nothing is drawn.
Picture = tuple[tuple[str, ...], ...]

_TILE = 4
_SMALL_SIDE = 8


class FinePet(NamedTuple):
    # The room that it takes, in a terminal's cells.
    columns: int
    rows: int
    # Every pose, facing right. One that was not drawn has the frames that stand in for it.
    poses: dict[str, tuple[Picture, ...]]


def fine_pet(
    wardrobe: Wardrobe, pet: str, agent_colour: str, theme: Theme, *, small: bool = False
) -> FinePet:
    """`pet` is a name or a DNA. It reads and paints anew, so keep it until `wardrobe.refresh()` is true."""
    raster = fine_raster(wardrobe, pet, small=small)

    def painted(pixels: Pixels) -> Picture:
        return tuple(
            tuple(agent_colour if each == AGENT else theme.tint(each) if each else "" for each in row)
            for row in _in_whole_tiles(pixels)
        )

    poses = {pose: tuple(map(painted, loop_of(raster, pose))) for pose in POSES}
    first = poses["standing"][0]
    return FinePet(len(first[0]) // 2, len(first) // 4, poses)


def fine_raster(wardrobe: Wardrobe, pet: str, *, small: bool = False) -> Raster:
    """The user's own drawing in any resolution comes before a built-in one."""
    for size in ("-small", "") if small else ("", "-small"):
        for style, rastered in ((FINE, exactly), ("blocks", doubled)):
            sprite = wardrobe.own_sprite(pet, f"{style}{size}.txt")
            if raster := sprite and rastered(sprite):
                return _shrunk(raster) if small else raster
    if pet in PETS and not wardrobe.own_sprite(pet, "blocks.txt"):
        return _built_in(pet, small)
    if lettered := wardrobe.own_sprite(pet, "emoji.txt", "blocks.txt", "ascii.txt"):
        # Characters have no pixels to show, so an avatar plays the part.
        face = "".join(run.text for run in lettered.frame("standing"))
        return Avatar(dna_like(pet, face)).raster(small=small)
    if is_dna(pet):
        return Avatar(pet).raster(small=small)
    wardrobe.miss(pet)
    return _built_in(default_pet(0), small)


def _built_in(pet: str, small: bool) -> Raster:
    return exactly(read_sprite(BUILT_IN / pet / f"{FINE}{'-small' * small}.txt")) or {}


def _shrunk(raster: Raster) -> Raster:
    first = _in_whole_tiles(raster["standing"][0])
    return raster if is_small(len(first[0]) // 2, len(first) // 4) else within(raster, _SMALL_SIDE)


def _in_whole_tiles(pixels: Pixels) -> Pixels:
    """In the middle, and with its feet on the floor."""
    spare = -len(pixels[0]) % _TILE
    rows = [[*[None] * (spare // 2), *row, *[None] * (spare - spare // 2)] for row in pixels]
    return [*[[None] * len(rows[0])] * (-len(rows) % _TILE), *rows]
