"""Makes a small sprite from a large one, for a pet whose maker drew none."""

from collections import Counter

from tomville.art.frames import Pixels, Sprite, pixels_of, sprite_of

_PIXELS = 4
# Up to this many cells, a sprite is small enough as it is.
_FITTING_WIDTH, _FITTING_HEIGHT = 6, 3


def shrunk(sprite: Sprite) -> Sprite | None:
    """None for a drawing in characters, which cannot be scaled."""
    if sprite.width <= _FITTING_WIDTH and sprite.height <= _FITTING_HEIGHT:
        return sprite
    poses: dict[str, list[Pixels]] = {}
    for pose, loop in sprite.poses.items():
        for frame in loop:
            if not (pixels := pixels_of(frame, sprite.width, sprite.height)):
                return None
            poses.setdefault(pose, []).append(_scaled(pixels))
    return sprite_of(poses, sprite.palette)


def _scaled(pixels: Pixels) -> Pixels:
    """Each patch becomes its commonest colour, unless it is nearly empty."""
    step = -(-max(len(pixels), len(pixels[0])) // _PIXELS)

    def commonest(left: int, top: int) -> str | None:
        patch = [pixel for row in pixels[top : top + step] for pixel in row[left : left + step]]
        colours = Counter(filter(None, patch))
        return colours.most_common(1)[0][0] if 4 * colours.total() >= len(patch) else None

    return [[commonest(x, y) for x in range(0, len(pixels[0]), step)] for y in range(0, len(pixels), step)]
