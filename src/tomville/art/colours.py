"""Colours, written `#rrggbb` everywhere."""

import re
from functools import lru_cache


def is_colour(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", value) is not None


@lru_cache(maxsize=512)
def brightness(colour: str) -> float:
    """From 0 for black to 1 for white, as the eye weighs it."""
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def mix(first: str, second: str, share: float) -> str:
    """The colour that lies this share of the way from the first to the second."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()
