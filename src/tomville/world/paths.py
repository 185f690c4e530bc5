"""Finds the way round the furniture."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from heapq import heappop, heappush

from tomville.world.geometry import Rect, Tile
from tomville.world.plan import Plan

# A pet would rather take this many more steps than brush past a name, a colleague at a desk or a side wall,
# and this many than squeeze by the furniture, or seem to walk on it or up the back wall.
_LONG_DETOUR = 6
_SHORT_DETOUR = 2
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Paths:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._beside: dict[Tile, Tile] = {}

    @cached_property
    def _cost(self) -> dict[Tile, int]:
        """For a pet that leaves everybody's seat alone."""
        return {tile: cost + _LONG_DETOUR * (tile in self._crowding) for tile, cost in self._ground.items()}

    @cached_property
    def _crowding(self) -> Counter[Tile]:
        """How many names and seated pets a pet would cover from each tile."""
        return Counter(tile for area in self._plan.keep_clear() for tile in self._covering(area))

    @cached_property
    def _ground(self) -> dict[Tile, int]:
        plan, (_, rows), reach = self._plan, self._plan.pet, self._plan.pet.reach
        floor = plan.floor()
        tight = {(x, y) for x, y in floor if not {(x - reach, y), (x + reach, y)} <= floor}
        tight |= {tile for placed in plan.furniture() for tile in placed.area.tiles()}
        tight |= {tile for placed in plan.decor for tile in self._covering(placed.area)}
        # Its head may reach one row up the back wall, as it does at a desk there.
        first_row = plan.wall_height + rows - 2
        return {
            (x, y): 1
            + _SHORT_DETOUR * (((x, y) in tight) + max(0, first_row - y))
            + _LONG_DETOUR * (not reach <= x < plan.width - reach)
            for x, y in floor
        }

    def _covering(self, area: Rect) -> Iterator[Tile]:
        pet = self._plan.pet
        return area.grown(pet.reach, 0)._replace(height=area.height + pet.rows - 1).tiles()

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

    def between(self, start: Tile, goal: Tile, own_seat: Tile | None = None) -> list[Tile]:
        """Each tile of the way, both ends included (A*). Raises LookupError if there is none."""
        by_its_seat = self._covering(self._plan.pet.at(own_seat)) if own_seat else ()
        in_nobodys_way = {tile for tile in by_its_seat if self._crowding[tile] == 1}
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
                costs = self._ground if near in in_nobodys_way else self._cost
                cost = spent[tile] + (1 if near == goal else costs[near])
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
