"""herdr's socket: one request to a connection, or a stream of events."""

import json
import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from tomville.base.errors import Problem, describe
from tomville.base.processes import identify
from tomville.base.text import one_line
from tomville.hosts.panes import Pane

Record = dict[str, Any]

# herdr sets no deadline of its own.
_TIMEOUT_SECONDS = 10
# A pane that goes with its tab or workspace, or whose shell ends, gets no `pane.closed`.
_OF_EVERY_PANE = (
    "pane.agent_detected",
    "pane.closed",
    "pane.exited",
    "pane.focused",
    "pane.moved",
    "tab.closed",
    "workspace.closed",
)
STATUS_EVENT = "pane.agent_status_changed"


class Unreachable(Problem):
    """No server is listening, or it hung up without a reply."""


class NotListening(Unreachable):
    """The request did not get through, so nothing was done."""


class Refused(Problem):
    """herdr answered with an error, whose own code is `reason`."""

    def __init__(self, method: str, error: Record) -> None:
        self.reason = str(error.get("code"))
        said = one_line(str(error.get("message")), 300)
        # It says the same of a method or a parameter that it does not know.
        is_mismatch = self.reason in ("invalid_request", "unknown_method")
        hint = " Its version may not suit Tomville: see `tmv doctor`." if is_mismatch else ""
        super().__init__("herdr_refused", f"herdr refused {method}: {said} ({self.reason}).{hint}")


def default_socket() -> str:
    """Where herdr's own commands would look."""
    if path := os.environ.get("HERDR_SOCKET_PATH"):
        return path
    base = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "herdr"
    session = os.environ.get("HERDR_SESSION") or "default"
    return str((base if session == "default" else base / "sessions" / session) / "herdr.sock")


def call(server: str, method: str, /, **params: object) -> Record:
    connection = _Connection(server)
    try:
        return connection.ask(method, params)
    finally:
        connection.close()


def pane_of(server: str, record: Record) -> Pane:
    """A move changes a pane's id, and an update of herdr its terminal's. Its shell lives through both."""
    with unless_gone():
        return _address(server, record["terminal_id"], record["pane_id"])
    # A pane whose agent herdr has yet to resume has no shell, and will get one.
    return Pane("herdr", server, "", record["terminal_id"])


@lru_cache(maxsize=1024)
def _address(server: str, terminal: str, handle: str) -> Pane:
    if shell := call(server, "pane.process_info", pane_id=handle)["process_info"].get("shell_pid"):
        return Pane("herdr", server, identify(shell).started, str(shell))
    return Pane("herdr", server, "", terminal)


@contextmanager
def unless_gone() -> Iterator[None]:
    """A pane may close between the listing and the next call."""
    try:
        yield
    except Refused as refusal:
        if refusal.reason != "pane_not_found":
            raise


def own_pane() -> Pane | None:
    """None in a popup, which has no pane, and in a sandbox, which cannot reach the socket."""
    # Without an id herdr would answer with whichever pane has the focus.
    if pane_id := os.environ.get("HERDR_PANE_ID"):
        with suppress(Problem):
            server = default_socket()
            return pane_of(server, call(server, "pane.current", caller_pane_id=pane_id)["pane"])
    return None


class _Connection:
    def __init__(self, server: str) -> None:
        self._server = server
        self._unread = b""
        try:
            self._socket = socket.socket(socket.AF_UNIX)
        except OSError as error:
            raise self._lost(error, NotListening) from None
        self._socket.settimeout(_TIMEOUT_SECONDS)

    def ask(self, method: str, params: Record) -> Record:
        try:
            self._socket.connect(self._server)
            self._socket.sendall(
                json.dumps({"id": "tmv", "method": method, "params": params}).encode() + b"\n"
            )
        except OSError as error:
            raise self._lost(error, NotListening) from None
        while b"\n" not in self._unread:
            self._receive()
        line, _, self._unread = self._unread.partition(b"\n")
        return dict(self._parsed(method, line).get("result", {}))

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    def _receive(self) -> None:
        try:
            received = self._socket.recv(1 << 16)
        except OSError as error:
            raise self._lost(error) from None
        if not received:
            raise Unreachable("no_host", f"herdr at {self._server} hung up.")
        self._unread += received

    def _parsed(self, method: str, line: bytes) -> Record:
        try:
            message = dict(json.loads(line))
        except (ValueError, TypeError):
            raise Problem("no_host", f"What answers at {self._server} is not herdr.") from None
        if "error" in message:
            raise Refused(method, message["error"])
        return message

    def _lost(self, error: OSError, kind: type[Unreachable] = Unreachable) -> Problem:
        if isinstance(error, TimeoutError):
            return Problem("timeout", f"herdr did not answer within {_TIMEOUT_SECONDS} seconds.")
        return kind("no_host", f"herdr does not answer at {self._server}: {describe(error)}.")


class Stream(_Connection):
    """Arrivals, departures and the focus, and the statuses of the panes named. It can be given to `select`.

    Nothing more may be sent on it, so another set of panes takes another stream.
    """

    def __init__(self, server: str, handles: Iterable[str]) -> None:
        super().__init__(server)
        self.handles = frozenset(handles)
        entries = [{"type": kind} for kind in _OF_EVERY_PANE]
        entries += [{"type": STATUS_EVENT, "pane_id": handle} for handle in sorted(self.handles)]
        try:
            self.ask("events.subscribe", {"subscriptions": entries})
        except Problem:
            self.close()
            raise

    def events(self, *, is_readable: bool) -> list[Record]:
        """Those that have come. Raises a Problem once the stream has ended or has lost some."""
        if is_readable:
            self._receive()
        *lines, self._unread = self._unread.split(b"\n")
        return [self._parsed("events.subscribe", line) for line in lines]
