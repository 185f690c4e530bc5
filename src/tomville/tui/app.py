"""The Textual app: keys, taps and the timer."""

import asyncio
import os
import shlex
import shutil
import subprocess
import time
from contextlib import suppress
from typing import ClassVar

from rich.color import ColorSystem
from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.base.errors import Problem
from tomville.tui.keys import KEYS
from tomville.tui.look import Record
from tomville.tui.office import Office
from tomville.tui.slow_actions import SlowActions
from tomville.tui.view import CanvasView

_STARTING_SECONDS = 600.0
# In 16 colours the furniture melts into the floor, so such a terminal gets the line drawing.
_ENOUGH_COLOURS = {"truecolor": ColorSystem.TRUECOLOR, "256": ColorSystem.EIGHT_BIT}


class OfficeApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key.names, key.action, priority=True) for key in KEYS]

    def __init__(self, ctx: Context) -> None:
        if os.environ.get("TMUX"):
            # tmux takes any colour and fits it to the terminal outside, but old ones do not say so.
            os.environ.setdefault("COLORTERM", "truecolor")
        super().__init__()
        colours = None if self.no_color else _ENOUGH_COLOURS.get(self.console.color_system or "")
        self._ville = ctx
        self.office = Office(ctx, *shutil.get_terminal_size(), colourless=colours is None)
        self.office.changes()
        self._view = CanvasView(self.office.canvas, colours)
        self._slow_actions = SlowActions(ctx, self, on_failure=self._tell)
        self._last_tick = time.monotonic()

    def compose(self) -> ComposeResult:
        yield self._view

    def on_mount(self) -> None:
        self.run_worker(self._keep_time())

    def on_resize(self, event: events.Resize) -> None:
        self.office.resize(*event.size)
        self._show()

    async def on_click(self, event: events.Click) -> None:
        target = self.office.target_at(event.screen_x, event.screen_y)
        if target and target.action:
            await self.run_action(target.action)
        elif target and target.agent and target.agent == self.office.selected:
            self.action_open_pane()
        else:
            self.office.select(target.agent if target else "")
            self._show()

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
        self._show()
        try:
            perform(self._ville, "config set", key=setting, value=str(self.office.choices[setting]))
        except Problem as problem:
            self._tell(f"Not saved: {problem.message}")

    def action_open_pane(self) -> None:
        if self.office.selected:
            self._slow_actions.start("open", self._opened, name=self.office.selected)
        else:
            self._tell("Select an agent first: press Tab, or tap one.")

    def action_start_team(self) -> None:
        self.office.tell("Starting the team…", _STARTING_SECONDS)
        self._show()
        self._slow_actions.start("up", self._started, no_office=True)

    def _opened(self, jump: Record) -> None:
        """Outside tmux the office steps aside for it, and comes back when the owner detaches."""
        attach = jump["attach"]
        if attach and "TMUX" not in os.environ:
            with suppress(SuspendNotSupported), self.suspend():
                if subprocess.run(attach, check=False).returncode == 0:
                    attach = None
        self._tell(f"To see it: {shlex.join(attach)}" if attach else "")

    def _started(self, report: Record) -> None:
        unsettled = [agent for agent in report["agents"] if agent["state"] in ("failed", "waiting")]
        self._tell(" ".join(f"{agent['name']}: {agent['detail'].rstrip('.')}." for agent in unsettled))

    async def _keep_time(self) -> None:
        """Sleeps from frame to frame. Ticks that were missed are dropped, not made up for."""
        while True:
            await asyncio.sleep(self.office.seconds_to_next_tick())
            now = time.monotonic()
            self.office.tick(now - self._last_tick)
            self._last_tick = now
            self._show()

    def _tell(self, text: str) -> None:
        self.office.tell(text)
        self._show()

    def _show(self) -> None:
        if self._view.is_attached:
            self._view.show(self.office.canvas, self.office.changes())


def run_office(ctx: Context) -> None:
    app = OfficeApp(ctx)
    app.run()
    if app.return_code:
        raise Problem("office_failed", "The office stopped on the error above. The agents are not affected.")
