"""The rooms that are on the screen. One that is not has no world, and so costs nothing."""

from collections.abc import Sequence

from tomville.actions.context import Context
from tomville.staging.doors import heard_in, let_letters_in
from tomville.staging.look import Look, Record
from tomville.staging.rooms import HERE, Room
from tomville.tui.arrangement import side_by_side
from tomville.tui.room_view import RoomView
from tomville.world.geometry import Rect
from tomville.world.plan import SMALLEST_ROOM
from tomville.world.shapes import shape_named
from tomville.world.world import World


class Floor:
    def __init__(self, ctx: Context) -> None:
        self.now = 0.0
        self.views: dict[str, RoomView] = {}
        # The machine whose room the owner is in.
        self.current = HERE
        self.is_zoomed = False
        self.can_show_all = False
        self._ctx = ctx
        self._rooms: dict[str, Room] = {}

    @property
    def view(self) -> RoomView:
        return self.views[self.current]

    def backdrop_key(self) -> list[object]:
        """While this stays the same, so does the backdrop."""
        return [(view.area, view.world.plan, view.room.is_cut_off) for view in self.views.values()]

    def follow(
        self, rooms: dict[str, Room], area: Rect | None, look: Look, events: Sequence[Record] = ()
    ) -> None:
        """Takes the ville, the screen and the owner's choice of room as they are now."""
        self._rooms = rooms
        self.current = self.current if self.current in rooms else HERE
        places = side_by_side(area, [len(room.agents) for room in rooms.values()]) if area else []
        self.can_show_all = len(places) > 1
        shows_all = self.can_show_all and not self.is_zoomed
        areas = dict(zip(rooms, places, strict=True)) if shows_all else {self.current: area}
        self.views = {machine: self._view_of(rooms[machine], at, look) for machine, at in areas.items()}
        for machine, view in self.views.items():
            for event in heard_in(machine, events, rooms):
                view.world.hear(event)
        self._let_letters_in()

    def advance(self, seconds: float) -> bool:
        """Whether an envelope has come in at a door."""
        self.now += seconds
        for view in self.views.values():
            view.world.advance(seconds)
        return self._let_letters_in()

    def _let_letters_in(self) -> bool:
        if len(self._rooms) == 1:
            return False
        return let_letters_in({machine: view.world for machine, view in self.views.items()}, self._rooms)

    def _view_of(self, room: Room, area: Rect | None, look: Look) -> RoomView:
        view, team, settings = self.views.get(room.machine), room.team(), self._ctx.settings
        tiles = (area.width // 2, area.height) if area else SMALLEST_ROOM
        pet_sizes = look.pet_sizes(member.name for member in team)
        if view and view.room.facts["shape"] == room.facts["shape"]:
            if area != view.area:
                view.world.resize(tiles)
            view.room, view.area = room, area
            view.world.update(team, room.board(), pet_sizes)
            return view
        world = World(
            shape_named(room.facts["shape"]),
            tiles,
            team,
            room.board(),
            sleep_after=settings["idle_sleep_seconds"],
            still=settings["still"],
            pet_sizes=pet_sizes,
            now=self.now,
        )
        return RoomView(room, world, area)
