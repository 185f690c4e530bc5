"""The job that has a terminal's foreground."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.processes import stat_fields


class Program(NamedTuple):
    pid: int
    argv: list[str]


class Job(NamedTuple):
    group: int
    programs: list[Program]


def foreground_job(shell_pid: int) -> Job | None:
    """None once the terminal's shell has ended."""
    return _read_proc(shell_pid) if sys.platform == "linux" else _read_ps(shell_pid)


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True


def folder_of(pid: int) -> str | None:
    with contextlib.suppress(OSError):
        return os.readlink(f"/proc/{pid}/cwd")
    return None


def variable_of(pid: int, name: str) -> str | None:
    with contextlib.suppress(OSError):
        return dict(entry.partition("=")[::2] for entry in _strings(pid, "environ")).get(name)
    return None


def _strings(pid: int, file: str) -> list[str]:
    return Path(f"/proc/{pid}/{file}").read_bytes().decode(errors="replace").split("\0")[:-1]


def _read_proc(shell_pid: int) -> Job | None:
    try:
        fields = stat_fields(shell_pid)
    except OSError:
        return None
    if fields[0] == "Z":
        return None
    # A shell that has only just been forked has no terminal yet.
    group = int(fields[5]) if int(fields[3]) == shell_pid and int(fields[5]) > 0 else shell_pid
    programs = []
    for pid in sorted(int(entry) for entry in os.listdir("/proc") if entry.isdigit()):
        with contextlib.suppress(OSError):
            if os.getpgid(pid) == group and (argv := _strings(pid, "cmdline")):
                programs.append(Program(pid, argv))
    return Job(group, programs)


def _read_ps(shell_pid: int) -> Job | None:
    command = ["/bin/ps", "-xww", "-o", "pid=,pgid=,tpgid=,stat=,command="]
    listing = subprocess.run(command, env={}, capture_output=True, errors="replace", check=True).stdout
    rows = [row for line in listing.splitlines() if not (row := line.split())[3].startswith("Z")]
    group = next((row[2] for row in rows if int(row[0]) == shell_pid), None)
    if group is None:
        return None
    return Job(int(group), [Program(int(row[0]), row[4:]) for row in rows if row[1] == group])
