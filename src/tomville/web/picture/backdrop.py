"""The room with nobody in it, at the browser's resolution: a tile is 4 × 4 pixels."""

from tomville.world.backdrop import Colours, Picture, backdrop
from tomville.world.daylight import Phase
from tomville.world.plan import Plan


def fine_backdrop(plan: Plan, colours: Colours, phase: Phase) -> Picture:
    """Rows of `#rrggbb`."""
    return [
        [pixel for pixel in row for _ in range(2)] for row in backdrop(plan, colours, phase) for _ in range(2)
    ]
