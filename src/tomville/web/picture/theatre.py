"""Shows one team's room to any number of browsers. It knows no socket and no timer."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.art.sprites import Wardrobe
from tomville.art.themes import theme_or_default
from tomville.base.paths import config_dir
from tomville.staging.feed import Feed
from tomville.web.picture.costumes import FineLook
from tomville.web.picture.parts import Part, Parts
from tomville.web.picture.showing import Showing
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
    def __init__(self, for_all: Parts, showing: Showing | None) -> None:
        self.showing = showing
        self._for_all = for_all
        self._had: dict[str, Part] = {}

    def news(self) -> list[tuple[str, str]]:
        """The events that bring this viewer up to date: each one's name, and its JSON."""
        latest = {**self._for_all, **(self.showing.parts if self.showing else {})}
        texts = {name: part.text for name, part in latest.items() if part is not self._had.get(name)}
        self._had = latest
        if self.showing and "scene" in texts:
            # Its routes are in the world's time, so it says what that is as it leaves.
            texts["scene"] = f'{{"now":{self.showing.world.now:.3f},{texts["scene"][1:]}'
        return list(texts.items())


class Theatre:
    """Keeps a world for each size of room that somebody watches, and does nothing while nobody does."""

    def __init__(self, ctx: Context, feed: Feed) -> None:
        self._ctx, self._feed = ctx, feed
        self._look = FineLook(theme_or_default(ctx.settings["theme"]), Wardrobe(config_dir() / "sprites"))
        self._showings: dict[_Wish, Showing] = {}
        self._for_all = Parts()
        self._seats: set[Seat] = set()
        self._rules = self._rules_now()
        self._now = 0.0

    def enter(self, columns: int, rows: int, still: bool = False) -> Seat:
        """The size is in tiles. A viewer with none is sent the pets' faces, and no room."""
        if not self._seats:
            self._dress()
        width, height = map(min, LARGEST_ROOM, map(max, SMALLEST_ROOM, (columns, rows)))
        seat = Seat(self._for_all, self._showing(_Wish(width, height, still)) if columns and rows else None)
        self._seats.add(seat)
        return seat

    def leave(self, seat: Seat) -> None:
        self._seats.discard(seat)
        watched = {each.showing for each in self._seats}
        self._showings = {wish: showing for wish, showing in self._showings.items() if showing in watched}

    def follow(self, events: Iterable[Event]) -> None:
        """After the feed was read, with the events that it gave."""
        before, self._rules = self._rules, self._rules_now()
        if not self._seats:
            return
        self._dress()
        team, board, sizes, events = (
            self._feed.team(),
            self._feed.board(),
            self._look.pet_sizes(),
            list(events),
        )
        for wish, showing in self._showings.items():
            if self._rules != before:
                showing.world = self._world(wish)
            showing.world.update(team, board, sizes)
            for event in events:
                showing.world.hear(event)
            showing.renew(self._feed, self._look)

    def advance(self, seconds: float) -> None:
        self._now += seconds
        for showing in self._showings.values():
            showing.world.advance(seconds)
            if self._now >= showing.next_step:
                showing.step(self._look)

    def seconds_to_next_step(self) -> float:
        """Unless the ville changes first. `math.inf` while nobody watches, or nothing is going to move."""
        return min((showing.next_step for showing in self._showings.values()), default=math.inf) - self._now

    def _showing(self, wish: _Wish) -> Showing:
        """With too many worlds already, the one that is most like the wish."""
        if wish not in self._showings and len(self._showings) < MOST_WORLDS:
            showing = Showing(self._world(wish))
            showing.renew(self._feed, self._look)
            self._showings[wish] = showing
        nearest = min(self._showings, key=lambda other: (other.still != wish.still, math.dist(other, wish)))
        return self._showings[nearest]

    def _rules_now(self) -> tuple[str, float, bool]:
        """What a world is made with, and cannot change."""
        return (
            self._feed.status["shape"],
            self._ctx.settings["idle_sleep_seconds"],
            self._ctx.settings["still"],
        )

    def _world(self, wish: _Wish) -> World:
        """With every pet in its place already."""
        shape, sleep_after, still = self._rules
        return World(
            shape_named(shape),
            (wish.columns, wish.rows),
            self._feed.team(),
            self._feed.board(),
            sleep_after=sleep_after,
            still=still or wish.still,
            pet_sizes=self._look.pet_sizes(),
            now=self._now,
        )

    def _dress(self) -> None:
        theme = theme_or_default(self._ctx.settings["theme"])
        if theme is not self._look.theme:
            self._look = FineLook(theme, self._look.wardrobe)
        self._look.dress(self._feed.status["agents"])
        self._for_all.offer("faces", self._look.faces())
        for complaint in self._look.wardrobe.complaints:
            self._feed.tell_once(complaint)
