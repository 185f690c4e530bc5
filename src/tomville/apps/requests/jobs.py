"""The keeper's watch over open requests."""

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.messages import mailbox
from tomville.apps.requests import ledger, terminal, vault
from tomville.base import clock
from tomville.base.leftovers import Leftovers

# A dialog must be seen before its leaving counts, and a quick hand answers it within a second.
_EAGER_SECONDS = 3
_EAGER_POLL_SECONDS = 0.25
_REST_SECONDS = 300
# A request's files are written before its row.
_LEFTOVERS = Leftovers(after_seconds=60)


def _step(ctx: Context) -> float:
    requests = terminal.review(ctx)
    mailbox.write_copy(ctx)
    for request_id in _LEFTOVERS.among(vault.unawaited(ctx.ville) - {each["id"] for each in requests}):
        vault.discard(ctx.ville, request_id)
    ages = [clock.since(request["opened"]) for request in requests if ledger.has_dialog(request)]
    if not ages:
        return _REST_SECONDS
    return _EAGER_POLL_SECONDS if min(ages) < _EAGER_SECONDS else float(ctx.settings["poll_seconds"])


JOBS = [Job("requests", _step, wakes_on=("request.opened", "request.settled", "agent.left"))]
