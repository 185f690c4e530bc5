"""Limits on connections, which hold before any token is seen."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

from tomville.base.text import as_json
from tomville.web import limits

_UNREADABLE = (
    "This request cannot be read as HTTP. Percent-encode whatever is not ASCII in its address, and keep "
    f"that and its headers within {limits.HEAD_BYTES:,} bytes."
)


class Impatient(H11Protocol):
    """uvicorn would wait for ever for a request's headers, and for a client to read its answer."""

    _headers_due: asyncio.TimerHandle | None = None
    _reading_due: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > limits.CONNECTIONS:
            transport.abort()
        self._await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        _cancel(self._headers_due, self._reading_due)
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        self._await_request()
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        """uvicorn's is plain text, and names no cause."""
        body = as_json({"error": {"code": "usage", "message": _UNREADABLE}}) + "\n"
        head = f"content-type: application/json\r\ncontent-length: {len(body)}\r\nconnection: close"
        # An answer may have begun before the request's body turned out to be broken.
        if not self.cycle or self.cycle.response_complete or not self.cycle.response_started:
            self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{head}\r\n\r\n{body}".encode())
        self.transport.close()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._await_reading()

    def resume_writing(self) -> None:
        _cancel(self._reading_due)
        super().resume_writing()

    def _await_request(self) -> None:
        _cancel(self._headers_due)
        self._headers_due = self.loop.call_later(limits.PATIENCE_SECONDS, self._end_if_silent, self.cycle)

    def _end_if_silent(self, last_cycle: object) -> None:
        if self.cycle is last_cycle:
            self.transport.close()

    def _await_reading(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        self._reading_due = self.loop.call_later(limits.PATIENCE_SECONDS, self._end_if_stalled, unsent)

    def _end_if_stalled(self, unsent: int) -> None:
        if self.transport.get_write_buffer_size() < unsent:
            self._await_reading()
        else:
            self.transport.abort()


def _cancel(*timers: asyncio.TimerHandle | None) -> None:
    for timer in filter(None, timers):
        timer.cancel()
