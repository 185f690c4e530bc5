"""Runs the actions that wait for a host off the thread that draws, so that keys still answer."""

import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from tomville.actions.context import Context
from tomville.actions.dialogue import Dialogue
from tomville.actions.perform import perform
from tomville.base.errors import Problem, describe


class _InTheOffice(Dialogue):
    """The office has the terminal, so an action can neither print nor ask."""

    surface = "office"


class SlowActions:
    """`hand_over` has a function called on the thread that draws, which is where every outcome is heard."""

    def __init__(self, ctx: Context, hand_over: Callable[[Callable[[], None]], object]) -> None:
        self._ctx = ctx
        self._hand_over = hand_over
        self._under_way: list[str] = []

    def is_under_way(self, action: str) -> bool:
        return action in self._under_way

    def start(
        self,
        action: str,
        on_success: Callable[[Any], None],
        on_failure: Callable[[str], None],
        /,
        **values: object,
    ) -> None:
        ctx = self._ctx.reopened()
        ctx.dialogue = _InTheOffice()

        def run() -> None:
            outcome = partial(on_failure, f"`tmv {action}` ended on an unexpected error.")
            try:
                with closing(ctx):
                    outcome = partial(on_success, perform(ctx, action, **values))
            except Problem as problem:
                outcome = partial(on_failure, problem.message)
            except OSError as error:
                outcome = partial(on_failure, describe(error))
            finally:
                self._hand_over(partial(self._finish, action, outcome))

        self._under_way.append(action)
        # Not one of Textual's workers: quitting would wait for it, however slow the host.
        threading.Thread(target=run, daemon=True).start()

    def _finish(self, action: str, outcome: Callable[[], None]) -> None:
        self._under_way.remove(action)
        outcome()
