"""The day's steps, drawn from a seed. How they overlap is up to the machine."""

import random
from typing import NamedTuple

# How often each comes, in proportion.
WORK = {
    "message": 20,
    "report": 3,
    "instruction": 5,
    "reminder": 1,
    "text": 3,
    "task": 6,
    "note": 8,
    "claim": 5,
    "edit": 12,
    "allow": 6,
    "tap": 1,
    "deny": 2,
    "ignore": 1,
    "forge": 2,
}
FAULTS = {"command": 6, "hook": 5, "network": 1, "disk": 1.5, "clock": 2}
# These end the keeper, so they stop in time for one keeper to be watched for leaks.
FATAL_FAULTS = {"keeper": 3, "host": 0.3}
_FATAL_SHARE = 0.6


class Step(NamedTuple):
    kind: str
    # In whatever the step writes, and nowhere else.
    token: str
    agent: str
    other: str
    # From 0 to 1, for whatever else it has to choose.
    chance: float


def draw(seed: int, count: int, team: list[str]) -> list[Step]:
    """Every kind comes at least once."""
    dice = random.Random(seed)
    early = int(count * _FATAL_SHARE)
    kinds = _kinds(dice, WORK | FAULTS | FATAL_FAULTS, early) + _kinds(dice, WORK | FAULTS, count - early)
    return [
        Step(kind, f"k{number:06}", *dice.sample(team, 2), dice.random()) for number, kind in enumerate(kinds)
    ]


def _kinds(dice: random.Random, weights: dict[str, float], count: int) -> list[str]:
    kinds = [*weights, *dice.choices(list(weights), list(weights.values()), k=max(0, count - len(weights)))]
    dice.shuffle(kinds)
    return kinds
