"""Runs `tmv` on another machine with the user's own ssh, and reads what it prints, within bounds."""

import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from tomville.apps.machines import failures
from tomville.base import environment
from tomville.config.machine import Machine

LINE_BYTES = 8 * 1024 * 1024

# Whatever the user's own config says: nothing is asked or accepted, and nothing leads back to this machine.
_ALWAYS = (
    *("BatchMode=yes", "StrictHostKeyChecking=yes", "UpdateHostKeys=no", "RemoteCommand=none"),
    *("ForwardAgent=no", "ForwardX11=no", "ClearAllForwardings=yes", "Tunnel=no", "PermitLocalCommand=no"),
    *("ControlPersist=no", "ServerAliveCountMax=3"),
)
# What a login script prints comes before this line.
_BEGINNING = "tomville-begins"
_MOST_BANNER_LINES = 1000
_KEPT_ERROR_BYTES = 4096
_GRACE_SECONDS = 5

_under_way: dict["subprocess.Popen[bytes]", str] = {}


def argv_for(machine: Machine, command: str, *options: str) -> list[str]:
    timing = (f"ConnectTimeout={machine.patience}", f"ServerAliveInterval={max(1, machine.patience // 3)}")
    return [
        "ssh",
        *(f"-o{each}" for each in (*_ALWAYS, *timing)),
        *options,
        "--",
        machine.destination,
        command,
    ]


def command_for(machine: Machine, words: Sequence[str], *, needs_login: bool, for_data: bool = True) -> str:
    """For the shell there. Without a login, its PATH often lacks both `tmv` and the agent CLIs."""
    program = machine.program or "tmv"
    start = "~/" + _quoted(program[2:]) if program.startswith("~/") else _quoted(program)
    command = " ".join(["exec", start, *map(_quoted, [f"--project={machine.folder}", *words])])
    command = f"echo; echo {_BEGINNING}; {command}" if for_data else command
    return f'exec "$SHELL" -lc {_quoted(command)}' if needs_login or not machine.program else command


def _quoted(word: str) -> str:
    """Not `shlex.quote`: between single quotes, fish reads a backslash as an escape and sh does not."""
    return "'" + re.sub(r"['\\]", r"'\\\g<0>'", word) + "'"


class Talk:
    """One run of `tmv` there."""

    def __init__(self, machine: Machine, process: "subprocess.Popen[bytes]", request: bytes) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._machine, self._process, self._request = machine, process, request
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, process.stderr
        self._open = [self._stdout, self._stderr]
        self._unread, self._errors = bytearray(), b""
        self._has_begun = False
        os.set_blocking(self._stdin.fileno(), False)

    def line(self, deadline: float) -> bytes | None:
        """The next that `tmv` printed, or None after the last. The deadline is monotonic."""
        if not self._has_begun:
            banner = islice(iter(lambda: self._next_line(deadline), None), _MOST_BANNER_LINES)
            self._has_begun = _BEGINNING.encode() in banner
        if not self._has_begun and self._open:
            raise failures.nonsense(self._machine, f"over {_MOST_BANNER_LINES:,} lines at login")
        return self._next_line(deadline)

    def _next_line(self, deadline: float) -> bytes | None:
        searched = 0
        while True:
            end = self._unread.find(b"\n", searched)
            if end >= 0:
                line = bytes(self._unread[:end])
                del self._unread[: end + 1]
                return line
            searched = len(self._unread)
            if searched > LINE_BYTES:
                raise failures.nonsense(self._machine, f"a line of over {LINE_BYTES // 2**20} MiB")
            if not self._open:
                return None
            self._exchange(deadline)

    def exit_code(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        return self._process.returncode

    def failure(self) -> failures.NoAnswer:
        """Why it ended, once `line` has given None."""
        return failures.explained(self._machine, self.exit_code(), self._errors.decode(errors="replace"))

    def _exchange(self, deadline: float) -> None:
        left = deadline - time.monotonic()
        writers = [] if self._stdin.closed else [self._stdin]
        readable, writable, _ = select.select(self._open, writers, [], left) if left > 0 else ([], [], [])
        if not readable and not writable:
            raise failures.silence(self._machine)
        if writable:
            self._write()
        for pipe in readable:
            if not (piece := pipe.read(65536)):
                self._open.remove(pipe)
            elif pipe is self._stdout:
                self._unread += piece
            else:
                self._errors = (self._errors + piece)[-_KEPT_ERROR_BYTES:]

    def _write(self) -> None:
        try:
            self._request = self._request[self._stdin.write(self._request) or 0 :]
        except BrokenPipeError:
            self._request = b""
        if not self._request:
            self._stdin.close()


@contextmanager
def talking(machine: Machine, command: str, request: str, folder: Path, *options: str) -> Iterator[Talk]:
    """ssh runs in `folder`, so that a ControlPath there stays within a socket path's hundred bytes."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        # With no terminal and no askpass, a jump host, which gets none of our options, cannot ask either.
        process = subprocess.Popen(
            argv_for(machine, command, "-T", *options),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=folder,
            env=environment.without_identity() | {"SSH_ASKPASS_REQUIRE": "never"},
            start_new_session=True,
        )
    except FileNotFoundError:
        raise failures.no_ssh() from None
    _under_way[process] = machine.name
    with process:
        try:
            yield Talk(machine, process, request.encode())
        finally:
            del _under_way[process]
            _end(process)


def hang_up(machine: str) -> None:
    """Ends whatever this process is running there, from any thread."""
    for process, name in _under_way.copy().items():
        if name == machine:
            _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With its group, which has its ProxyCommand."""
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
