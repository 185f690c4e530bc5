"""The office as a picture: the ville, the viewer's choices and time go in, and a canvas comes out."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from tomville.actions.context import Context
from tomville.art.sprites import STYLES, Wardrobe, own_pets_folder
from tomville.art.themes import fault_of, theme_names, theme_or_default
from tomville.base.errors import Problem
from tomville.hosts.visibility import Visibility
from tomville.staging import fittings
from tomville.staging.feed import Feed, seconds_to_recheck
from tomville.staging.look import Look, Record
from tomville.staging.rooms import machine_of
from tomville.staging.stage import Stage
from tomville.staging.stamps import BAR
from tomville.tui import overlays
from tomville.tui.arrangement import arrange
from tomville.tui.bars import key_bar, title_bar
from tomville.tui.canvas import Canvas, Span, fill
from tomville.tui.events_panel import EventsPanel
from tomville.tui.floor import Floor
from tomville.tui.keys import Key, keys_for
from tomville.tui.needs_panel import NeedsPanel
from tomville.tui.room_view import RoomView
from tomville.tui.sidebar import Panel, sidebar
from tomville.tui.strip import heading, strip, strip_rows
from tomville.tui.targets import Target
from tomville.tui.team_panel import TeamPanel, state_of
from tomville.world.geometry import Rect
from tomville.world.world import World

if TYPE_CHECKING:
    from tomville.tui.sheets.sheet import Sheet

_FRAME_RATES = (5, 10, 15, 30)
_UNSEEN_FPS = 2
_NOTICE_SECONDS = 6.0
_ROOM_FOR_A_SHEET = 84
# A dialog keeps time, however still the picture is.
_SHEET_TICK_SECONDS = 0.1
_RETRY_SECONDS = 2.0
_LAYERS = ("fittings", "stage", "panels", "overlays", "sheet")


class Office:
    """Knows no terminal and no timer, so a test or a screenshot can drive it frame by frame."""

    def __init__(self, ctx: Context, width: int, height: int, *, colourless: bool = False) -> None:
        settings = ctx.settings
        self.choices: dict[str, Any] = {key: settings[key] for key in ("fps", "style", "theme")}
        wardrobe = Wardrobe(own_pets_folder())
        self.look = Look(
            theme_or_default(settings["theme"]), settings["style"], wardrobe, colourless=colourless
        )
        self.feed = Feed(ctx)
        if fault := fault_of(settings["theme"]):
            self.feed.tell_once(fault)
        self.selected = ""
        self.help_shown = False
        # The dialog that has the keys and the taps.
        self.sheet: Sheet | None = None
        self._notice, self._notice_ends = "", 0.0
        self._ctx = ctx
        self._visibility: Visibility = "seen"
        self._is_stale = False
        self._layout = settings["layout"]
        self._screen = Rect(0, 0, width, height)
        self.floor = Floor(ctx)
        self._furnish()
        self._next_check = seconds_to_recheck()
        self._next_frame = 0.0
        self._rebuild()

    @property
    def world(self) -> World:
        """That of the room that the owner is in, as is `stage`."""
        return self.floor.view.world

    @property
    def stage(self) -> Stage:
        return self.floor.view.stage

    @property
    def keys(self) -> list[Key]:
        status = self.feed.status
        rooms = ["machines"] * bool(status["machines"]) + ["rooms side by side"] * self.floor.can_show_all
        return keys_for([*status["apps"], status["board"], *rooms])

    @property
    def is_at_rest(self) -> bool:
        """Whether the picture would stay much the same if it were not drawn."""
        return all(view.is_at_rest for view in self.floor.views.values()) and not self._is_stale

    def be_seen(self, visibility: Visibility) -> None:
        """A hidden office goes on following the ville, and draws nothing until it is seen again."""
        if visibility != self._visibility:
            self._visibility = visibility
            self._next_frame = self.floor.now
            if self._is_stale:
                self._rebuild()

    def tick(self, seconds: float) -> None:
        """Lets time pass, follows the ville, and draws if the picture can have changed."""
        has_post = self.floor.advance(seconds)
        now = self.floor.now
        try:
            if self.feed.changed() or now >= self._next_check:
                self._next_check = now + seconds_to_recheck()
                self._follow()
        except Problem as problem:
            self._next_check = now + _RETRY_SECONDS
            self.tell(problem.message)
        if self._notice and now >= self._notice_ends:
            self.tell("")
        if self.sheet and self.sheet.tick(seconds):
            self.draw_sheet()
        if has_post or now >= self._next_frame:
            self._draw_stage()

    def recheck(self) -> None:
        """After a change that makes no event, such as a setting's."""
        self._next_check = self.floor.now

    def changes(self) -> list[Span]:
        return self.canvas.settle()

    def seconds_to_next_tick(self) -> float:
        """Unless the ville changes first."""
        to_frame = max(0.001, self._next_frame - self.floor.now)
        return min(to_frame, _SHEET_TICK_SECONDS) if self.sheet else to_frame

    def resize(self, width: int, height: int) -> None:
        if (width, height) != (self._screen.width, self._screen.height):
            self._screen = Rect(0, 0, width, height)
            self._furnish()
            self._rebuild()

    def cycle(self, setting: str) -> None:
        known: dict[str, Any] = {"fps": _FRAME_RATES, "style": STYLES, "theme": _sound_themes()}
        values, current = known[setting], self.choices[setting]
        self.choices[setting] = values[(values.index(current) + 1) % len(values) if current in values else 0]
        self.look.style, self.look.theme = self.choices["style"], theme_or_default(self.choices["theme"])
        self._furnish()
        self._rebuild()

    def select(self, name: str) -> None:
        """An agent on another machine is shown in its room."""
        self.selected = self._if_known(name)
        self.enter(machine_of(name, self.feed.rooms) if self.selected else self.floor.current)

    def select_next(self, step: int) -> None:
        """From nobody, it goes first to an agent that is blocked, in this room if there is one."""
        everyone, own = self.feed.status["agents"], self.floor.view.room.agents
        names = [agent["name"] for agent in everyone]
        if self.selected in names:
            self.select(names[(names.index(self.selected) + step) % len(names)])
        elif names:
            blocked = (agent for agent in (*own, *everyone) if state_of(agent) == "blocked")
            self.select(next(blocked, (own or everyone)[0 if step > 0 else -1])["name"])

    def enter(self, machine: str) -> None:
        """Goes to that machine's room. Whoever is selected in another no longer is."""
        if machine_of(self.selected, self.feed.rooms) != machine:
            self.selected = ""
        if machine == self.floor.current:
            self._draw_all()
        else:
            self.floor.current = machine
            self._renew()

    def enter_room_of(self, address: str) -> None:
        self.enter(machine_of(address, self.feed.rooms))

    def walk(self, step: int) -> None:
        machines = list(self.feed.rooms)
        self.enter(machines[(machines.index(self.floor.current) + step) % len(machines)])

    def zoom(self) -> None:
        """Between all rooms side by side, and the one that the owner is in."""
        self.floor.is_zoomed ^= self.floor.can_show_all
        self._renew()

    def show_help(self, shown: bool) -> None:
        self.help_shown = shown
        self._draw_all()

    def show_sheet(self, sheet: "Sheet | None") -> None:
        self.sheet = sheet
        self.show_help(False)

    def draw_sheet(self) -> None:
        """Over the room where that is wide enough, so that the panels can still be read."""
        room, within = self._parts.room, self._body
        if self.sheet and self.sheet.is_page:
            within = within._replace(height=within.height + BAR)
        elif room and room.width >= _ROOM_FOR_A_SHEET:
            within = within._replace(width=room.width)
        self.canvas.draw("sheet", self.sheet.draw(within, self.look) if self.sheet else [])

    def tell(self, text: str, seconds: float = _NOTICE_SECONDS) -> None:
        """Shows a notice for a while. An empty one takes the last away."""
        self._notice, self._notice_ends = text, self.floor.now + seconds + len(text) / 40
        self._draw_all()

    def target_at(self, x: int, y: int) -> Target | None:
        if target := next((target for target in self._targets if target.area.holds(x, y)), None):
            return target
        for view in self._shown:
            if target := view.target_at(x, y, self.keys):
                return target
            if view.area and view.area.grown(0, 1).holds(x, y) and view is not self.floor.view:
                return Target(view.area, f"enter_room({view.room.machine!r})")
        return None

    @property
    def _shown(self) -> list[RoomView]:
        return list(self.floor.views.values()) if self._parts.room else []

    @property
    def _body(self) -> Rect:
        return Rect(0, BAR, self._screen.width, self._screen.height - 2 * BAR)

    def _if_known(self, name: str) -> str:
        return name if any(agent["name"] == name for agent in self.feed.status["agents"]) else ""

    def _furnish(self, events: Sequence[Record] = ()) -> None:
        rooms, (_, _, width, height) = self.feed.rooms, self._screen
        self._parts = arrange(width, height, self._layout, strip_rows(len(rooms), width, height))
        self.look.dress(self.feed.status["agents"])
        self.floor.follow(rooms, self._parts.room, self.look, events)

    def _follow(self) -> None:
        events = self.feed.read()
        self.selected = self._if_known(self.selected)
        if self.sheet:
            self.sheet.follow(self.feed.status)
        self._renew(events)

    def _renew(self, events: Sequence[Record] = ()) -> None:
        before = self.floor.backdrop_key()
        self._furnish(events)
        if self.floor.backdrop_key() == before and self._phase == fittings.phase_now():
            self._draw_all()
        else:
            self._rebuild()

    def _rebuild(self) -> None:
        self._is_stale = self._visibility == "hidden"
        if self._is_stale:
            return
        screen, theme = self._screen, self.look.theme
        backdrop = fill(screen, theme["bar"]) + fill(self._body, theme["panel"])
        self._phase = fittings.phase_now()
        for view in self._shown:
            backdrop += view.backdrop(self.look, self._phase)
        self.canvas = Canvas(screen.width, screen.height, backdrop, _LAYERS)
        self._draw_all()

    def _draw_all(self) -> None:
        if self._visibility == "hidden":
            self._is_stale = True
            return
        look = self.look
        self.canvas.draw("fittings", [stamp for view in self._shown for stamp in view.fittings(look)])
        self._draw_stage()
        for complaint in look.wardrobe.complaints:
            self.feed.tell_once(complaint)
        self._targets: list[Target] = []
        self._draw_overlays()
        self._draw_panels()
        self.draw_sheet()

    def _draw_stage(self) -> None:
        if self._visibility == "hidden" or (self.sheet and self.sheet.is_page):
            self._next_frame = self._next_check
            return
        frames = (view.frame(self.selected, self.look) for view in self._shown)
        self.canvas.draw("stage", chain.from_iterable(frames))
        fps = self.choices["fps"] if self._visibility == "seen" else min(self.choices["fps"], _UNSEEN_FPS)
        unchanged = min(
            seconds_to_recheck(), *(view.seconds_unchanged() for view in self.floor.views.values())
        )
        self._next_frame = self.floor.now + max(unchanged, 1 / fps)
        if self._visibility == "unattended":
            self._next_frame = self._next_check

    def _draw_panels(self) -> None:
        status, look, screen = self.feed.status, self.look, self._screen
        team = TeamPanel(self.feed.rooms, self.floor.current, self.selected, look, self._parts.sidebar)
        panels: list[Panel] = [team, EventsPanel(self.feed.entries, look)]
        all_in = self.floor.view.room.is_cut_off or all(each.present for each in self.world.team.values())
        keys = [key for key in self.keys if not (all_in and key.action == "start_team")]
        if status["needs_you"]:
            panels.insert(0, NeedsPanel(status["needs_you"], look))
        parts = [
            sidebar(self._parts.sidebar, panels, look),
            title_bar(screen.width, status, look),
        ]
        if status["machines"]:
            parts.append(strip(self._parts.strip, list(self.feed.rooms.values()), self.floor.current, look))
        if len(self._shown) > 1:
            parts += [
                (heading(view.area, view.room, look, is_current=view is self.floor.view), [])
                for view in self._shown
                if view.area
            ]
        # A dialog has keys of its own.
        if not self.sheet:
            bar = screen._replace(y=screen.bottom - BAR, height=BAR)
            parts.append(key_bar(bar, keys, {**status, **self.choices}, look))
        self.canvas.draw("panels", [stamp for stamps, _ in parts for stamp in stamps])
        self._targets += [target for _, found in parts for target in found]

    def _draw_overlays(self) -> None:
        over_room = self._parts.room or self._body
        parts = []
        for view in self.floor.views.values():
            if view.room.is_cut_off:
                parts.append(overlays.outage(view.area or over_room, view.room, self.look))
            elif not any(member.present for member in view.world.team.values()):
                is_current = view is self.floor.view
                parts.append(
                    overlays.empty_office(view.area or over_room, view.room, self.look, has_key=is_current)
                )
        if self._notice:
            parts.append(overlays.notice(over_room, self._notice, self.look))
        if self.help_shown:
            parts.append(overlays.help_text(self._body, self.keys, self.look))
        self.canvas.draw("overlays", [stamp for stamps, _ in parts for stamp in stamps])
        self._targets += [target for _, found in reversed(parts) for target in found]


def _sound_themes() -> list[str]:
    return [name for name in theme_names() if not fault_of(name)]
