"""A program on a terminal of its own, whose output is counted and thrown away."""

import contextlib
import os
import pty
import termios
import threading
import time
from typing import Self

from tests.support.sandbox import Sandbox

ROWS, COLUMNS = 40, 140
# The title of a panel that both offices draw in their first full frame.
_FIRST_FRAME_MARK = b"Team"


class Terminal:
    def __init__(self, sandbox: Sandbox, *command: str) -> None:
        self.bytes_written = 0
        self.last_output = b""
        self._first_frame_seconds = 0.0
        self._has_frame = threading.Event()
        self._opening = b""
        self._screen, programs_end = pty.openpty()
        termios.tcsetwinsize(programs_end, (ROWS, COLUMNS))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), programs_end)
        self._started = time.monotonic()
        self.process = sandbox.spawn(
            *command, env={"COLORTERM": "truecolor"}, start_new_session=True, **streams
        )
        os.close(programs_end)
        threading.Thread(target=self._drain, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        has_exited = self.process.poll() is not None
        self.process.kill()
        self.process.wait()
        if has_exited:
            raise RuntimeError(f"{self.process.args} exited while it was being measured")

    def first_frame_seconds(self) -> float:
        """Wait for the first frame, and return how long after the launch it came."""
        if not self._has_frame.wait(60):
            raise RuntimeError(f"{self.process.args} drew no frame: {self._opening[-2000:]!r}")
        return self._first_frame_seconds

    def _drain(self) -> None:
        # Reading fails once the program has gone.
        with contextlib.suppress(OSError), open(self._screen, "rb", buffering=0) as screen:
            while output := screen.read(65536):
                self.bytes_written += len(output)
                self.last_output = (self.last_output + output)[-2000:]
                if not self._has_frame.is_set():
                    self._opening += output
                    if _FIRST_FRAME_MARK in self._opening:
                        self._first_frame_seconds = time.monotonic() - self._started
                        self._has_frame.set()
