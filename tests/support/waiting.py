"""Waiting for something that another process does."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Generous, because it only runs out in a failing test, and a busy machine can stall for seconds.
PATIENCE_SECONDS = 30.0


def wait_for(
    predicate: Callable[[], T],
    timeout: float = PATIENCE_SECONDS,
    what: str = "the condition",
    *,
    until: Callable[[T], object] = bool,
) -> T:
    """Call `predicate` until its value is true, and return that value.

    With `until`, the value is judged by that instead, so that a failure shows it rather than `False`:
    `wait_for(read_status, what="an idle lead", until=lambda status: status == "idle")`.
    """
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    interval = 0.02
    while not until(value := predicate()):
        if time.monotonic() > deadline:
            shown = f"\n{value}" if isinstance(value, str) else repr(value)
            raise AssertionError(f"Waited {timeout:g} s for {what}. Last value: {shown}")
        time.sleep(interval)
        interval = min(interval * 1.5, 0.25)
    return value
