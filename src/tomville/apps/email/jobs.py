"""The keeper sends and reads mail for the agents. Until one asks, no mail library is loaded."""

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.email import drafts, errands, outbox

_REST_SECONDS = 60


def _has_queued(ctx: Context) -> bool:
    return drafts.next_queued(ctx) is not None


def _send(ctx: Context) -> float:
    if _has_queued(ctx):
        # An address may have been allowed, or taken away, an instant ago.
        ctx.refresh_settings()
        outbox.send_queued(ctx)
    return 0.2 if _has_queued(ctx) else _REST_SECONDS


def _read(ctx: Context) -> float:
    if errands.any_left(ctx):
        ctx.refresh_settings()
        errands.run_all(ctx)
    return _REST_SECONDS


JOBS = [
    Job("email out", _send, wakes_on=(drafts.CHANGED,), is_needed=_has_queued),
    Job("email in", _read, wakes_on=(errands.ASKED,), is_needed=errands.any_unanswered),
]
