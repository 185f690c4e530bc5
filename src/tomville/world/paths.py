"""Finds the way round the furniture."""

from functools import cached_property
from heapq import heappop, heappush

from tomville.world.geometry import Rect, Tile
from tomville.world.plan import Plan

# A pet would rather take this many more steps than brush past a name or a colleague at a desk,
# and this many than squeeze by the furniture, or seem to walk on it.
_LONG_DETOUR = 6
_SHORT_DETOUR = 2
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Paths:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._beside: dict[Tile, Tile] = {}

    @cached_property
    def _cost(self) -> dict[Tile, int]:
        plan, (_, rows), reach = self._plan, self._plan.pet, self._plan.pet.reach
        crowded = {
            tile
            for x, y, width, height in plan.keep_clear()
            for tile in Rect(x - reach, y, width + 2 * reach, height + rows - 1).tiles()
        }
        floor = plan.floor()
        tight = {(x, y) for x, y in floor if not {(x - reach, y), (x + reach, y)} <= floor}
        tight |= {tile for placed in plan.furniture() for tile in placed.area.tiles()}
        return {
            tile: 1 + _LONG_DETOUR * (tile in crowded) + _SHORT_DETOUR * (tile in tight) for tile in floor
        }

    def beside(self, seat: Tile) -> Tile:
        """Where a visitor stands: as near as it can without being in anybody's way."""
        if seat not in self._beside:
            pet, plan = self._plan.pet, self._plan
            solid = {tile for placed in plan.furniture() for tile in placed.solid()}

            def awkwardness(tile: Tile) -> float:
                in_front_of = sum(part in solid for part in pet.at(tile).tiles())
                far = abs(tile[0] - seat[0]) + 2.5 * abs(tile[1] - seat[1] - 1)
                return 3 * self._cost[tile] + in_front_of + far

            near = Rect(*seat, 1, 1).grown(2 * pet.reach + 8, 7).tiles()
            self._beside[seat] = min(
                (tile for tile in near if tile in self._cost and tile != seat), key=awkwardness
            )
        return self._beside[seat]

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
