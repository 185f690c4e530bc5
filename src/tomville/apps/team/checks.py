"""What the doctor says of the team and its keeper."""

import shlex
from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import presence
from tomville.apps.team import agent_checks
from tomville.base import background
from tomville.store import troubles

_SECTION = "Keeper"


def check(ctx: Context) -> Iterator[Finding]:
    yield from agent_checks.check(ctx)
    log = background.keeper_log(ctx.ville)
    if background.keeper_runs(ctx.ville):
        yield Finding(_SECTION, "ok", f"running; its log is {log}")
    elif presence.everyone_present(ctx):
        yield Finding(_SECTION, "warning", "not running, so no mail is being typed", "tmv keeper start")
    else:
        yield Finding(_SECTION, "ok", "not running, and not needed")
    for trouble in troubles.current(ctx.store):
        fix = f"read {shlex.quote(str(log))}, then: tmv keeper stop; tmv keeper start"
        yield Finding(_SECTION, "problem", trouble, fix)
