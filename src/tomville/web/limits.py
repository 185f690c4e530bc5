"""The sizes and rates past which the server refuses."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from tomville.base.errors import Problem

BODY_BYTES = 1024 * 1024
# A request's address and headers. A browser adds the cookies of every other server on this host.
HEAD_BYTES = 64 * 1024
# For each of: a request's headers to arrive, its body to arrive, and a client to read more of its answer.
PATIENCE_SECONDS = 30
CONNECTIONS = 512
# For those, and for each call's own connection to the store. macOS starts a program with 256.
OPEN_FILES = 4096
# These four hold for each link.
STREAMS = 64
CALLS_UNDER_WAY = 128
CALLS_IN_A_BURST = 600
CALLS_A_SECOND = 60
# In one answer of an action that would stream them.
ITEMS = 10_000


class Allowance:
    """How many calls one link has left."""

    def __init__(self) -> None:
        self._left = float(CALLS_IN_A_BURST)
        self._counted = time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(CALLS_IN_A_BURST, self._left + (now - self._counted) * CALLS_A_SECOND)
        self._counted = now
        if self._left < 1:
            raise Problem(
                "too_many",
                f"A link may make {CALLS_IN_A_BURST} calls in a burst, and then {CALLS_A_SECOND} a second.",
            )
        self._left -= 1


class Quota:
    """How many of something each link has at once."""

    def __init__(self, most: int, what: str) -> None:
        self._most, self._what = most, what
        self._taken: Counter[str] = Counter()

    @contextmanager
    def one_for(self, link: str) -> Iterator[None]:
        if self._taken[link] >= self._most:
            raise Problem("too_many", f"A link may have {self._most} {self._what} at once.")
        self._taken[link] += 1
        try:
            yield
        finally:
            self._taken[link] -= 1
