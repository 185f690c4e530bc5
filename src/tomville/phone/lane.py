"""One of the bot's threads. Each has its own connection to the store, so none waits for another."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from tomville.actions.context import Context
from tomville.actions.dialogue import Dialogue
from tomville.actions.providers import log, reporting_trouble
from tomville.apps.telegram import health
from tomville.apps.telegram.api import Failed
from tomville.base.errors import Problem

_MOST_BACK_OFF_SECONDS = 30
_SLOW_SECONDS = 35


class _Chat(Dialogue):
    surface = "telegram"


class Lane(threading.Thread):
    """Runs `step` again and again. It returns the seconds until the next round, unless the bell rings."""

    def __init__(self, ctx: Context, name: str, step: Callable[[Context], float]) -> None:
        super().__init__(name=f"{health.WORK} {name}", daemon=True)
        self._ctx = ctx.reopened()
        self._ctx.dialogue = _Chat()
        self._step = step
        self._bell = threading.Event()
        self._end = threading.Event()

    def ring(self) -> None:
        self._bell.set()

    def end(self) -> None:
        self._end.set()
        self._bell.set()

    def run(self) -> None:
        failures = 0
        with closing(self._ctx) as ctx:
            while not self._end.is_set():
                self._bell.clear()
                began, rest, asked = time.monotonic(), None, 0.0
                with reporting_trouble(ctx, self.name):
                    try:
                        rest = self._round(ctx)
                    except Failed as failure:
                        asked = failure.retry_after
                        if not self._end.is_set():
                            raise
                if (spent := time.monotonic() - began) > _SLOW_SECONDS:
                    log(f"A round of {self.name} took {spent:.0f} seconds.")
                failures = 0 if rest is not None else min(failures + 1, 10)
                if rest is None:
                    # No bell cuts this short: Telegram punishes those who come back early.
                    self._end.wait(asked or min(2 ** (failures - 1), _MOST_BACK_OFF_SECONDS))
                elif not self._end.is_set():
                    self._bell.wait(rest)

    def _round(self, ctx: Context) -> float:
        catch_up(ctx)
        return self._step(ctx)


def catch_up(ctx: Context) -> None:
    """The keeper reports a broken settings file, and the bot goes on with the last good ones."""
    with suppress(Problem):
        ctx.refresh_settings()
    ctx.caller = ctx.owner
