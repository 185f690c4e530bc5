"""The Textual app: keys, taps, the timer, and actions that may be slow."""

import asyncio
import os
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.base.errors import Problem, describe
from tomville.tui.keys import KEYS
from tomville.tui.office import Office
from tomville.tui.view import CanvasView

# How often the store is asked whether anything changed, however still the picture is.
_POLL_SECONDS = 0.125
_STARTING_SECONDS = 600.0


class OfficeApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key.names, key.action, priority=True) for key in KEYS]

    def __init__(self, ctx: Context) -> None:
        colourless = bool(os.environ.get("NO_COLOR"))
        super().__init__()
        self._ville = ctx
        self.office = Office(ctx, *shutil.get_terminal_size(), colourless=colourless)
        self.office.changes()
        self._view = CanvasView(self.office.canvas, colourless=colourless)
        self._under_way: set[str] = set()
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
            self._perform_aside("open", lambda _: "", name=self.office.selected)
        else:
            self._tell("Select an agent first: press Tab, or tap one.")

    def action_start_team(self) -> None:
        self.office.tell("Starting the team…", _STARTING_SECONDS)
        self._show()
        self._perform_aside("up", _how_starting_went)

    def _perform_aside(self, action: str, outcome: Callable[[Any], str], **values: str) -> None:
        """One at a time of each. The thread is a daemon, so that quitting never waits for a slow host."""
        if action in self._under_way:
            return
        self._under_way.add(action)
        loop = asyncio.get_running_loop()

        def work() -> None:
            try:
                with closing(self._ville.reopened()) as own:
                    said = outcome(perform(own, action, **values))
            except Problem as problem:
                said = problem.message
            except OSError as error:
                said = describe(error)
            # The office may have been closed meanwhile.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self.call_later, self._finish, action, said)

        threading.Thread(target=work, name=action, daemon=True).start()

    def _finish(self, action: str, said: str) -> None:
        self._under_way.discard(action)
        self._tell(said)

    async def _keep_time(self) -> None:
        """Sleeps from frame to frame. Ticks that were missed are dropped, not made up for."""
        while True:
            await asyncio.sleep(max(0.001, min(_POLL_SECONDS, self.office.seconds_to_next_frame())))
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


def _how_starting_went(report: Any) -> str:
    return ""


def run_office(ctx: Context) -> None:
    app = OfficeApp(ctx)
    app.run()
    if app.return_code:
        raise Problem("office_failed", "The office stopped on the error above. The agents are not affected.")
