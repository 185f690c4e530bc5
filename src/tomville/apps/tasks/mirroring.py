"""Keeps a command and the board's mirror in step. On a local board it loads and does nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from tomville.actions.context import Context


@contextmanager
def in_step(ctx: Context, *ids: str, writes: bool) -> Iterator[None]:
    """One transaction on the board. `ids` are the tasks that the caller has named."""
    with ctx.store.transaction(writes=writes):
        yield
