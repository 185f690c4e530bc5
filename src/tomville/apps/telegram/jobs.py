"""The keeper runs the bot. Until a chat is paired, none of it is loaded."""

import sys
from contextlib import suppress
from importlib import import_module

from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.telegram import pairing, switches
from tomville.base.errors import Problem

# For what waits out a grace anyway, and for a change of the settings, which has no event.
_ON_SECONDS = 3
_OFF_SECONDS = 60
_NEWS = (
    switches.CHANGED,
    "request.opened",
    "request.settled",
    "machine.needs",
    "machine.state",
    "mode.changed",
    "message.sent",
    "email.draft",
    "browser.help_asked",
)


def _step(ctx: Context) -> float:
    is_on = pairing.is_on(ctx)
    if is_on or registry.PHONE in sys.modules:
        import_module(registry.PHONE).tend(ctx)
    return _ON_SECONDS if is_on else _OFF_SECONDS


def _is_needed(ctx: Context) -> bool:
    # A broken settings file is reported elsewhere, and must not end the bot.
    with suppress(Problem):
        ctx.refresh_settings()
    return pairing.is_on(ctx)


JOBS = [Job("telegram", _step, wakes_on=_NEWS, is_needed=_is_needed)]
