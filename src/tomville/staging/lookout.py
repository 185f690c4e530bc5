"""Watches the store from a bare thread, which is cheaper to wake than the event loop."""

import os
import select
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tomville.actions.context import Context
from tomville.base.errors import Problem

_POLL_SECONDS = 0.12
# A commit can be seen only some time after its write, so polling goes on for a while after each.
_ALERT_SECONDS = 2.0
# For a file system that tells of no writes.
_DOZE_SECONDS = 2.0
_IN_MODIFY = 2


@contextmanager
def looking_out(
    ctx: Context, on_change: Callable[[], object], alert_poll: float = _POLL_SECONDS
) -> Iterator[None]:
    """`on_change` is called on the lookout's thread. `alert_poll` is its pace while writes are coming."""
    # Closing one end makes the other readable, which ends the thread's wait.
    over, alive = os.pipe()

    def watch(own: Context) -> None:
        with closing(own), _writes_in(own.ville.state) as writes:
            alert_until = time.monotonic() + _ALERT_SECONDS
            while True:
                # Waking eight times a second would be half of what a sleeping office costs.
                is_alert = time.monotonic() <= alert_until
                bells = [] if is_alert else writes
                pause = alert_poll if is_alert else _DOZE_SECONDS if bells else _POLL_SECONDS
                ready, _, _ = select.select([over, *bells], [], [], pause)
                if over in ready:
                    return
                if ready:
                    os.read(ready[0], 65536)
                    alert_until = time.monotonic() + _ALERT_SECONDS
                # The office meets the same trouble at its next frame, and tells of it.
                with suppress(Problem):
                    if own.store.changed():
                        on_change()

    thread = threading.Thread(target=watch, args=(ctx.reopened(),), daemon=True)
    thread.start()
    try:
        yield
    finally:
        os.close(alive)
        thread.join()
        os.close(over)


@contextmanager
def _writes_in(folder: Path) -> Iterator[list[int]]:
    """A descriptor that turns readable when a file there is written, if the system has inotify."""
    if sys.platform != "linux":
        yield []
        return
    import ctypes

    libc = ctypes.CDLL(None)
    descriptor = libc.inotify_init1(os.O_CLOEXEC)
    if descriptor < 0:
        yield []
        return
    try:
        yield [descriptor] if libc.inotify_add_watch(descriptor, os.fsencode(folder), _IN_MODIFY) >= 0 else []
    finally:
        os.close(descriptor)
