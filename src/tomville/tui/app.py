"""The Textual app: keys, taps and the timer."""

import asyncio
import os
import shutil
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from rich.color import ColorSystem
from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.art.font_check import emoji_are_known_to_fit
from tomville.base.errors import Problem
from tomville.staging.look import Record
from tomville.staging.lookout import looking_out
from tomville.staging.rooms import HERE, machine_of
from tomville.tui.eye import Eye
from tomville.tui.keys import KEYS
from tomville.tui.office import Office
from tomville.tui.slow_actions import SlowActions
from tomville.tui.stepping_aside import run_attached
from tomville.tui.view import CanvasView

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_STARTING_SECONDS = 600.0
_WHEEL_ROWS = 2
# How often the host is asked whether the office can be seen: when it can, when not, and when all sleep.
_SEEN_SECONDS, _UNSEEN_SECONDS, _RESTING_SECONDS = 4.0, 0.8, 15.0
# A key or a tap proves that somebody is looking, whatever the host says.
_TOUCHED_SECONDS = 5.0
# In 16 colours the furniture melts into the floor, so such a terminal gets the line drawing.
_ENOUGH_COLOURS = {"truecolor": ColorSystem.TRUECOLOR, "256": ColorSystem.EIGHT_BIT}


class OfficeApp(App[str]):
    """Its result is what went wrong with a start that ended as the office closed."""

    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key.names, key.action, priority=True) for key in KEYS]

    def __init__(self, ctx: Context) -> None:
        if os.environ.get("TMUX"):
            # tmux takes any colour and fits it to the terminal outside, but old ones do not say so.
            os.environ.setdefault("COLORTERM", "truecolor")
        super().__init__()
        colours = None if self.no_color else _ENOUGH_COLOURS.get(self.console.color_system or "")
        self._ctx = ctx
        self.office = Office(ctx, *shutil.get_terminal_size(), colourless=colours is None)
        self._slow_actions = SlowActions(ctx, lambda outcome: self.call_later(self._hear, outcome))
        self._last_tick = time.monotonic()
        self._tick_is_due = asyncio.Event()
        self._eye: Eye | None = None
        self._seen_until = 0.0
        self._is_calibrated = False
        # The rooms whose agents are being started. A slow machine must not hold up the others.
        self._starting: set[str] = set()
        self._calibrate()
        self.office.changes()
        self._view = CanvasView(self.office.canvas, colours)

    @property
    def is_starting_agents(self) -> bool:
        return bool(self._starting)

    @cached_property
    def _reception(self) -> "Reception":
        from tomville.tui.sheets.reception import Reception

        return Reception(
            self._ctx, self.office, self._slow_actions, open_pane=self._open_pane, start_agent=self._start
        )

    def compose(self) -> ComposeResult:
        yield self._view

    def on_mount(self) -> None:
        self.run_worker(self._keep_time())

    def on_resize(self, event: events.Resize) -> None:
        self.office.resize(*event.size)
        self._show()

    async def on_event(self, event: events.Event) -> None:
        """An open dialog gets the keys before any binding does."""
        if self._eye and isinstance(event, events.AppFocus | events.AppBlur | events.Resize):
            self._eye.look_now()
        if isinstance(event, events.Key | events.MouseDown):
            self._seen_until = time.monotonic() + _TOUCHED_SECONDS
            self.office.be_seen("seen")
            self._tick_is_due.set()
        sheet = self.office.sheet
        if sheet and isinstance(event, events.Key) and event.key == "ctrl+c":
            sheet.close()
        elif sheet and isinstance(event, events.Key):
            sheet.press(event.key, event.character)
        elif sheet and isinstance(event, events.Paste):
            sheet.paste(event.text)
        elif sheet and isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            sheet.scroll(_WHEEL_ROWS if isinstance(event, events.MouseScrollDown) else -_WHEEL_ROWS)
        else:
            await super().on_event(event)
            return
        self.office.draw_sheet()
        self._show()

    async def on_click(self, event: events.Click) -> None:
        target = self.office.target_at(event.screen_x, event.screen_y)
        if self.office.sheet:
            self.office.sheet.tap(event.screen_x, event.screen_y)
            self.office.draw_sheet()
            self._show()
        elif target and target.action:
            await self.run_action(target.action)
        elif target and target.agent and target.agent == self.office.selected:
            self.action_open_pane()
        else:
            self.office.select(target.agent if target else "")
            self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A key that this ville has no use for does nothing."""
        call = f"{action}({', '.join(map(repr, parameters))})" if parameters else action
        return all(key in self.office.keys for key in KEYS if key.action == call)

    def action_open_need(self, position: int) -> None:
        self._reception.open_need(position)
        self._show()

    def action_open_prompt(self) -> None:
        self._reception.open_prompt()
        self._show()

    def action_open_ladder(self) -> None:
        self._reception.open_ladder()
        self._show()

    def action_open_page(self, maker: str) -> None:
        self._reception.open_page(maker)
        self._show()

    def action_cycle_board_check(self) -> None:
        from tomville.apps.tasks.choosing import cycle_check_seconds

        try:
            self._tell(cycle_check_seconds(self._ctx))
        except Problem as problem:
            self._tell(f"Not saved: {problem.message}")
        self.office.recheck()

    async def action_quit(self) -> None:
        if self.is_starting_agents:
            self._reception.open_leaving(self.exit)
            self._show()
        else:
            self.exit()

    def action_select(self, step: int) -> None:
        self.office.select_next(step)
        self._show()

    def action_toggle_help(self) -> None:
        self.office.show_help(not self.office.help_shown)
        self._show()

    def action_dismiss_all(self) -> None:
        if not self.office.help_shown:
            self.office.select("")
        self.office.show_help(False)
        self._tell("")

    def action_cycle(self, setting: str) -> None:
        self.office.cycle(setting)
        self._calibrate()
        self._show()
        try:
            perform(self._ctx, "config set", key=setting, value=str(self.office.choices[setting]))
        except Problem as problem:
            self._tell(f"Not saved: {problem.message}")

    def action_open_pane(self) -> None:
        if self.office.selected:
            self._open_pane(self.office.selected)
        else:
            self._tell("Select an agent first: press Tab, or tap one.")

    def action_enter_room(self, machine: str) -> None:
        self.office.enter(machine)
        self._show()

    def action_walk(self, step: int) -> None:
        self.office.walk(step)
        self._show()

    def action_zoom(self) -> None:
        self.office.zoom()
        self._show()

    def action_start_team(self, machine: str | None = None) -> None:
        """That of the room that the owner is in, unless a sign in another was tapped."""
        if machine is not None:
            self.office.enter(machine)
        self._start(None, self.office.floor.current)

    def _calibrate(self) -> None:
        if self.office.choices["style"] == "emoji" and not (self._is_calibrated or emoji_are_known_to_fit()):
            self._is_calibrated = True
            self._reception.open_calibration(lambda: self.action_cycle("style"))

    def _open_pane(self, name: str) -> None:
        if not self._slow_actions.is_under_way("open"):
            self._slow_actions.start("open", self._opened, self._tell, name=name)

    def _start(self, name: str | None, machine: str = HERE) -> None:
        machine = machine_of(name, self.office.feed.rooms) if name else machine
        if machine in self._starting:
            self.office.tell("Agents are still starting. Try again when they have.", _STARTING_SECONDS)
        else:
            where = f" on {machine}" if machine and not name else ""
            self.office.tell(f"Starting {name or 'the team'}{where}…", _STARTING_SECONDS)
            self._starting.add(machine)
            outcomes = partial(self._started, machine), partial(self._start_ended, machine)
            self._slow_actions.start("up", *outcomes, name=name, machine=machine or None, no_office=True)
        self._show()

    def _opened(self, jump: Record) -> None:
        """Outside tmux, or for ssh, the office steps aside, and comes back when the owner detaches."""
        from tomville.apps.team.jump import jump_hint

        hint = jump_hint(jump)
        if jump["attach"] and ("@" in jump["agent"] or "TMUX" not in os.environ):
            with suppress(SuspendNotSupported), self.suspend():
                run_attached(jump["attach"], jump["agent"])
                hint = ""
        self._tell(hint)

    def _started(self, machine: str, report: Record) -> None:
        unsettled = [agent for agent in report["agents"] if agent["state"] in ("failed", "waiting")]
        trouble = " ".join(f"{each['name']}: {each['detail'].rstrip('.')}." for each in unsettled)
        self._start_ended(machine, trouble)

    def _start_ended(self, machine: str, trouble: str) -> None:
        self._starting.remove(machine)
        if self.office.sheet and self._reception.is_leaving and not self._starting:
            self.exit(trouble)
        else:
            self._tell(trouble)

    def _hear(self, outcome: Callable[[], None]) -> None:
        outcome()
        self._show()

    async def _keep_time(self) -> None:
        """Sleeps until the next frame or change. Ticks that were missed are dropped, not made up for."""
        loop = asyncio.get_running_loop()
        wake = partial(loop.call_soon_threadsafe, self._tick_is_due.set)
        with looking_out(self._ctx, wake), closing(Eye(wake)) as self._eye:
            while True:
                timer = loop.call_later(self.office.seconds_to_next_tick(), self._tick_is_due.set)
                await self._tick_is_due.wait()
                timer.cancel()
                self._tick_is_due.clear()
                now = time.monotonic()
                visibility = "seen" if now < self._seen_until else self._eye.visibility
                self.office.be_seen(visibility)
                self.office.tick(now - self._last_tick)
                self._last_tick = now
                self._paint()
                awake = _UNSEEN_SECONDS if visibility in ("hidden", "unattended") else _SEEN_SECONDS
                self._eye.look_every(_RESTING_SECONDS if self.office.is_at_rest else awake)

    def _tell(self, text: str) -> None:
        self.office.tell(text)
        self._show()

    def _show(self) -> None:
        """After a key or an outcome, which may have opened a dialog or brought the next frame nearer."""
        self._paint()
        self._tick_is_due.set()

    def _paint(self) -> None:
        if self._view.is_attached:
            self._view.show(self.office.canvas, self.office.changes())


def run_office(ctx: Context) -> None:
    app = OfficeApp(ctx)
    trouble = app.run()
    if app.return_code:
        raise Problem("office_failed", "The office stopped on the error above. The agents are not affected.")
    if app.is_starting_agents:
        ctx.dialogue.tell("The office closed while agents were starting. `tmv up` starts the rest.")
    elif trouble:
        ctx.dialogue.tell(trouble)
