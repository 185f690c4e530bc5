"""Pipeline: a station for each stage, and a belt that takes the cards along them and into a crate."""

import math
from dataclasses import dataclass
from itertools import pairwise

from tomville.art.props import Prop
from tomville.world import owner
from tomville.world.geometry import Rect, around
from tomville.world.kit import Kit
from tomville.world.pet import Member
from tomville.world.plan import Placed, Plan, Rug, Work
from tomville.world.scene import Exhibits, Parcel, Stretch
from tomville.world.shapes.conveyor import Ride
from tomville.world.shapes.shape import Shape, cards_named
from tomville.world.world import Event, World

# A stage that starts this soon after the one before it ended has probably been handed its work.
_GUESS_SECONDS = 30

# Where a parcel goes after the last stage. No agent can have this name.
_CRATE = "DONE"
# Stands for work that was handed on with no card.
_NO_CARD = "···"


@dataclass
class _Load:
    stage: str
    # Who has the card on the board. A message or a guess may have moved its parcel on since.
    holder: str | None = None
    is_guessed: bool = False
    ride: Ride | None = None


class Pipeline(Shape):
    def __init__(self) -> None:
        super().__init__()
        self._loads: dict[str, _Load] = {}
        self._statuses: dict[str, str] = {}
        # When each stage last ended a turn.
        self._ended: dict[str, float] = {}
        # Those that were handed something for certain, and have not started on it. They need no guess.
        self._supplied: set[str] = set()
        self._plan: Plan | None = None

    def parties(self, team: list[Member]) -> list[tuple[str, ...]]:
        return [(member.name,) for member in sorted(team, key=lambda member: member.stage) if member.stage]

    def arrange(self, kit: Kit, area: Rect, parties: int) -> Work | None:
        desk, piece, crate = kit.desk(), kit.prop("belt"), kit.prop("crate")
        captioned = kit.size == "large"
        desk_rows = kit.rows_for(desk, captioned=captioned)
        # In the smallest room the belt runs behind the pets, to save its row.
        belt_y = {"small": 0, "medium": desk_rows, "large": desk_rows + 1}[kit.size]
        size = desk.width, max(desk_rows, belt_y + piece.height)
        line = area._replace(width=area.width - crate.width - (kit.size != "small"))
        cells = kit.grid(line, size, parties)[:parties]
        if not cells:
            return None
        ends = {cell.y: cell.right + 1 for cell in cells}
        last = min(ends[cells[-1].y] + kit.pet.reach, area.right - crate.width)
        belts = [
            Placed(_belt(piece, (last if y == cells[-1].y else area.right) - area.x), area.x, y + belt_y)
            for y in ends
        ]
        end = Placed(crate, last, max(cells[-1].y, belts[-1].area.bottom - crate.height))
        desks = [kit.set_down(desk, (cell.x, cell.y), captioned=captioned) for cell in cells]
        areas = [*cells, *(each.area for each in (*belts, end))]
        mat = around(areas).grown(0, 1)._replace(x=area.x, width=area.width)
        carpets = (Rug("carpet", mat),) if area.grown(0, -1).contains(mat) else ()
        return Work(desks, areas, (end,), carpets, tuple(belts))

    def caption(self, member: Member) -> str:
        return f"stage {member.stage}" if member.stage else ""

    def follow(self, world: World) -> None:
        if world.plan is not self._plan:
            self._plan = world.plan
            for load in self._loads.values():
                load.ride = None
        self._follow_cards(world)
        self._follow_statuses(world)
        self._steer(world)

    def exhibits(self, world: World) -> Exhibits:
        stops, now = _stops(world), world.now
        piles: dict[float, list[tuple[str, str]]] = {}
        for card, load in self._loads.items():
            if load.ride and (distance := load.ride.distance(now)) != stops[_CRATE]:
                piles.setdefault(distance, []).append((card + "?" * load.is_guessed, load.stage))
        parcels = [
            Parcel(*_on_the_belt(world.plan, distance), label + f"+{len(more)}" * bool(more), stage)
            for distance, ((label, stage), *more) in piles.items()
        ]
        (display,) = world.plan.work.displays()
        count = f"DONE {world.board.finished}"
        return Exhibits(
            ((count if len(count) <= display.width else "DONE",),), tuple(parcels), _stretches(world)
        )

    def is_moving(self, world: World) -> bool:
        return any(load.ride and load.ride.is_moving(world.now) for load in self._loads.values())

    def react(self, world: World, event: Event) -> None:
        if event["type"] == "task.renamed":
            # The old id has gone from the board, which is not the same as being done.
            self._loads.pop(event["previous"], None)
        super().react(world, event)

    def pass_message(self, world: World, event: Event) -> None:
        sender, to, stages = event["from"], event["to"], _stages(world)
        if (sender, to) not in pairwise(stages):
            super().pass_message(world, event)
            return
        named = [card for card in cards_named(event) if card in self._loads]
        # `task give` has moved the card already, and its message follows.
        if named or to not in self._supplied:
            self._send_on(world, sender, to, named[0] if named else None)
        self._supplied.add(to)
        world.say(sender, owner.quoted(event))

    def hand_over(self, world: World, card: str, giver: str, to: str, column: str) -> None:
        if to in _stages(world):
            world.say(giver, f"{card} → {to}")
        else:
            super().hand_over(world, card, giver, to, column)

    def _follow_cards(self, world: World) -> None:
        stages = _stages(world)
        held = {card.id: card.agent for card in world.board.cards if card.agent and card.agent in stages}
        still_open = {card.id for card in world.board.cards}
        for card, load in list(self._loads.items()):
            is_closed = load.holder and card not in still_open
            if is_closed:
                load.stage, load.holder, load.is_guessed = _CRATE, None, False
            is_over = load.stage == _CRATE and not load.holder and not self._is_under_way(world, load)
            if is_over or (load.holder and card not in held) or load.stage not in (*stages, _CRATE):
                del self._loads[card]
        for card, holder in held.items():
            load = self._loads.setdefault(card, _Load(holder, holder))
            if load.holder != holder:
                self._supplied.add(holder)
                load.stage, load.holder, load.is_guessed = holder, holder, False

    def _follow_statuses(self, world: World) -> None:
        stages = _stages(world)
        before, self._statuses = self._statuses, {name: world.team[name].status for name in stages}
        changed = {
            name: status for name, status in self._statuses.items() if before.get(name, status) != status
        }
        self._ended |= {name: world.now for name, status in changed.items() if status == "done"}
        for stage, following in pairwise([*stages, _CRATE]):
            if following == _CRATE:
                if changed.get(stage) == "done" and self._first_at(stage):
                    self._send_on(world, stage, _CRATE)
            elif changed.get(following) == "working" and before[following] != "blocked":
                is_soon = world.now - self._ended.pop(stage, -math.inf) <= _GUESS_SECONDS
                if is_soon and following not in self._supplied:
                    self._send_on(world, stage, following, is_guessed=True)
                self._supplied.discard(following)

    def _send_on(
        self, world: World, stage: str, to: str, card: str | None = None, *, is_guessed: bool = False
    ) -> None:
        """Only the parcel moves: the board is not touched."""
        card = card or self._first_at(stage)
        if not card:
            card = _NO_CARD
            self._loads[card] = _Load(stage)
            self._steer(world)
        self._loads[card].stage, self._loads[card].is_guessed = to, is_guessed
        self._steer(world)

    def _first_at(self, stage: str) -> str | None:
        return next((card for card, load in self._loads.items() if load.stage == stage), None)

    def _is_under_way(self, world: World, load: _Load) -> bool:
        return bool(load.ride and load.ride.distance(world.now) != _stops(world)[_CRATE])

    def _steer(self, world: World) -> None:
        stops, stopped_until = _stops(world), _stopped_until(world)
        for load in self._loads.values():
            goal = stops[load.stage]
            ride = load.ride or Ride(goal, goal, world.now)
            ride = ride.steered(goal, stopped_until, world.now)
            load.ride = ride._replace(start=goal) if world.still and not ride.is_held else ride


def _belt(piece: Prop, width: int) -> Prop:
    return piece._replace(
        width=width,
        pixels=tuple((row * width)[: 2 * width] for row in piece.pixels),
        lines=tuple((line.ljust(2 * piece.width) * width)[: 2 * width] for line in piece.lines),
    )


def _stages(world: World) -> list[str]:
    return [name for name in world.desks if world.team[name].stage]


def _stops(world: World) -> dict[str, float]:
    """How far along the belt each station is. It goes on from the end of one row to the start of the next."""
    stops, passed = {}, 0
    stations = [(name, world.desks[name].furniture) for name in _stages(world)]
    for belt in world.plan.belts:
        for name, desk in stations:
            if desk and name not in stops and desk.y - 1 <= belt.y:
                stops[name] = float(
                    passed + desk.x - belt.x + (desk.prop.width // 2 if belt.y > desk.y else 0)
                )
        passed += belt.prop.width
    return stops | {_CRATE: float(passed - 1)}


def _stopped_until(world: World) -> float:
    stops = _stops(world)
    blocked = (
        name for name in _stages(world) if world.team[name].present and world.team[name].status == "blocked"
    )
    return max((stops[name] for name in blocked), default=0)


def _on_the_belt(plan: Plan, distance: float) -> tuple[float, int]:
    for belt in plan.belts[:-1]:
        if distance < belt.prop.width:
            return belt.x + distance, belt.y
        distance -= belt.prop.width
    return plan.belts[-1].x + distance, plan.belts[-1].y


def _stretches(world: World) -> tuple[Stretch, ...]:
    stretches, left = [], int(_stopped_until(world))
    for x, y, width, _ in (belt.area for belt in world.plan.belts):
        stopped = max(0, min(width, left))
        stretches += [
            Stretch(Rect(x, y, stopped, 1), False),
            Stretch(Rect(x + stopped, y, width - stopped, 1), True),
        ]
        left -= width
    return tuple(stretch for stretch in stretches if stretch.area.width)


SHAPE = Pipeline
