"""A throwaway user: a home, a project, an environment and a tmux server, all gone afterwards."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from tests.support.processes import Process, end_marked_processes, marked_processes
from tests.support.system import system_folders, without_agents
from tests.support.waiting import PATIENCE_SECONDS, wait_for

Argument = str | Path
# Added to the sandbox's environment for one call. None removes a variable.
EnvChanges = Mapping[str, str | None]

_MARKER_VARIABLE = "TEST_SANDBOX"
_COMMAND_TIMEOUT_SECONDS = 120
_GIT_CONFIG = """\
[user]
name = Test Owner
email = owner@example.com
[init]
defaultBranch = main
"""
# By default a pane runs a login shell, whose profile would replace the sandbox's PATH.
_TMUX_CONFIG = "set -g default-command 'exec /bin/sh'\n"


class Sandbox:
    """Use as `with Sandbox() as sandbox`. `scripts` is the folder of the `tmv` to run."""

    def __init__(self, scripts: Path | None = None) -> None:
        self.scripts = scripts or Path(sysconfig.get_path("scripts"))
        self.root = Path(tempfile.mkdtemp(prefix="tmv-", dir=_short_temp_folder())).resolve()
        self.home = self.root / "home"
        self.project = self.root / "project"
        self.bin = self.root / "bin"
        for folder in (self.home, self.project, self.bin, self.root / "tmp"):
            folder.mkdir()
        (self.home / ".gitconfig").write_text(_GIT_CONFIG)
        (self.home / ".tmux.conf").write_text(_TMUX_CONFIG)
        mirrors = self.root / "mirrors"
        path = [self.bin, without_agents(self.scripts, mirrors / "scripts"), *system_folders(mirrors)]
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join(map(str, path)),
            "TMPDIR": str(self.root / "tmp"),
            "TMUX_TMPDIR": str(self.root),
            "SHELL": "/bin/sh",
            "TERM": "xterm-256color",
            "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            _MARKER_VARIABLE: str(self.root),
        }
        self._marker = f"{_MARKER_VARIABLE}={self.root}"
        self._spawned: list[subprocess.Popen[str]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process that the sandbox caused, its tmux server among them, and delete its files."""
        end_marked_processes(self._marker)
        for process in self._spawned:
            # Leaving the block closes the process's pipes and reaps it.
            with process:
                process.kill()
        shutil.rmtree(self.root, ignore_errors=True)

    def processes(self) -> list[Process]:
        """What the sandbox caused and is still running."""
        return marked_processes(self._marker)

    def run(
        self,
        *command: Argument,
        stdin: str = "",
        env: EnvChanges | None = None,
        cwd: Path | None = None,
        check: bool = True,
        timeout: float = _COMMAND_TIMEOUT_SECONDS,
    ) -> subprocess.CompletedProcess[str]:
        """Run a program to its end, by default in the project."""
        __tracebackhide__ = True
        result = subprocess.run(
            command,
            input=stdin,
            env=self.env_with(env),
            cwd=cwd or self.project,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout,
            check=False,
        )
        if check and result.returncode != 0:
            shown = shlex.join(map(str, command))
            raise AssertionError(f"{shown} exited {result.returncode}\n{result.stdout}{result.stderr}")
        return result

    def tmv(self, *args: Argument, **options: Any) -> subprocess.CompletedProcess[str]:
        """Run the installed `tmv`, with the options of `run`."""
        __tracebackhide__ = True
        return self.run(self.scripts / "tmv", *args, **options)

    def json(self, *args: Argument, **options: Any) -> Any:
        """What `tmv ARGS --json` prints, parsed."""
        __tracebackhide__ = True
        return json.loads(self.tmv(*args, "--json", **options).stdout)

    def spawn(
        self, *command: Argument, env: EnvChanges | None = None, cwd: Path | None = None, **options: Any
    ) -> subprocess.Popen[str]:
        """Start a program, such as `spawn("tmv", "log", "--follow")`. Its streams are text pipes."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            command, env=self.env_with(env), cwd=cwd or self.project, encoding="utf-8", **pipes | options
        )
        self._spawned.append(process)
        return process

    def env_with(self, changes: EnvChanges | None) -> dict[str, str]:
        return {name: value for name, value in {**self.env, **(changes or {})}.items() if value is not None}

    def install(self, name: str, script: str) -> Path:
        """Put a shell script first on the sandbox's PATH."""
        program = self.bin / name
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return program

    def git(self, *args: Argument, **options: Any) -> str:
        return self.run("git", *args, **options).stdout.strip()

    def init_git(self) -> None:
        """Make the project a repository with one commit, on `main`."""
        (self.project / "README.md").write_text("# Project\n")
        self.git("init", "--quiet")
        self.git("add", "README.md")
        self.git("commit", "--quiet", "--message", "Start the project")

    def tmux(self, *args: Argument, **options: Any) -> str:
        """Run a command on the sandbox's own tmux server, and return what it prints."""
        __tracebackhide__ = True
        return self.run("tmux", *args, **options).stdout.removesuffix("\n")

    def open_pane(
        self,
        *command: Argument,
        size: tuple[int, int] = (140, 40),
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> str:
        """Run a program (by default a shell) in a new tmux session, and return its pane's id."""
        variables = [f"{name}={value}" for name, value in (env or {}).items()]
        # Through `env`, so that tmux never hands a one-word command to a shell.
        program = ["env", *variables, *(command or ["/bin/sh"])]
        geometry = ["-x", str(size[0]), "-y", str(size[1])]
        return self.tmux("new-session", "-dP", "-F", "#{pane_id}", *geometry, *program, cwd=cwd)

    def screen(self, pane: str, *, styles: bool = False) -> str:
        return self.tmux("capture-pane", "-pe" if styles else "-p", "-t", pane)

    def wait_for_screen(self, pane: str, text: str, timeout: float = PATIENCE_SECONDS) -> str:
        """Wait until a pane shows `text`, and return the whole screen."""
        __tracebackhide__ = True
        return wait_for(
            lambda: self.screen(pane), timeout, f"{text!r} in pane {pane}", until=lambda shown: text in shown
        )

    def type(self, pane: str, text: str) -> None:
        """Type as a person would, without Enter."""
        self.tmux("send-keys", "-t", pane, "-l", "--", text)

    def press(self, pane: str, *keys: str) -> None:
        """Press keys by their tmux names: `Enter`, `Escape`, `C-c`."""
        self.tmux("send-keys", "-t", pane, *keys)

    wait_for = staticmethod(wait_for)


def _short_temp_folder() -> str:
    # A socket's path, such as tmux's, may be only about 100 bytes long.
    folder = os.path.realpath(tempfile.gettempdir())
    return folder if len(folder) <= 60 else "/tmp"
