"""The socket: one request on each connection, and herdr's limits on it."""

import contextlib
import json
import select
import socket
import threading
import time
import traceback
from collections.abc import Iterator
from functools import partial

from tests.support.herdr.contract import output_violations, request_violations
from tests.support.herdr.methods import METHODS
from tests.support.herdr.protocol import TICK_SECONDS, Json, Refusal, arguments_for
from tests.support.herdr.session import Session

_MAX_LINE_BYTES = 1024 * 1024
_PATIENCE_SECONDS = 5


class HangUp(Exception):
    """Ends the connection without a reply."""


class Listener:
    def __init__(self, session: Session, requests: list[Json], violations: list[str]) -> None:
        self._session = session
        self._requests = requests
        self._violations = violations
        self._connections: dict[socket.socket, threading.Thread] = {}
        self._path = session.socket_path
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.bind(str(self._path))
        self._path.chmod(0o600)
        self._socket.listen(128)
        self._closing, self._told_to_close = socket.socketpair()
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        """Take the socket away, and cut every connection off."""
        self._path.unlink(missing_ok=True)
        self._closing.close()
        self._acceptor.join()
        self._told_to_close.close()
        self._socket.close()
        for connection, thread in self._connections.copy().items():
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            thread.join()

    def _accept(self) -> None:
        while self._told_to_close not in select.select([self._socket, self._told_to_close], [], [])[0]:
            connection, _ = self._socket.accept()
            thread = threading.Thread(target=self._serve, args=[connection], daemon=True)
            self._connections[connection] = thread
            thread.start()

    def _serve(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(OSError):
            line, surplus = _read_line(connection)
            connection.settimeout(_PATIENCE_SECONDS)
            if line.strip():
                self._converse(connection, line, hung_up=bool(surplus))
        del self._connections[connection]

    def _converse(self, connection: socket.socket, line: str, *, hung_up: bool) -> None:
        messages = self._answer(line)
        try:
            while True:
                with self._session.lock:
                    message = next(messages, ...)
                if message is ...:
                    return
                if message:
                    self._violations += output_violations(message)
                    connection.sendall(json.dumps(message, ensure_ascii=False).encode() + b"\n")
                # One more byte, or a half-close, counts as hanging up.
                elif hung_up or select.select([connection], [], [], TICK_SECONDS)[0]:
                    return
        finally:
            with self._session.lock:
                messages.close()

    def _answer(self, line: str) -> Iterator[Json | None]:
        request_id = ""
        try:
            request = self._parse(line)
            if isinstance(request.get("id"), str):
                request_id = request["id"]
            with contextlib.closing(_dispatch(self._session, **arguments_for(_dispatch, request))) as items:
                for item in items:
                    yield item if item is None or "event" in item else {"id": request_id, "result": item}
        except Refusal as refusal:
            if refusal.code == "invalid_request":
                self._violations.append(f"{line[:300]}: {refusal}")
            yield {"id": request_id, "error": {"code": refusal.code, "message": refusal.message}}
        except HangUp:
            return
        except Exception as error:  # noqa: BLE001 - a fault in this thread must still fail the test
            self._violations.append(traceback.format_exc())
            yield {"id": request_id, "error": {"code": "internal_error", "message": repr(error)}}

    def _parse(self, line: str) -> Json:
        try:
            request = json.loads(line)
            # Python reads half a surrogate pair and NaN, and herdr does not.
            json.dumps(request, ensure_ascii=False, allow_nan=False).encode()
        except ValueError as error:
            raise Refusal("invalid_request", f"bad JSON: {error}") from error
        if not isinstance(request, dict):
            raise Refusal("invalid_request", "expected an object")
        self._requests.append(request)
        self._violations += request_violations(request)
        return request


def _read_line(connection: socket.socket) -> tuple[str, bytes]:
    """The request, and what came after it. One that is late, too long or not UTF-8 is as none."""
    received, deadline = b"", time.monotonic() + _PATIENCE_SECONDS
    while b"\n" not in received and len(received) <= _MAX_LINE_BYTES:
        connection.settimeout(max(deadline - time.monotonic(), 0.001))
        if not (chunk := connection.recv(65536)):
            return "", b""
        received += chunk
    line, _, surplus = received.partition(b"\n")
    with contextlib.suppress(UnicodeDecodeError):
        if len(line) <= _MAX_LINE_BYTES:
            return line.decode(), surplus
    return "", b""


def _dispatch(session: Session, *, id: str, method: str, params: Json) -> Iterator[Json | None]:
    if method not in METHODS:
        raise Refusal("invalid_request", f"unknown variant `{method}`, or one that the fake lacks")
    carry_out = partial(METHODS[method], session, **arguments_for(METHODS[method], params))
    outcome = session.detours[method].pop(0)(carry_out) if session.detours.get(method) else carry_out()
    yield from [outcome] if isinstance(outcome, dict) else outcome
