"""The office as a picture: the ville, the viewer's choices and time go in, and a canvas comes out."""

from typing import TYPE_CHECKING, Any

from tomville.actions.context import Context
from tomville.art.sprites import STYLES, Wardrobe
from tomville.art.themes import fault_of, theme_names, theme_or_default
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.paths import config_dir
from tomville.hosts.visibility import Visibility
from tomville.staging import fittings
from tomville.staging.board import board
from tomville.staging.feed import Feed
from tomville.staging.look import Look
from tomville.staging.space import Space, covered_by
from tomville.staging.stage import Stage, stage
from tomville.staging.stamps import BAR
from tomville.tui import dialogs
from tomville.tui.arrangement import arrange
from tomville.tui.bars import key_bar, title_bar
from tomville.tui.canvas import Canvas, Span, fill
from tomville.tui.desks import workstations
from tomville.tui.events_panel import EventsPanel
from tomville.tui.keys import Key, keys_for
from tomville.tui.machinery import machinery, tracks
from tomville.tui.needs_panel import NeedsPanel
from tomville.tui.room import room
from tomville.tui.sidebar import Panel, sidebar
from tomville.tui.targets import Target, targets
from tomville.tui.team_panel import TeamPanel
from tomville.world.geometry import Rect
from tomville.world.scene import scene, seconds_unchanged
from tomville.world.shapes import shape_named
from tomville.world.world import World

if TYPE_CHECKING:
    from tomville.tui.sheets.sheet import Sheet

_FRAME_RATES = (5, 10, 15, 30)
_UNSEEN_FPS = 2
_NOTICE_SECONDS = 6.0
_ROOM_FOR_A_SHEET = 84

# A dialog keeps time, however still the picture is.
_SHEET_TICK_SECONDS = 0.1
# The clock, ages, and messages that have waited too long, change with no event to say so.
_RECHECK_SECONDS = 30.0
_RETRY_SECONDS = 2.0
_LAYERS = ("fittings", "stage", "panels", "dialogs", "sheet")


class Office:
    """Knows no terminal and no timer, so a test or a screenshot can drive it frame by frame."""

    def __init__(self, ctx: Context, width: int, height: int, *, colourless: bool = False) -> None:
        settings = ctx.settings
        self.choices: dict[str, Any] = {key: settings[key] for key in ("fps", "style", "theme")}
        wardrobe = Wardrobe(config_dir() / "sprites")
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
        self.stage = Stage([], [], [], [], [])
        self._screen = Rect(0, 0, width, height)
        self._parts = arrange(width, height, self._layout)
        self._shape = ""
        self._move_in()
        self._next_check = _seconds_to_recheck()
        self._next_frame = 0.0
        self._rebuild()

    @property
    def keys(self) -> list[Key]:
        return keys_for([*self.feed.status["apps"], self.feed.status["board"]])

    @property
    def is_at_rest(self) -> bool:
        """Whether the picture would stay much the same if it were not drawn."""
        return self.world.all_asleep and not self._is_stale

    def be_seen(self, visibility: Visibility) -> None:
        """A hidden office goes on following the ville, and draws nothing until it is seen again."""
        if visibility != self._visibility:
            self._visibility = visibility
            self._next_frame = self.world.now
            if self._is_stale:
                self._rebuild()

    def tick(self, seconds: float) -> None:
        """Lets time pass, follows the ville, and draws if the picture can have changed."""
        self.world.advance(seconds)
        now = self.world.now
        try:
            if self.feed.changed() or now >= self._next_check:
                self._next_check = now + _seconds_to_recheck()
                self._follow()
        except Problem as problem:
            self._next_check = now + _RETRY_SECONDS
            self.tell(problem.message)
        if self._notice and now >= self._notice_ends:
            self.tell("")
        if self.sheet and self.sheet.tick(seconds):
            self.draw_sheet()
        if now >= self._next_frame:
            self._draw_stage()

    def recheck(self) -> None:
        """After a change that makes no event, such as a setting's."""
        self._next_check = self.world.now

    def changes(self) -> list[Span]:
        return self.canvas.settle()

    def seconds_to_next_tick(self) -> float:
        """Unless the ville changes first."""
        to_frame = max(0.001, self._next_frame - self.world.now)
        return min(to_frame, _SHEET_TICK_SECONDS) if self.sheet else to_frame

    def resize(self, width: int, height: int) -> None:
        if (width, height) != (self._screen.width, self._screen.height):
            self._screen = Rect(0, 0, width, height)
            self._parts = arrange(width, height, self._layout)
            self.world.resize(self._parts.tiles)
            self._rebuild()

    def cycle(self, setting: str) -> None:
        known: dict[str, Any] = {"fps": _FRAME_RATES, "style": STYLES, "theme": _sound_themes()}
        values, current = known[setting], self.choices[setting]
        self.choices[setting] = values[(values.index(current) + 1) % len(values) if current in values else 0]
        self.look.style, self.look.theme = self.choices["style"], theme_or_default(self.choices["theme"])
        self.world.resize(self._parts.tiles, self.look.pet_sizes())
        self._rebuild()

    def select(self, name: str) -> None:
        self.selected = name if name in self.world.team else ""
        self._draw_all()

    def select_next(self, step: int) -> None:
        """From nobody, it goes first to an agent that is blocked."""
        team = self.world.team
        names = list(team)
        if self.selected in team:
            self.select(names[(names.index(self.selected) + step) % len(names)])
        elif names:
            blocked = (name for name in names if team[name].present and team[name].status == "blocked")
            self.select(next(blocked, names[0 if step > 0 else -1]))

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
        self._notice, self._notice_ends = text, self.world.now + seconds + len(text) / 40
        self._draw_all()

    def target_at(self, x: int, y: int) -> Target | None:
        in_room = targets(self.world, self.stage.pets, self.keys) if self._parts.room else []
        return next((target for target in self._targets + in_room if target.area.holds(x, y)), None)

    @property
    def _body(self) -> Rect:
        return Rect(0, BAR, self._screen.width, self._screen.height - 2 * BAR)

    def _move_in(self) -> None:
        settings, feed = self._ctx.settings, self.feed
        now = self.world.now if self._shape else 0
        self._shape = feed.status["shape"]
        self.look.dress(feed.status["agents"])
        self.world: World = World(
            shape_named(self._shape),
            self._parts.tiles,
            feed.team(),
            feed.board(),
            sleep_after=settings["idle_sleep_seconds"],
            still=settings["still"],
            pet_sizes=self.look.pet_sizes(),
            now=now,
        )

    def _follow(self) -> None:
        plan, events = self.world.plan, self.feed.read()
        if self.feed.status["shape"] != self._shape:
            self._move_in()
        self.look.dress(self.feed.status["agents"])
        self.world.update(self.feed.team(), self.feed.board(), self.look.pet_sizes())
        for event in events:
            self.world.hear(event)
        if self.sheet:
            self.sheet.follow(self.feed.status)
        if self.world.plan is plan and self._phase == fittings.phase_now():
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
        if self._parts.room:
            backdrop += room(self.world.plan, self.look, self._phase)
        self.canvas = Canvas(screen.width, screen.height, backdrop, _LAYERS)
        self._draw_all()

    def _draw_all(self) -> None:
        if self._visibility == "hidden":
            self._is_stale = True
            return
        status, look = self.feed.status, self.look
        if self._parts.room:
            world, plan = self.world, self.world.plan
            self.names = fittings.plates(world, look) + fittings.signs(plan, look)
            self._space = Space(self._parts.room, map(covered_by, self.names))
            cards = board(plan, [*status["cards"], *self.feed.finished], status["columns"], look)
            hung = fittings.wall_clock(plan, look) + cards
            self.canvas.draw("fittings", tracks(world, look) + self.names + hung)
        self._draw_stage()
        for complaint in look.wardrobe.complaints:
            self.feed.tell_once(complaint)
        self._targets: list[Target] = []
        self._draw_dialogs()
        self._draw_panels()
        self.draw_sheet()

    def _draw_stage(self) -> None:
        if self._visibility == "hidden" or (self.sheet and self.sheet.is_page):
            self._next_frame = self._next_check
            return
        if self._parts.room:
            world, now, look = self.world, scene(self.world), self.look
            self.stage = stage(world, now, self._space, self.selected, look)
            things = machinery(world.plan, now, look) + workstations(world, now, look)
            self.canvas.draw("stage", things + self.stage.stamps())
        fps = self.choices["fps"] if self._visibility == "seen" else min(self.choices["fps"], _UNSEEN_FPS)
        self._next_frame = self.world.now + max(seconds_unchanged(self.world), 1 / fps)
        if self._visibility == "unattended":
            self._next_frame = self._next_check

    def _draw_panels(self) -> None:
        status, look, screen = self.feed.status, self.look, self._screen
        team = TeamPanel(status, self.selected, look, self._parts.sidebar)
        panels: list[Panel] = [team, EventsPanel(self.feed.entries, look)]
        all_in = all(member.present for member in self.world.team.values())
        keys = [key for key in self.keys if not (all_in and key.action == "start_team")]
        if status["needs_you"]:
            panels.insert(0, NeedsPanel(status["needs_you"], look))
        parts = [
            sidebar(self._parts.sidebar, panels, look),
            title_bar(screen.width, status, look),
        ]
        # A dialog has keys of its own.
        if not self.sheet:
            bar = screen._replace(y=screen.bottom - BAR, height=BAR)
            parts.append(key_bar(bar, keys, {**status, **self.choices}, look))
        self.canvas.draw("panels", [stamp for stamps, _ in parts for stamp in stamps])
        self._targets += [target for _, found in parts for target in found]

    def _draw_dialogs(self) -> None:
        over_room = self._parts.room or self._body
        parts = []
        if not any(member.present for member in self.world.team.values()):
            parts.append(dialogs.empty_office(over_room, self.look))
        if self._notice:
            parts.append(dialogs.notice(over_room, self._notice, self.look))
        if self.help_shown:
            parts.append(dialogs.help_sheet(self._body, self.keys, self.look))
        self.canvas.draw("dialogs", [stamp for stamps, _ in parts for stamp in stamps])
        self._targets += [target for _, found in reversed(parts) for target in found]


def _seconds_to_recheck() -> float:
    """It falls just after each full minute, too."""
    return _RECHECK_SECONDS - clock.now() % _RECHECK_SECONDS + 0.05


def _sound_themes() -> list[str]:
    return [name for name in theme_names() if not fault_of(name)]
