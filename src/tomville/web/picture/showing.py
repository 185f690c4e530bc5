"""One world, and the latest picture of it, which all who watch it share."""

from tomville.staging import fittings
from tomville.staging.board import board
from tomville.staging.rooms import Room
from tomville.staging.space import Space, covered_by
from tomville.staging.stamps import on_screen
from tomville.web.picture import scenery
from tomville.web.picture.costumes import FineLook
from tomville.web.picture.moment import moment
from tomville.web.picture.parts import Parts
from tomville.world.geometry import Rect
from tomville.world.scene import seconds_to_next_turn
from tomville.world.world import World

# While something moves, names and bubbles are placed afresh this often. The browser fills in between.
STEP_SECONDS = 0.1


class Showing:
    def __init__(self, world: World, room: Room) -> None:
        self.world = world
        self.room = room
        self.parts = Parts()
        self.next_step = world.now
        self._painted: tuple[object, ...] = ()

    def renew(self, look: FineLook) -> None:
        """After a change in the ville."""
        world, plan, phase = self.world, self.world.plan, fittings.phase_now()
        # A room that is cut off is a still picture.
        still = world.still or self.room.is_cut_off
        if self._painted != (plan, look.theme, phase, still):
            self._painted = plan, look.theme, phase, still
            self.parts.offer("room", scenery.room(plan, look.theme, phase, still=still))
        self.parts.offer("cast", look.cast(world.desks))
        written = fittings.plates(world, look) + fittings.signs(plan, look)
        # What the scene's pets and bubbles must keep clear of.
        self._taken = Space(on_screen(Rect(0, 0, plan.width, plan.height)), map(covered_by, written))
        written += [
            each
            for each in scenery.notice(world, self.room, look)
            if self._taken.claim(len(each.text), 1, [(each.x, each.y)])
        ]
        written += board(plan, self.room.cards(), self.room.facts["columns"], look)
        written += fittings.wall_clock(plan, look)
        self.parts.offer("fittings", scenery.fittings(world, written, look))
        self.step(look)

    def step(self, look: FineLook) -> None:
        self.parts.offer("scene", moment(self.world, self._taken, look))
        self.next_step = self.world.now + max(seconds_to_next_turn(self.world), STEP_SECONDS)
