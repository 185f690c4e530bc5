"""Watches the store from a bare thread, which is cheaper to wake than the event loop."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from tomville.actions.context import Context
from tomville.base.errors import Problem

_POLL_SECONDS = 0.12


@contextmanager
def looking_out(ctx: Context, on_change: Callable[[], object]) -> Iterator[None]:
    """`on_change` is called on the lookout's thread."""
    over = threading.Event()

    def watch(own: Context) -> None:
        with closing(own):
            while not over.is_set():
                time.sleep(_POLL_SECONDS)
                # The office meets the same trouble at its next frame, and tells of it.
                with suppress(Problem):
                    if own.store.changed():
                        on_change()

    thread = threading.Thread(target=watch, args=(ctx.reopened(),), daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
