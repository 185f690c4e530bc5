"""Finding and ending the processes that carry a marker in their environment, detached ones too."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Process(NamedTuple):
    pid: int
    parent: int
    command: str


def marked_processes(marker: str) -> list[Process]:
    """Live processes with `marker` (`NAME=value`) in their environment, and all that they started."""
    table = _read_proc(marker) if sys.platform == "linux" else _read_ps(marker)
    found = {process.pid: process for process, marked in table if marked}
    while children := {p.pid: p for p, _ in table if p.parent in found and p.pid not in found}:
        found |= children
    return sorted(found.values())


def end_marked_processes(marker: str) -> None:
    # One that is being killed may have just started another, so look again until none is left.
    deadline = time.monotonic() + 20
    while left := marked_processes(marker):
        if time.monotonic() > deadline:
            raise RuntimeError(f"These processes would not end: {left}")
        for process in left:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
        time.sleep(0.02)


def stat_fields(pid: int) -> list[str]:
    """Linux's `/proc/PID/stat` from the state on: field N of proc(5) is at index N - 3."""
    return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()


def _read_proc(marker: str) -> list[tuple[Process, bool]]:
    our_start = int(stat_fields(os.getpid())[19])
    table = []
    for pid in (int(entry) for entry in os.listdir("/proc") if entry.isdigit()):
        with contextlib.suppress(OSError):
            fields = stat_fields(pid)
            # What is older than this process cannot be its doing, and is not looked into.
            if fields[0] == "Z" or pid == os.getpid() or int(fields[19]) < our_start:
                continue
            command = Path(f"/proc/{pid}/cmdline").read_bytes().replace(b"\0", b" ").decode(errors="replace")
            table.append((Process(pid, int(fields[1]), command.strip()), _carries(pid, marker)))
    return table


def _carries(pid: int, marker: str) -> bool:
    try:
        return marker.encode() in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
    except OSError:
        return False


def _read_ps(marker: str) -> list[tuple[Process, bool]]:
    """macOS has no /proc; its `ps -E` prints the environment after the command."""

    def rows(*flags: str) -> list[list[str]]:
        command = ["/bin/ps", "-xww", *flags, "-o", "pid=,ppid=,stat=,command="]
        listing = subprocess.run(command, env={}, capture_output=True, errors="replace", check=True).stdout
        return [row for line in listing.splitlines() if len(row := line.split(None, 3)) == 4]

    marked = {pid for pid, _, _, text in rows("-E") if f" {marker} " in f"{text} "}
    return [
        (Process(int(pid), int(parent), command), pid in marked)
        for pid, parent, state, command in rows()
        if not state.startswith("Z") and int(pid) != os.getpid()
    ]
