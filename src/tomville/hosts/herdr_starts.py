"""Runs a program in a new herdr pane. Such a pane always has a shell, so the command is typed into that.

herdr's own `agent.start` types too, but takes only arguments that fit one line, looks the program up on the
shell's PATH, keeps no exit code, and would need the agent's identity in the environment of a shell that
outlives it.
"""

import shlex
import time
from pathlib import PurePath

from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.hosts.herdr_socket import Record, call
from tomville.hosts.host import Start

_SHELLS = ("sh", "ash", "bash", "dash", "zsh", "fish", "ksh", "mksh", "csh", "tcsh")
_LOOK_SECONDS = 0.05
# A start-up file may print a greeting, and then run something that reads the keyboard.
_REST_SECONDS = 0.25


def run(server: str, handle: str, start: Start) -> None:
    """Returns once the program has begun, so that a shell in the foreground then means that it has ended."""
    deadline = time.monotonic() + start.timeout
    _await_prompt(server, handle, deadline)
    # The hint lets herdr recognise an agent behind a launcher, such as npm's.
    hint = [f"HERDR_AGENT={start.kind}"] if start.kind else []
    # The pane stays open if the program fails, so that its last words can be read. A question that a
    # start-up file asks may take one key, and then gets the space.
    line = f" {shlex.join(['env', *hint, 'sh', str(start.script)])} && exit"
    call(server, "pane.send_input", pane_id=handle, text=line, keys=["Enter"])
    while start.script.exists() and time.monotonic() < deadline + 1:
        time.sleep(_LOOK_SECONDS)
    # It holds the environment, and must not be run later by a shell that was stuck.
    start.script.unlink(missing_ok=True)


def programs_in(processes: Record) -> list[str]:
    """What has the keyboard, by name, unless that is the pane's shell with nothing but its own subshells."""
    return [
        each["name"]
        for each in processes.get("foreground_processes", [])
        if processes.get("foreground_process_group_id") != processes.get("shell_pid") or not _is_shell(each)
    ]


def _is_shell(process: Record) -> bool:
    program, *arguments = process.get("argv") or [process["name"]]
    runs_script = any(not word.startswith("-") for word in arguments[:1])
    return PurePath(program).name.lstrip("-") in _SHELLS and not runs_script


def _await_prompt(server: str, handle: str, deadline: float) -> None:
    """What is typed ahead would go to whatever a start-up file runs, such as `ssh-add` or `tmux attach`."""
    screen, changed_at = "", time.monotonic()
    while True:
        shown = call(server, "pane.read", pane_id=handle, source="visible")["read"]["text"].strip()
        programs = programs_in(call(server, "pane.process_info", pane_id=handle)["process_info"])
        now = time.monotonic()
        if programs or shown != screen:
            screen, changed_at = shown, now
        if not programs and (now >= deadline or (screen and now - changed_at >= _REST_SECONDS)):
            return
        if now >= deadline:
            raise Problem(
                "no_shell",
                f"A new herdr pane runs {one_line(', '.join(programs), 80)} instead of showing a shell's "
                "prompt, so nothing was typed into it. Have your shell's start-up files skip that when "
                "HERDR_ENV is set.",
            )
        time.sleep(_LOOK_SECONDS)
