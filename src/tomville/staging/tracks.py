"""The branches, as lines on the floor."""

from collections import defaultdict
from typing import NamedTuple

from tomville.art.colours import mix
from tomville.staging.look import Look
from tomville.world.geometry import Tile
from tomville.world.world import World

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8

_WAYS = {(0, -1): UP, (1, 0): RIGHT, (0, 1): DOWN, (-1, 0): LEFT}


class Junction(NamedTuple):
    x: int
    y: int
    # The sum of those that lead on from this tile.
    ways: int
    colour: str


def junctions(world: World, look: Look) -> list[Junction]:
    """Each line has its agent's colour until it joins another."""
    sitters = {desk.seat: name for name, desk in world.desks.items()}
    ways: dict[Tile, int] = defaultdict(int)
    users: dict[Tile, list[str]] = defaultdict(list)
    for desk, track in zip(world.plan.desks, world.plan.work.tracks, strict=False):
        for at, (x, y) in enumerate(track if desk.seat in sitters else ()):
            users[x, y].append(sitters[desk.seat])
            for near_x, near_y in track[max(0, at - 1) : at + 2]:
                ways[x, y] |= _WAYS.get((near_x - x, near_y - y), 0)
    shared = mix(look.theme["text"], look.theme["floor"], 0.3)
    return [
        Junction(*tile, ways[tile], look.colour(names[0]) if len(names) == 1 else shared)
        for tile, names in users.items()
    ]
