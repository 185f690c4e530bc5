"""Needs you: the one queue of what waits for the owner."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import roster
from tomville.apps.agents.roster import Agent
from tomville.apps.browser import needs as browser
from tomville.apps.email import needs as email
from tomville.apps.messages import needs as mail
from tomville.apps.requests import ledger
from tomville.apps.tasks import board

Need = dict[str, Any]


def waiting(ctx: Context, agents: list[Agent]) -> list[Need]:
    """Whatever holds up the most tasks comes first, then the longest wait. What is decided comes last."""
    requests = ledger.pending(ctx)
    # A request says more than "blocked" does about the same dialog.
    explained = {request["agent"] for request in requests if ledger.has_dialog(request)}
    needs = [
        *map(ledger.need_of, requests),
        *(
            need
            for need in roster.needing_owner(agents)
            if need["kind"] != "blocked" or need["agent"] not in explained
        ),
        *mail.needing_owner(ctx, agents),
        *email.needing_owner(ctx),
        *browser.needing_owner(ctx),
    ]
    for need in needs:
        stops_work = need["kind"] not in ("message", "draft")
        need["holds_up"] = board.held_up_by(ctx.store, need["agent"]) if stops_work else 0
    if ctx.settings.machines:
        from tomville.apps.overview import far_needs

        needs += far_needs.waiting(ctx)
    return sorted(needs, key=lambda need: ("queued" in need, -need["holds_up"], need["since"]))
