"""Finds the way round the furniture."""

from heapq import heappop, heappush

from tomville.world.geometry import Tile
from tomville.world.plan import Plan

# A pet would rather take this many more steps than walk through a place where another may be.
_DETOUR = 6
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Paths:
    def __init__(self, plan: Plan) -> None:
        crowded = {(x, y - up) for x, y in plan.resting_places() for up in (0, 1)}
        self._cost = {tile: 1 + _DETOUR * (tile in crowded) for tile in plan.floor()}

    def between(self, start: Tile, goal: Tile) -> list[Tile]:
        """Each tile of the way, both ends included (A*). Raises LookupError if there is none."""
        came_from = {start: start}
        spent = {start: 0}
        # Among equal ways, the one that closes the gap sideways first, so that a walk has few turns.
        frontier = [(0, 0, 0, start)]
        while frontier:
            tile = heappop(frontier)[-1]
            if tile == goal:
                return _traced(came_from, goal)
            for step_x, step_y in _STEPS:
                near = (tile[0] + step_x, tile[1] + step_y)
                if near not in self._cost:
                    continue
                cost = spent[tile] + (1 if near == goal else self._cost[near])
                if cost < spent.get(near, cost + 1):
                    spent[near], came_from[near] = cost, tile
                    across, down = abs(goal[0] - near[0]), abs(goal[1] - near[1])
                    heappush(frontier, (cost + across + down, across + down, across, near))
        raise LookupError(f"no way from {start} to {goal}")


def _traced(came_from: dict[Tile, Tile], goal: Tile) -> list[Tile]:
    way = [goal]
    while came_from[way[-1]] != way[-1]:
        way.append(came_from[way[-1]])
    return way[::-1]
