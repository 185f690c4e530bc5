"""Asks after other processes, and ends them."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from tomville.base.errors import Problem


class Process(NamedTuple):
    """A process id with its start time, so that a later process with the same id is not taken for it."""

    pid: int
    started: str

    def is_alive(self) -> bool:
        # Read first: the fields are empty, too, for one that was reaped just after the signal found it.
        fields = _proc_stat(self.pid)
        try:
            os.kill(self.pid, 0)
        except (ProcessLookupError, PermissionError):
            return False
        return not fields or (fields[0] not in ("Z", "X") and self.started in ("", fields[19]))

    def is_in_foreground_of(self, terminal_pid: int) -> bool:
        """Whether keys typed in the terminal of that other process would reach this one."""
        try:
            return self.is_alive() and os.getpgid(self.pid) == foreground_group(terminal_pid)
        except ProcessLookupError:
            return False

    def may_have_written_since(self, moment: float) -> bool:
        """To its terminal, whose time stamp Linux keeps only to within eight seconds."""
        try:
            return os.stat(f"/proc/{self.pid}/fd/1").st_mtime + 9 > moment
        except OSError:
            return True

    def end(self, patience: float = 5) -> bool:
        """Asks the process's job to quit, then kills it. True once it is gone."""
        import signal

        for request in (signal.SIGTERM, signal.SIGKILL):
            if not self.is_alive():
                break
            with suppress(ProcessLookupError):
                # A launcher script and the program behind it share a group, which the launcher leads.
                target = -self.pid if os.getpgid(self.pid) == self.pid != os.getpgrp() else self.pid
                os.kill(target, request)
                os.kill(target, signal.SIGCONT)
            deadline = time.monotonic() + patience
            while self.is_alive() and time.monotonic() < deadline:
                time.sleep(0.05)
        return not self.is_alive()


def identify(pid: int) -> Process:
    fields = _proc_stat(pid)
    return Process(pid, fields[19] if fields else "")


def foreground_group(pid: int) -> int:
    """The process group that has the keyboard of this process's terminal, or -1."""
    if fields := _proc_stat(pid):
        return int(fields[5])
    from tomville.base.programs import run

    try:
        return int(run(["ps", "-o", "tpgid=", "-p", str(pid)]))
    except (Problem, ValueError):
        return -1


def command_of(pid: int) -> tuple[str, ...]:
    """The process's arguments; empty if it is gone."""
    with suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as arguments:
        return tuple(os.fsdecode(arguments.read(4096)).rstrip("\0").split("\0"))
    from tomville.base.programs import run

    with suppress(Problem):
        return tuple(run(["ps", "-o", "command=", "-p", str(pid)]).split()) if pid > 0 else ()
    return ()


def _proc_stat(pid: int) -> list[str]:
    """The fields after the command's name. Empty on macOS, and on kernels that hide other processes."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat:
            return stat.read().rpartition(b")")[2].decode().split()
    except OSError:
        return []
