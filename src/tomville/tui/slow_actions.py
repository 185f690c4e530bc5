"""Runs the actions that wait for a host off the thread that draws, so that keys still answer."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any

from textual.message_pump import MessagePump

from tomville.actions.context import Context
from tomville.actions.dialogue import Dialogue
from tomville.actions.perform import perform
from tomville.base.errors import Problem, describe


class SlowActions:
    """`on_failure` and `on_success` are called on the app's own thread."""

    def __init__(self, ctx: Context, app: MessagePump, on_failure: Callable[[str], None]) -> None:
        self._ctx = ctx
        self._app = app
        self._on_failure = on_failure
        self._under_way: set[str] = set()

    def start(self, action: str, on_success: Callable[[Any], None], **values: object) -> None:
        """Does nothing while the same action is still under way."""
        if action not in self._under_way:
            self._under_way.add(action)
            ctx = self._ctx.reopened()
            # The office has the terminal, so the action can neither print nor ask.
            ctx.dialogue = Dialogue()
            # Not one of Textual's workers: quitting would wait for it, however slow the host.
            threading.Thread(target=self._run, args=(ctx, action, values, on_success), daemon=True).start()

    def _run(
        self, ctx: Context, action: str, values: dict[str, object], on_success: Callable[[Any], None]
    ) -> None:
        try:
            with closing(ctx):
                self._app.call_later(on_success, perform(ctx, action, **values))
        except Problem as problem:
            self._app.call_later(self._on_failure, problem.message)
        except OSError as error:
            self._app.call_later(self._on_failure, describe(error))
        finally:
            self._under_way.discard(action)
