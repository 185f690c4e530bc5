"""What the doctor says of the keeper and its logs."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import presence
from tomville.base import background
from tomville.store import troubles

_SECTION = "Keeper"


def check(ctx: Context) -> Iterator[Finding]:
    if background.keeper_runs(ctx.ville):
        yield Finding(_SECTION, "ok", f"running; its log is {background.keeper_log(ctx.ville)}")
    elif presence.everyone_present(ctx):
        yield Finding(_SECTION, "warning", "not running, so no mail is being typed", "tmv keeper start")
    else:
        yield Finding(_SECTION, "ok", "not running, and not needed")
    for trouble in troubles.current(ctx.store):
        yield Finding(_SECTION, "problem", trouble)
