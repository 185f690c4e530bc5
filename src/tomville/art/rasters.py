"""A sprite as plain grids of square pixels, for a screen that has them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from tomville.art.frames import BLOCKS, Frame, Pixels, Sprite, pixels_of
from tomville.art.widths import cells

# The frames of each pose that was drawn.
Raster = Mapping[str, Sequence[Pixels]]


def exactly(sprite: Sprite) -> Raster | None:
    """Two pixels to a cell. None if it holds anything but half and whole blocks."""
    raster: dict[str, list[Pixels]] = {}
    for pose, loop in sprite.poses.items():
        for frame in loop:
            if not (pixels := pixels_of(frame, sprite.width, sprite.height)):
                return None
            raster.setdefault(pose, []).append(pixels)
    return raster


def doubled(sprite: Sprite) -> Raster | None:
    """2 × 4 pixels to a cell. None for a drawing that is mostly letters or emoji."""
    drawn = "".join(run.text for run in sprite.frame("standing")).replace(" ", "")
    if 2 * sum(map(BLOCKS.__contains__, drawn)) < len(drawn):
        return None
    return {
        pose: [_doubled(frame, sprite.width, sprite.height) for frame in loop]
        for pose, loop in sprite.poses.items()
    }


def halved(raster: Raster) -> Raster:
    return _each_frame(raster, lambda pixels: _scaled_down(pixels, 2))


def within(raster: Raster, side: int) -> Raster:
    """Scaled down by a whole number, so that neither side is longer than this."""
    first = raster["standing"][0]
    step = -(-max(len(first), len(first[0])) // side)
    return _each_frame(raster, lambda pixels: _scaled_down(pixels, step))


def _each_frame(raster: Raster, change: Callable[[Pixels], Pixels]) -> Raster:
    return {pose: [change(pixels) for pixels in loop] for pose, loop in raster.items()}


def _scaled_down(pixels: Pixels, step: int) -> Pixels:
    """Each patch becomes its commonest colour, unless it is nearly empty."""

    def commonest(left: int, top: int) -> str | None:
        patch = [pixel for row in pixels[top : top + step] for pixel in row[left : left + step]]
        colours = Counter(filter(None, patch))
        return colours.most_common(1)[0][0] if 4 * colours.total() >= len(patch) else None

    return [[commonest(x, y) for x in range(0, len(pixels[0]), step)] for y in range(0, len(pixels), step)]


def _doubled(frame: Frame, columns: int, rows: int) -> Pixels:
    pixels: list[list[str | None]] = [[None] * (2 * columns) for _ in range(4 * rows)]
    for run in frame:
        for x, cell in enumerate(cells(run.text), run.x):
            for down in range(4):
                for across in range(2):
                    # Any other character, such as an eye, becomes a dot.
                    quarter = 1 << down // 2 * 2 + across
                    is_inked = BLOCKS.index(cell) & quarter if cell and cell in BLOCKS else down in (1, 2)
                    pixels[4 * run.y + down][2 * x + across] = run.colour if is_inked else run.ground
    return pixels
