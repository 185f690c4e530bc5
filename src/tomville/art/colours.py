"""Colours, written `#rrggbb` everywhere."""

import math
import re
from functools import lru_cache

_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
_FIRST_OF_CUBE = 16
_FIRST_GREY = 232


def is_colour(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", value) is not None


@lru_cache(maxsize=512)
def brightness(colour: str) -> float:
    """From 0 for black to 1 for white, as the eye weighs it."""
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def nearest_of_256(colour: str) -> int:
    """Its number on a 256-colour terminal. Rich's own choice passes over the greys, so dusk turns garish."""
    wanted = bytes.fromhex(colour[1:])
    red, green, blue = (min(range(6), key=lambda at: abs(_CUBE_LEVELS[at] - part)) for part in wanted)
    grey = max(0, min(23, round((sum(wanted) / 3 - 8) / 10)))
    choices = {
        _FIRST_OF_CUBE + 36 * red + 6 * green + blue: [_CUBE_LEVELS[at] for at in (red, green, blue)],
        _FIRST_GREY + grey: [8 + 10 * grey] * 3,
    }
    return min(choices, key=lambda number: math.dist(choices[number], wanted))


def mix(first: str, second: str, share: float) -> str:
    """The colour that lies this share of the way from the first to the second."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()
