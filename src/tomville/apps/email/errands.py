"""Reading the inbox. An agent may have no network and should hold no password, so the keeper reads for it."""

import json
import time
from collections.abc import Callable
from typing import Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.email import accounts, recipients
from tomville.apps.email.queries import INBOX, Query
from tomville.base import clock
from tomville.base.background import keeper_runs
from tomville.base.errors import Problem
from tomville.store import journal

ASKED = "email.asked"

_PATIENCE_SECONDS = 90
_POLL_SECONDS = 0.1


def read(ctx: Context, query: Query, account: str | None, folder: str | None) -> Any:
    recipients.check_owner_is_no_guest(ctx)
    if account or folder:
        callers.check_allowed(ctx, "owner", "choose an account or a folder")
    if not ctx.by_owner:
        account = _shared_with(ctx, ctx.caller)
    if ctx.by_owner or ctx.dry_run or not keeper_runs(ctx.ville):
        return _answer(ctx, query, account, folder or INBOX)
    store = ctx.store
    with store.transaction():
        number = store.insert("email_errands", time=clock.stamp(), agent=ctx.caller, query=json.dumps(query))
        journal.record(store, ASKED, {"by": ctx.caller})
    try:
        given = poll(lambda: store.value("SELECT answer FROM email_errands WHERE number = ?", number))
    finally:
        store.run("DELETE FROM email_errands WHERE number = ?", number)
    if not given:
        raise Problem("timeout", f"The keeper did not fetch the mail within {_PATIENCE_SECONDS} seconds.")
    answer = json.loads(given)
    if "error" in answer:
        raise Problem(*answer["error"])
    return answer["result"]


def poll(look: Callable[[], Any]) -> Any:
    """The first true value of `look`, or its last if none comes in time."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return found


def any_left(ctx: Context) -> bool:
    return bool(ctx.store.row("SELECT 1 FROM email_errands"))


def any_unanswered(ctx: Context) -> bool:
    return bool(ctx.store.row("SELECT 1 FROM email_errands WHERE answer IS NULL"))


def run_all(ctx: Context) -> None:
    # Somebody's mail must not stay in the store because the agent that asked has died.
    ctx.store.run(
        "DELETE FROM email_errands WHERE time < ?", clock.stamp(clock.now() - 2 * _PATIENCE_SECONDS)
    )
    for row in ctx.store.rows("SELECT * FROM email_errands WHERE answer IS NULL ORDER BY number"):
        try:
            account = _shared_with(ctx, str(row["agent"]))
            answer = {"result": _answer(ctx, _query_in(row["query"]), account, INBOX)}
        except Problem as problem:
            answer = {"error": [problem.code, problem.message]}
        ctx.store.update("email_errands", "number", row["number"], answer=json.dumps(answer))


def _query_in(stored: str) -> Query:
    try:
        return Query(*(abs(int(value)) for value in json.loads(stored)))
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise Problem("bad_errand", "The keeper was asked something that it cannot read.") from None


def _shared_with(ctx: Context, agent: str) -> str:
    """The leave names its account, so that no change to ville.toml can turn it to another."""
    if not recipients.has_email(ctx, agent):
        raise Problem("not_allowed", "Only the owner and the team's own agents may read mail.")
    if not (account := recipients.confirmed(ctx, "email.shared_inbox")):
        raise Problem(
            "not_allowed",
            "No inbox is shared with this ville's agents. The owner can run: "
            "tmv config set email.shared_inbox ACCOUNT",
        )
    return str(account)


def _answer(ctx: Context, query: Query, account: str | None, folder: str) -> Any:
    from tomville.apps.email import imap

    return imap.answer(ctx.ville, accounts.in_use(ctx, account), query, folder)
