"""Shows the rooms to any number of browsers. It knows no socket and no timer."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.pets import shelf
from tomville.art.themes import theme_or_default
from tomville.staging.doors import heard_in, let_letters_in
from tomville.staging.feed import Feed
from tomville.staging.rooms import Room
from tomville.web.picture.costumes import FineLook
from tomville.web.picture.parts import Part, Parts
from tomville.web.picture.showing import Showing
from tomville.world.geometry import PetSize
from tomville.world.plan import SMALLEST_ROOM
from tomville.world.shapes import shape_named
from tomville.world.world import Event, World

LARGEST_ROOM = (120, 80)
MOST_WORLDS = 8


class _Wish(NamedTuple):
    columns: int
    rows: int
    still: bool


class Seat:
    def __init__(self, for_all: Parts, showings: dict[str, Showing]) -> None:
        # By machine.
        self.showings = showings
        self._for_all = for_all
        self._had: dict[str, Part] = {}

    def news(self) -> list[tuple[str, str]]:
        """The events that bring this viewer up to date: each one's name, and its JSON.

        The name of one about another machine's room ends in @MACHINE.
        """
        latest = dict(self._for_all)
        texts = {name: part.text for name, part in latest.items() if part is not self._had.get(name)}
        for machine, showing in self.showings.items():
            for kind, part in showing.parts.items():
                name = f"{kind}@{machine}" if machine else kind
                latest[name] = part
                if part is not self._had.get(name):
                    texts[name] = _timed(part, showing.world.now) if kind == "scene" else part.text
        self._had = latest
        return list(texts.items())


def _timed(scene: Part, now: float) -> str:
    """A scene's routes are in the world's time, so it says what that is as it leaves."""
    return f'{{"now":{now:.3f},{scene.text.removeprefix("{")}'


class Theatre:
    """Keeps a world for each room and size that somebody watches, and does nothing while nobody does."""

    def __init__(self, ctx: Context, feed: Feed) -> None:
        self._ctx, self._feed = ctx, feed
        self._look = FineLook(theme_or_default(ctx.settings["theme"]), shelf.wardrobe())
        self._floors: dict[_Wish, dict[str, Showing]] = {}
        self._for_all = Parts()
        self._seats: set[Seat] = set()
        self._rooms = feed.rooms
        self._rules = self._rules_now()
        self._now = 0.0

    def enter(self, columns: int, rows: int, still: bool = False, rooms: str = "here") -> Seat:
        """The size is each room's, in tiles. A viewer with none is sent the pets' faces, and no room.

        `rooms` has their labels, between commas.
        """
        if not self._seats:
            self._dress()
        width, height = map(min, LARGEST_ROOM, map(max, SMALLEST_ROOM, (columns, rows)))
        wish = self._granted(_Wish(width, height, still))
        labels = rooms.split(",") if columns and rows else []
        wanted = (room for room in self._rooms.values() if room.label in labels)
        seat = Seat(self._for_all, {room.machine: self._showing(wish, room) for room in wanted})
        self._seats.add(seat)
        return seat

    def leave(self, seat: Seat) -> None:
        self._seats.discard(seat)
        self._clear_away()

    def follow(self, events: Iterable[Event]) -> None:
        """After the feed was read, with the events that it gave."""
        before, self._rules = self._rules, self._rules_now()
        if not self._seats:
            return
        self._dress()
        self._clear_away()
        events = list(events)
        for wish, floor in self._floors.items():
            for machine, showing in floor.items():
                room = self._rooms[machine]
                if self._rules != before or room.facts["shape"] != showing.room.facts["shape"]:
                    showing.world = self._world(wish, room)
                showing.room = room
                showing.world.update(room.team(), room.board(), self._pet_sizes(room))
                for event in heard_in(machine, events, self._rooms):
                    showing.world.hear(event)
            self._let_letters_in(floor)
            for showing in floor.values():
                showing.renew(self._look)

    def advance(self, seconds: float) -> None:
        self._now += seconds
        for floor in self._floors.values():
            for showing in floor.values():
                showing.world.advance(seconds)
            has_post = self._let_letters_in(floor)
            for showing in floor.values():
                if has_post or self._now >= showing.next_step:
                    showing.step(self._look)

    def seconds_to_next_step(self) -> float:
        """Unless the ville changes first. `math.inf` while nobody watches, or nothing is going to move."""
        steps = (showing.next_step for floor in self._floors.values() for showing in floor.values())
        return min(steps, default=math.inf) - self._now

    def _granted(self, wish: _Wish) -> _Wish:
        """With too many sizes already, the one that is most like the wish."""
        if len(self._floors) < MOST_WORLDS:
            return wish
        return min(self._floors, key=lambda other: (other.still != wish.still, math.dist(other, wish)))

    def _showing(self, wish: _Wish, room: Room) -> Showing:
        if room.machine not in self._floors.get(wish, ()):
            showing = Showing(self._world(wish, room), room)
            showing.renew(self._look)
            self._floors.setdefault(wish, {})[room.machine] = showing
        return self._floors[wish][room.machine]

    def _clear_away(self) -> None:
        """The rooms that nobody watches, and those of machines that were removed."""
        for seat in self._seats:
            seat.showings = {name: each for name, each in seat.showings.items() if name in self._rooms}
        watched = {showing for seat in self._seats for showing in seat.showings.values()}
        self._floors = {
            wish: kept
            for wish, floor in self._floors.items()
            if (kept := {name: each for name, each in floor.items() if each in watched})
        }

    def _let_letters_in(self, floor: dict[str, Showing]) -> bool:
        return let_letters_in({machine: showing.world for machine, showing in floor.items()}, self._rooms)

    def _rules_now(self) -> tuple[float, bool]:
        """What a world is made with, beside its shape, and cannot change."""
        return self._ctx.settings["idle_sleep_seconds"], self._ctx.settings["still"]

    def _pet_sizes(self, room: Room) -> tuple[PetSize, ...]:
        return self._look.pet_sizes(agent["name"] for agent in room.agents)

    def _world(self, wish: _Wish, room: Room) -> World:
        """With every pet in its place already."""
        sleep_after, still = self._rules
        return World(
            shape_named(room.facts["shape"]),
            (wish.columns, wish.rows),
            room.team(),
            room.board(),
            sleep_after=sleep_after,
            still=still or wish.still,
            pet_sizes=self._pet_sizes(room),
            now=self._now,
        )

    def _dress(self) -> None:
        theme = theme_or_default(self._ctx.settings["theme"])
        if theme is not self._look.theme:
            self._look = FineLook(theme, self._look.wardrobe)
        # The feed is read on another thread, so this keeps the rooms that the pets are dressed for.
        self._rooms = self._feed.rooms
        self._look.dress([agent for room in self._rooms.values() for agent in room.agents])
        self._for_all.offer("faces", self._look.faces())
        for complaint in self._look.wardrobe.complaints:
            self._feed.tell_once(complaint)
