"""What a pet does by itself: its errands first, and then what its agent's status calls for."""

import math
import zlib
from typing import NamedTuple

from tomville.world.geometry import Tile
from tomville.world.pet import Pet
from tomville.world.plan import Plan

# Tiles a second.
WALKING = 11.0
STROLLING = 3.0

_SHORTEST_PAUSE = 5
_LONGEST_PAUSE = 11


class Intent(NamedTuple):
    place: Tile
    speed: float = WALKING
    sleeps: bool = False
    # When to think again, if nothing happens before.
    until: float = math.inf


class Surroundings(NamedTuple):
    plan: Plan
    seat: Tile
    # The places of the other pets.
    taken: set[Tile]
    now: float
    sleep_after: float
    wanders: bool


def intent(pet: Pet, around: Surroundings) -> Intent:
    match pet.member.status:
        case "working":
            return Intent(around.seat)
        case "done":
            return Intent(_kept_or_free(pet, around.plan.review.spots, around))
        case "idle":
            return _idling(pet, around)
        case _:
            return Intent(pet.place)


def _kept_or_free(pet: Pet, spots: list[Tile], around: Surroundings) -> Tile:
    """When the zone is full, the pet stays at its own desk."""
    if pet.place in spots:
        return pet.place
    return next((spot for spot in spots if spot not in around.taken), around.seat)


def _idling(pet: Pet, around: Surroundings) -> Intent:
    spots = around.plan.lounge.spots
    place = _kept_or_free(pet, spots, around)
    bedtime = pet.status_since + around.sleep_after
    if around.now >= bedtime:
        return Intent(place, sleeps=True)
    if not around.wanders or place not in spots:
        return Intent(place, until=bedtime)
    # A checksum stands in for chance, so that every viewer sees the same stroll.
    whim = zlib.crc32(f"{pet.member.name} {pet.strolls}".encode())
    speed = WALKING
    if pet.tile == place and around.now >= pet.next_stroll:
        free = [spot for spot in spots if spot not in around.taken]
        nearest = sorted(free, key=lambda spot: math.dist(spot, place))[:4]
        place, speed = nearest[whim % len(nearest)], STROLLING
    if pet.tile != place or around.now >= pet.next_stroll:
        pet.strolls += 1
        pet.next_stroll = around.now + _SHORTEST_PAUSE + whim % (_LONGEST_PAUSE - _SHORTEST_PAUSE)
    return Intent(place, speed, until=min(bedtime, pet.next_stroll))
