"""The keeper keeps the board and its mirror in step."""

import time

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.tasks import mirroring, source

_REST_SECONDS = 3600
# However often an agent asks for a check.
_LEAST_SECONDS = 0.5
_BACKLOG_SECONDS = 5
_CHANGES = ("created", "taken", "moved", "given", "released", "edited", "noted", "blocked", "unblocked")


def _step(ctx: Context) -> float:
    if (kind := source.kind(ctx)) == source.LOCAL:
        return _REST_SECONDS
    if kind == source.FILE:
        mirroring.catch_up(ctx)
        return float(ctx.settings["poll_seconds"])
    from tomville.apps.board import checking

    if checking.is_due(ctx) or _has_queue(ctx):
        checking.check(ctx)
        time.sleep(_LEAST_SECONDS)
    has_backlog = _has_queue(ctx) and not mirroring.health(ctx).offline_since
    return _BACKLOG_SECONDS if has_backlog else checking.seconds_until_due(ctx)


def _has_queue(ctx: Context) -> bool:
    from tomville.apps.board import sending

    mirror = mirroring.current(ctx)
    return bool(sending.queued(ctx.store, mirror["name"] if mirror else "", 1))


def _is_needed(ctx: Context) -> bool:
    """It outwaits an outage or a rate limit, but not a fault that only the owner can mend."""
    if source.kind(ctx) != source.GITHUB or not _has_queue(ctx):
        return False
    mirror = mirroring.current(ctx)
    return not mirror or not mirror["problems"] or mirror["not_before"] > mirror["checked"]


JOBS = [Job("board", _step, (mirroring.ASKED, *(f"task.{change}" for change in _CHANGES)), _is_needed)]
