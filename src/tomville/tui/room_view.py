"""One machine's room where it stands on the screen: its world, and that world as stamps."""

from functools import lru_cache

from tomville.art.colours import brightness, mix
from tomville.staging import fittings
from tomville.staging.board import board
from tomville.staging.look import Look
from tomville.staging.rooms import Room
from tomville.staging.space import Space, covered_by
from tomville.staging.stage import Stage, stage
from tomville.staging.stamps import BAR, Ink, Stamp
from tomville.tui.desks import workstations
from tomville.tui.keys import Key
from tomville.tui.machinery import machinery, tracks
from tomville.tui.room import empty_room
from tomville.tui.targets import Target, targets
from tomville.world.daylight import Phase
from tomville.world.geometry import Rect
from tomville.world.scene import scene, seconds_to_next_turn, seconds_unchanged
from tomville.world.world import World


class RoomView:
    """All is drawn as for a room in the screen's corner, and then moved to `area`."""

    def __init__(self, room: Room, world: World, area: Rect | None) -> None:
        self.room = room
        self.world = world
        # None on a screen too small for any room.
        self.area = area
        self.stage = Stage([], [], [], [], [])

    @property
    def is_at_rest(self) -> bool:
        return self.room.is_cut_off or self.world.all_asleep

    def seconds_unchanged(self) -> float:
        """A room that is cut off is a still picture, once its pets have ended their walks."""
        return seconds_to_next_turn(self.world) if self.room.is_cut_off else seconds_unchanged(self.world)

    def backdrop(self, look: Look, phase: Phase) -> list[Stamp]:
        return self._placed(empty_room(self.world.plan, look, phase))

    def fittings(self, look: Look) -> list[Stamp]:
        world, plan = self.world, self.world.plan
        names = fittings.plates(world, look) + fittings.signs(plan, look)
        self._space = Space(Rect(0, BAR, 2 * plan.width, plan.height), map(covered_by, names))
        cards = board(plan, self.room.cards(), self.room.facts["columns"], look)
        return self._placed(tracks(world, look) + names + fittings.wall_clock(plan, look) + cards)

    def frame(self, selected: str, look: Look) -> list[Stamp]:
        world, now = self.world, scene(self.world)
        self.stage = stage(world, now, self._space, selected, look)
        things = machinery(world.plan, now, look) + workstations(world, now, look)
        return self._placed(things + self.stage.stamps())

    def target_at(self, x: int, y: int, keys: list[Key]) -> Target | None:
        """The board and the shelf open this ville's screens, so only its own do."""
        if not (self.area and self.area.holds(x, y)):
            return None
        found = targets(self.world, self.stage.pets, [] if self.room.machine else keys)
        inside = (target for target in found if target.area.holds(x - self.area.x, y - self.area.y + BAR))
        return next(inside, None)

    def _placed(self, stamps: list[Stamp]) -> list[Stamp]:
        if self.room.is_cut_off:
            stamps = [stamp._replace(ink=_greyed(stamp.ink)) for stamp in stamps]
        right, down = (self.area.x, self.area.y - BAR) if self.area else (0, 0)
        if not (right or down):
            return stamps
        return [Stamp(stamp.x + right, stamp.y + down, stamp.text, stamp.ink) for stamp in stamps]


def _greyed(ink: Ink) -> Ink:
    return Ink(_grey(ink.colour), ink.ground and _grey(ink.ground), ink.bold, ink.stands_out)


@lru_cache(maxsize=512)
def _grey(colour: str) -> str:
    return mix("#101010", "#c0c0c0", brightness(colour))
