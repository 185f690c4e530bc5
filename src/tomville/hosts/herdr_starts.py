"""Runs a program in a new herdr pane. Such a pane always has a shell, so the command is typed into that."""

import shlex
import time
from collections.abc import Callable

from tomville.hosts.herdr_socket import Record, Refused, call
from tomville.hosts.panes import AgentStart, Start

_TIMEOUT_RANGE_MS = (3001, 300_000)
# A terminal may drop the rest of a longer line that is typed ahead of the shell.
_LONGEST_LINE = 900
# For the shell to get through its start-up files.
_SHELL_SECONDS = 30
# A program that fails at once may never be seen to run.
_SIGHTING_SECONDS = 3


def pane_setting(start: Start) -> Record:
    """The parameters with which the pane is to be made."""
    agent = _for_herdr_to_start(start)
    return {"cwd": start.folder} | ({"env": agent.env} if agent else {})


def run(server: str, handle: str, start: Start) -> None:
    """Returns once the program has begun, so that a shell in the foreground then means that it has ended."""
    if agent := _for_herdr_to_start(start):
        start.script.unlink()
        _start_agent(server, handle, agent)
        _wait_for(lambda: not _is_at_shell(server, handle), _SIGHTING_SECONDS)
        return
    # The hint lets herdr recognise an agent behind a launcher, such as npm's.
    hint = [f"HERDR_AGENT={start.agent.kind}"] if start.agent else []
    # The pane stays open if the program fails, so that its last words can be read.
    line = f"{shlex.join(['env', *hint, 'sh', str(start.script)])} && exit"
    call(server, "pane.send_input", pane_id=handle, text=line, keys=["Enter"])
    _wait_for(lambda: not start.script.exists(), _SHELL_SECONDS)
    # It holds the environment, and must not be run later by a shell that was stuck.
    start.script.unlink(missing_ok=True)


def _for_herdr_to_start(start: Start) -> AgentStart | None:
    """herdr takes only arguments that fit one line. Hooks and team rules do not, so they need our script."""
    line = shlex.join(start.agent.arguments) if start.agent else ""
    return start.agent if line.isprintable() and len(line.encode()) <= _LONGEST_LINE else None


def _start_agent(server: str, handle: str, agent: AgentStart) -> None:
    lowest, highest = _TIMEOUT_RANGE_MS
    timeout = min(max(round(agent.timeout * 1000), lowest), highest)
    names, deadline = list(agent.names), time.monotonic() + _SHELL_SECONDS
    while True:
        params = {"name": names[0], "kind": agent.kind, "args": agent.arguments, "timeout_ms": timeout}
        try:
            call(server, "agent.start", pane_id=handle, **params)
        except Refused as refusal:
            if refusal.reason == "agent_name_taken" and len(names) > 1:
                del names[0]
            elif refusal.reason == "agent_pane_busy" and time.monotonic() < deadline:
                time.sleep(0.1)
            else:
                raise
        else:
            return


def _is_at_shell(server: str, handle: str) -> bool:
    processes = call(server, "pane.process_info", pane_id=handle)["process_info"]
    return bool(processes.get("shell_pid") == processes.get("foreground_process_group_id", 0))


def _wait_for(has_happened: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not has_happened() and time.monotonic() < deadline:
        time.sleep(0.05)
