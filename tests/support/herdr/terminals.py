"""Real terminals with real shells, kept by a tmux server that the programs in them cannot see."""

import secrets
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tests.support.herdr.foreground import foreground_job
from tests.support.sandbox import Sandbox
from tests.support.waiting import wait_for

COLUMNS, ROWS = 140, 40

# A dead pane remains, so that reading several screens in one call never fails halfway.
_CONFIG = """\
set -g exit-empty off
set -g remain-on-exit on
set -g status off
"""
# Until a program sets one, tmux gives a pane the machine's name as its title.
_TITLE = "#{?#{==:#{pane_title},#{host}},,#{pane_title}}"


class Terminal(NamedTuple):
    target: str
    shell_pid: int


class View(NamedTuple):
    title: str
    screen: str


class Terminals:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._folder = sandbox.root / f"terminals-{secrets.token_hex(3)}"
        self._folder.mkdir()
        (self._folder / "config").write_text(_CONFIG)

    def open(self, cwd: Path, env: Mapping[str, str]) -> Terminal:
        variables = [f"{name}={value}" for name, value in (self._sandbox.env | dict(env)).items()]
        # In a file, because tmux limits a command's length and reads a final `;` as its own.
        launcher = self._folder / f"launch-{secrets.token_hex(4)}"
        shell = self._sandbox.env["SHELL"]
        launcher.write_text(f"exec env -i {shlex.join([*variables, shell])}\n")
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        facts = "#{pane_id} #{pane_pid}"
        target, pid = self._tmux(
            "new-session", "-dP", "-F", facts, *size, "/bin/sh", str(launcher), cwd=cwd
        ).split()
        # tmux replies before its child has changed folder.
        wait_for(lambda: _has_become_a_shell(int(pid), str(launcher)), what="a new pane's shell")
        return Terminal(target, int(pid))

    def close(self, terminal: Terminal) -> None:
        self._tmux("kill-pane", "-t", terminal.target)

    def close_all(self) -> None:
        if (self._folder / "socket").exists():
            self._tmux("kill-server", check=False)

    def write(self, terminal: Terminal, text: str, *, as_paste: bool = False) -> None:
        """A paste gets its marks only if the program has asked for them."""
        if text:
            flags = "-drp" if as_paste else "-dr"
            self._tmux("load-buffer", "-", ";", "paste-buffer", flags, "-t", terminal.target, stdin=text)

    def press(self, terminal: Terminal, *keys: str) -> None:
        if keys:
            self._tmux("send-keys", "-t", terminal.target, "--", *(key.replace(";", r"\;") for key in keys))

    def capture(self, terminal: Terminal, *flags: str) -> str:
        return self._tmux("capture-pane", "-p", "-t", terminal.target, *flags)

    def is_full_screen(self, terminal: Terminal) -> bool:
        return self._tmux("display-message", "-p", "-t", terminal.target, "#{alternate_on}") == "1"

    def views(self, terminals: list[Terminal]) -> dict[Terminal, View]:
        """Every title and screen, in one call."""
        if not terminals:
            return {}
        mark = secrets.token_hex(8)
        command = []
        for terminal in terminals:
            command += ["display-message", "-p", "-t", terminal.target, mark + _TITLE, ";"]
            command += ["capture-pane", "-p", "-t", terminal.target, ";"]
        parts = self._tmux(*command).split(mark)[1:]
        return {terminal: View(*part.split("\n", 1)) for terminal, part in zip(terminals, parts, strict=True)}

    def _tmux(self, *args: str, **options: object) -> str:
        server = ["-u", "-S", self._folder / "socket", "-f", self._folder / "config"]
        return self._sandbox.tmux(*server, *args, **{"cwd": self._folder} | options)


def _has_become_a_shell(pid: int, launcher: str) -> bool:
    job = foreground_job(pid)
    if job is None or job.group != pid:
        return True
    first = next((each.argv for each in job.programs if each.pid == pid), ["env"])
    return launcher not in first and Path(first[0]).name not in ("env", "tmux")
