"""Asks the host now and then whether the office can be seen. Losing the focus does not say so."""

import threading
from collections.abc import Callable

from tomville.hosts.panes import surrounding_host
from tomville.hosts.visibility import Visibility, own_visibility


class Eye:
    """One question at a time, from a thread of its own, so that a slow host holds up no key."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.visibility: Visibility = "seen"
        self._on_change = on_change
        self._seconds = 1.0
        self._is_due = threading.Event()
        self._is_closed = False
        self._telling = threading.Lock()
        if surrounding_host():
            threading.Thread(target=self._watch, daemon=True).start()

    def look_now(self) -> None:
        self._is_due.set()

    def look_every(self, seconds: float) -> None:
        if seconds < self._seconds:
            self.look_now()
        self._seconds = seconds

    def close(self) -> None:
        """Waits for no answer. `on_change` is not called afterwards."""
        with self._telling:
            self._is_closed = True
        self.look_now()

    def _watch(self) -> None:
        while True:
            self._is_due.wait(self._seconds)
            self._is_due.clear()
            if self._is_closed:
                return
            before, self.visibility = self.visibility, own_visibility()
            with self._telling:
                if self.visibility != before and not self._is_closed:
                    self._on_change()
