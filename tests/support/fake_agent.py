"""A terminal program that looks like Claude Code and runs hooks as it does. `fake_control` steers it."""

import argparse
import asyncio
import codecs
import contextlib
import os
import re
import signal
import sys
import termios
import time
import tty
import uuid
from collections import deque
from pathlib import Path

from tests.support import fake_screens
from tests.support.fake_files import UNNAMED, AgentFiles
from tests.support.fake_hooks import Hooks

_TICK_SECONDS = 0.05
_TURN_SECONDS = 0.3
_MAX_STOP_BLOCKS = 8
_ESCAPE, _ENTER, _BACKSPACE, _CTRL_C, _CTRL_U = "\x1b", "\r", "\x7f", "\x03", "\x15"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_KEY = re.compile(r"\x1b\[200~.*?\x1b\[201~|\x1b\[[0-9;]*[A-Za-z~]|.", re.DOTALL)
# Bracketed paste on, and line wrapping and the cursor off; then the reverse.
_ENTER_SCREEN, _LEAVE_SCREEN = "\x1b[?2004h\x1b[?7l\x1b[?25l", "\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[2J\x1b[H"


class FakeClaude:
    def __init__(self, files: AgentFiles, options: argparse.Namespace, session_id: str) -> None:
        self.files = files
        self.options = options
        self.hooks = Hooks(options.settings, session_id, files, self.wake)
        self.control = files.read_control()
        self.transcript = ["", " Claude Code (fake)", ""]
        self.draft = ""
        self.dialog: str | None = None
        self.answered = asyncio.Event()
        self.started = False
        self.prompts: deque[str] = deque()
        self.turn: asyncio.Task[None] | None = None
        self.exit_reason: str | None = None
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.unread = ""
        self.pasted_at = 0.0
        self.painted = ""
        self.reported: dict[str, object] = {}

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        loop.add_reader(0, self.read_keys)
        for ending in (signal.SIGHUP, signal.SIGTERM):
            loop.add_signal_handler(ending, self.end, "other")
        self.turn = asyncio.create_task(self.start())
        while self.exit_reason is None:
            self.obey_control()
            if self.turn and self.turn.done():
                # Let a fault in the fake itself end it, with a traceback.
                self.turn.result()
                self.turn = None
            if self.turn is None and self.prompts:
                self.turn = asyncio.create_task(self.take_turn(self.prompts.popleft()))
            self.paint()
            await asyncio.sleep(_TICK_SECONDS)
        loop.remove_reader(0)
        if self.started:
            await self.hooks.fire("SessionEnd", reason=self.exit_reason)

    async def start(self) -> None:
        if self.control.ask_trust:
            self.dialog = "trust"
            await self.answered.wait()
        self.dialog = self.control.dialog[1]
        await self.hooks.fire("SessionStart", source="resume" if self.options.resume else "startup")
        if self.options.prompt:
            self.submit(self.options.prompt)
        self.started = True

    async def take_turn(self, prompt: str) -> None:
        self.show(f"❯ {prompt}")
        turn = {"prompt_id": str(uuid.uuid4()), "permission_mode": "default"}
        if await self.hooks.fire("UserPromptSubmit", **turn, prompt=prompt):
            return
        await self.work(prompt)
        for blocks in range(_MAX_STOP_BLOCKS + 1):
            await asyncio.sleep(_TURN_SECONDS)
            while self.control.stay_working or self.dialog:
                await asyncio.sleep(_TICK_SECONDS)
            self.show("● Done.")
            reason = await self.hooks.fire(
                "Stop",
                **turn,
                stop_hook_active=blocks > 0,
                last_assistant_message="Done.",
                background_tasks=self.control.background_tasks,
            )
            if reason is None:
                return
            self.files.log("heard", reason)
            self.show(f"● Ran 1 stop hook\n⎿  Stop hook reported a problem\n{reason}")

    async def work(self, prompt: str) -> None:
        """For a kind of fake that uses tools."""

    def submit(self, prompt: str) -> None:
        self.files.log("prompt", prompt)
        self.wake(prompt)

    def wake(self, prompt: str) -> None:
        self.files.log("heard", prompt)
        self.prompts.append(prompt)

    def interrupt(self) -> None:
        """No hook fires, as after Esc in the real CLI."""
        if self.turn and self.started:
            self.turn.cancel()
            self.turn = None
            self.show("  ⎿  Interrupted · What should Claude do instead?")

    def end(self, reason: str) -> None:
        self.exit_reason = reason

    def obey_control(self) -> None:
        before, self.control = self.control, self.files.read_control()
        if self.control.interruptions != before.interruptions:
            self.dialog = None
            self.interrupt()
        if tuple(self.control.dialog) != tuple(before.dialog):
            self.dialog = self.control.dialog[1]

    def read_keys(self) -> None:
        try:
            received = os.read(0, 65536)
        except OSError:
            received = b""
        if not received:
            self.end("other")
            return
        with self.files.keys.open("ab") as log:
            log.write(received)
        self.unread += self.decoder.decode(received)
        if self.unread.rfind(_PASTE_START) > self.unread.rfind(_PASTE_END):
            return
        keys, self.unread = _KEY.findall(self.unread), ""
        for key in keys:
            (self.press_in_dialog if self.dialog else self.press_in_box)(key)

    def press_in_dialog(self, key: str) -> None:
        if key not in (_ENTER, "1", "2", _ESCAPE):
            return
        agreed = key in (_ENTER, "1")
        self.files.log("answer", "yes" if agreed else "no")
        asked, self.dialog = self.dialog, None
        if agreed:
            self.answered.set()
        elif asked == "trust":
            self.end("other")
        else:
            self.interrupt()

    def press_in_box(self, key: str) -> None:
        if key.startswith(_PASTE_START):
            self.draft += key.removeprefix(_PASTE_START).removesuffix(_PASTE_END).replace("\r", "\n")
            self.pasted_at = time.monotonic()
        elif key == _ENTER:
            self.press_enter()
        elif key == _ESCAPE:
            self.interrupt()
        elif key == _CTRL_C and not (self.draft or self.turn):
            self.end("prompt_input_exit")
        elif key == _CTRL_C and self.turn:
            self.interrupt()
        elif key in (_CTRL_C, _CTRL_U):
            self.draft = ""
        elif key == _BACKSPACE:
            self.draft = self.draft[:-1]
        elif key == "\n" or key.isprintable():
            self.draft += key

    def press_enter(self) -> None:
        if (time.monotonic() - self.pasted_at) * 1000 < self.control.ignore_enter_ms:
            return
        prompt, self.draft = self.draft or self.control.suggestion, ""
        if prompt.strip() == "/exit":
            self.end("prompt_input_exit")
        elif prompt.strip():
            self.submit(prompt)

    def show(self, text: str) -> None:
        self.transcript += [*text.replace("\n", "\n  ").split("\n"), ""]

    def paint(self) -> None:
        working = self.started and bool(self.turn or self.prompts)
        # The terminal goes away before the hang-up signal is handled.
        with contextlib.suppress(OSError):
            width, height = os.get_terminal_size()
            if self.dialog:
                bottom = fake_screens.dialog_rows(self.dialog, width)
            else:
                spin = int(time.monotonic() * 8) if working else None
                bottom = fake_screens.prompt_rows(self.draft, self.control.suggestion, spin, width)
            frame = fake_screens.frame(self.transcript, bottom, height)
            if frame != self.painted:
                print(frame, end="", flush=True)
                self.painted = frame
        showing = self.dialog or ("working" if working else "idle" if self.started else "starting")
        state = {
            "pid": os.getpid(),
            "showing": showing,
            "draft": self.draft,
            "revision": self.control.revision,
        }
        if state != self.reported:
            self.files.write_state(**state)
            self.reported = state


def parse_options(arguments: list[str]) -> argparse.Namespace:
    """Like the real CLI, refuse an unknown option, and let a list option swallow a prompt that follows it."""
    parser = argparse.ArgumentParser(prog="claude", allow_abbrev=False)
    parser.add_argument("--version", "-v", action="version", version="2.1.328 (Claude Code)")
    parser.add_argument("prompt", nargs="?")
    parser.add_argument("--resume", "-r")
    parser.add_argument("--name", "-n")
    for name in ("settings", "session-id", "model", "effort", "permission-mode"):
        parser.add_argument(f"--{name}")
    for name in ("append-system-prompt", "append-system-prompt-file"):
        parser.add_argument(f"--{name}")
    for name in ("add-dir", "allowedTools", "allowed-tools", "disallowedTools", "disallowed-tools"):
        parser.add_argument(f"--{name}", nargs="+")
    for name in ("continue", "dangerously-skip-permissions", "verbose"):
        parser.add_argument(f"--{name}", action="store_true")
    return parser.parse_args(arguments)


def main(kind: type[FakeClaude] = FakeClaude) -> None:
    """The first argument is the folder that holds every fake agent's files; the rest are Claude Code's."""
    folder, *arguments = sys.argv[1:]
    options = parse_options(arguments)
    files = AgentFiles(Path(folder, os.environ.get("TOMVILLE_AGENT", UNNAMED)))
    session_id = options.resume or options.session_id or str(uuid.uuid4())
    launch = {"argv": arguments, "env": dict(os.environ), "cwd": os.getcwd(), "pid": os.getpid()}
    files.log("launch", launch | {"session_id": session_id})
    if error := files.read_control().start_error:
        sys.exit(error)
    cooked = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    print(_ENTER_SCREEN, end="", flush=True)
    try:
        asyncio.run(kind(files, options, session_id).run())
    finally:
        with contextlib.suppress(OSError, termios.error):
            termios.tcsetattr(0, termios.TCSANOW, cooked)
            print(_LEAVE_SCREEN, end="", flush=True)
