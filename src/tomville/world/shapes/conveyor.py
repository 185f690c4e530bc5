"""Parcels on a belt. Where each is depends on time alone, so no frame rate can change it."""

from typing import NamedTuple

_TILES_A_SECOND = 8.0


class Ride(NamedTuple):
    """Distances are in tiles along the belt."""

    start: float
    goal: float
    since: float
    is_held: bool = False

    def distance(self, now: float) -> float:
        covered = 0 if self.is_held else (now - self.since) * _TILES_A_SECOND
        if self.goal > self.start:
            return min(self.goal, self.start + covered)
        return max(self.goal, self.start - covered)

    def is_moving(self, now: float) -> bool:
        return not self.is_held and self.distance(now) != self.goal

    def steered(self, goal: float, stopped_until: float, now: float) -> "Ride":
        """The belt stands still from its start up to `stopped_until`."""
        here = self.distance(now)
        is_held = min(here, goal) < stopped_until
        return self if (goal, is_held) == (self.goal, self.is_held) else Ride(here, goal, now, is_held)
