"""Tells what has been left lying from what is still being made."""

import time
from collections.abc import Iterable


class Leftovers:
    """It goes by elapsed time. By its date, a file that is being written is old once the clock jumps."""

    def __init__(self, after_seconds: float) -> None:
        self._after_seconds = after_seconds
        self._first_seen: dict[str, float] = {}

    def among(self, unclaimed: Iterable[str]) -> list[str]:
        """Those that have been unclaimed at every look for long enough."""
        now = time.monotonic()
        self._first_seen = {name: self._first_seen.get(name, now) for name in unclaimed}
        return [name for name, seen in self._first_seen.items() if now - seen > self._after_seconds]
