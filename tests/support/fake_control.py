"""A test's handle on the fake agents: steer one, and see what reached it."""

import shlex
import sys
from pathlib import Path
from typing import Any, NamedTuple

from tests.support.fake_files import AgentFiles, Dialog
from tests.support.sandbox import Sandbox
from tests.support.system import CHECKOUT
from tests.support.waiting import PATIENCE_SECONDS, wait_for


class Launch(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    cwd: str
    pid: int
    session_id: str

    @property
    def pane(self) -> str:
        return self.env["TMUX_PANE"]


class FakeAgent:
    """Steering works before the agent starts too. On a running agent it returns once the screen shows it."""

    def __init__(self, sandbox: Sandbox, folder: Path) -> None:
        self.name = folder.name
        self._sandbox = sandbox
        self._files = AgentFiles(folder)

    def fail_at_start(self, message: str | None = "Error: could not start") -> None:
        self._steer(start_error=message)

    def ask_trust_at_start(self) -> None:
        self._steer(ask_trust=True)

    def show_dialog(self, kind: Dialog | None = "permission") -> None:
        """A numbered Yes/No dialog, or a `menu` of unknown wording. Enter agrees. No hook fires."""
        self._steer(dialog=(self._files.read_control().dialog[0] + 1, kind))

    def close_dialog(self) -> None:
        self.show_dialog(None)

    def suggest(self, text: str) -> None:
        """Show a dim suggestion in the empty box. Enter submits it."""
        self._steer(suggestion=text)

    def ignore_enter_after_paste(self, milliseconds: int) -> None:
        self._steer(ignore_enter_ms=milliseconds)

    def stay_working(self) -> None:
        """The next turn, or the one that is running, lasts until `finish` or `interrupt`."""
        self._steer(stay_working=True)

    def start_working(self, prompt: str = "keep busy") -> None:
        """Submit a prompt whose turn lasts until `finish` or `interrupt`."""
        self.stay_working()
        self._sandbox.type(self.pane, prompt + "\r")
        self.wait_until("working")
        self.forget_keys()

    def finish(self, background_tasks: tuple[dict[str, Any], ...] = ()) -> None:
        """Let turns end again. The Stop hook is told of `background_tasks`."""
        self._steer(stay_working=False, background_tasks=background_tasks)

    def interrupt(self) -> None:
        """Go idle with no hook, as after Esc."""
        self._steer(stay_working=False, interruptions=self._files.read_control().interruptions + 1)

    def forget_keys(self) -> None:
        self._files.keys.unlink(missing_ok=True)

    def wait_until(self, showing: str, timeout: float = PATIENCE_SECONDS) -> None:
        """Wait for `idle`, `working`, `permission`, `menu` or `trust`."""
        __tracebackhide__ = True
        wait_for(lambda: self.showing, timeout, f"{self.name} to be {showing}", until=showing.__eq__)

    def wait_to_hear(self, text: str, timeout: float = PATIENCE_SECONDS) -> None:
        __tracebackhide__ = True
        what = f"{self.name} to hear {text!r}"
        wait_for(lambda: self.heard, timeout, what, until=lambda heard: any(text in part for part in heard))

    @property
    def showing(self) -> str:
        """What `wait_until` takes, or `starting`, or `stopped`."""
        state = self._files.read_state()
        running = any(process.pid == state.get("pid") for process in self._sandbox.processes())
        return state["showing"] if running else "stopped"

    @property
    def draft(self) -> str:
        return self._files.read_state()["draft"]

    @property
    def launches(self) -> list[Launch]:
        return [Launch(**launch) for launch in self._files.logged("launch")]

    @property
    def pane(self) -> str:
        return wait_for(lambda: self.launches, what=f"{self.name} to be launched")[-1].pane

    @property
    def keys(self) -> bytes:
        """Every byte that its terminal sent it."""
        return self._files.keys.read_bytes() if self._files.keys.exists() else b""

    @property
    def prompts(self) -> list[str]:
        """What was submitted with Enter, or given on the command line."""
        return self._files.logged("prompt")

    @property
    def heard(self) -> list[str]:
        """What a model would have been told: prompts, Stop hooks' reasons and wake-ups."""
        return self._files.logged("heard")

    @property
    def answers(self) -> list[str]:
        """`yes` or `no` for each dialog that a key answered."""
        return self._files.logged("answer")

    @property
    def hooks(self) -> list[dict[str, Any]]:
        """Each hook that has ended: `event`, `payload`, `exit`, `stdout`, `stderr`."""
        return self._files.logged("hook")

    def _steer(self, **changes: Any) -> None:
        control = self._files.read_control()
        revision = control.revision + 1
        self._files.write_control(control._replace(revision=revision, **changes))
        wait_for(
            lambda: self._files.read_state().get("revision") == revision or self.showing == "stopped",
            what=f"{self.name} to obey",
        )


class FakeAgents:
    """Puts the fake on the sandbox's PATH as `claude`. `agents["lead"]` has that `TOMVILLE_AGENT`."""

    def __init__(self, sandbox: Sandbox, module: str = "tests.support.fake_agent") -> None:
        self._sandbox = sandbox
        self.folder = sandbox.root / "fake-agents"
        # Not through PYTHONPATH, which hooks would inherit.
        code = f"import sys; sys.path[0:0] = [{str(CHECKOUT)!r}]; import {module} as a; a.main()"
        sandbox.install("claude", f'exec {shlex.join([sys.executable, "-Ic", code, str(self.folder)])} "$@"')

    def __getitem__(self, name: str) -> FakeAgent:
        return FakeAgent(self._sandbox, self.folder / name)
