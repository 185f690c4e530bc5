"""Sends drafts: the owner's at once, and an agent's by way of the keeper, if its addresses are allowed."""

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.email import accounts, drafts, errands, needs, receipts, recipients
from tomville.apps.email.drafts import Draft, Letter
from tomville.base.background import keeper_runs
from tomville.base.errors import Conflict, Problem, WrongUsage

_STALE = "It lay in the queue for too long. If it came back with a backup, it may have gone already."


def send_new(ctx: Context, letter: Letter, account: str | None = None) -> Draft:
    _check(ctx, letter, account)
    with ctx.store.transaction(keep=not ctx.dry_run):
        draft = _handed_in(ctx, drafts.add(ctx, letter))
    receipts.note_seen(ctx, draft)
    return _seen_off(ctx, draft, account)


def send_draft(ctx: Context, seen: Draft, account: str | None) -> Draft:
    """Only if it is still as it was seen."""
    _check(ctx, seen.letter, account)
    with ctx.store.transaction(keep=not ctx.dry_run):
        if drafts.find_open(ctx, seen.id).letter != seen.letter:
            raise has_changed(seen)
        draft = _handed_in(ctx, seen)
    return _seen_off(ctx, draft, account)


def send_queued(ctx: Context, number: int | None = None) -> None:
    """Sends that one, or the oldest. Any agent can queue a row, so what is allowed is decided here."""
    with ctx.store.transaction():
        if not (draft := drafts.next_queued(ctx, number)):
            return
        problem = _STALE if draft.updated < needs.abandoned_before() else ""
        goes = not problem and _is_allowed(ctx, draft)
        drafts.change(ctx, draft, "sending" if goes else "waiting", problem)
    if goes:
        _transmit(ctx, draft, for_agent=True)


def has_changed(draft: Draft) -> Conflict:
    return Conflict(
        "draft_changed",
        f"{draft.id} is not as you last saw it, so it was not sent. Read it: tmv email draft show {draft.id}",
    )


def _check(ctx: Context, letter: Letter, account: str | None) -> None:
    recipients.check_owner_is_no_guest(ctx)
    if account:
        callers.check_allowed(ctx, "owner", "choose an account")
    if not letter.to or not letter.subject:
        raise WrongUsage("A mail needs a subject, and an address to go to.")


def _is_allowed(ctx: Context, draft: Draft) -> bool:
    try:
        return bool(draft.letter.to) and not recipients.forbidden(ctx, draft.author, draft.letter.recipients)
    except Problem:
        # A broken SOUL.md or setting allows nothing. `doctor` names it.
        return False


def _handed_in(ctx: Context, draft: Draft) -> Draft:
    state = "sending" if ctx.by_owner else "queued" if _is_allowed(ctx, draft) else "waiting"
    return drafts.change(ctx, draft, state)


def _seen_off(ctx: Context, draft: Draft, account: str | None) -> Draft:
    if ctx.dry_run or draft.state == "waiting":
        return draft
    if ctx.by_owner:
        return _transmit(ctx, draft, account)
    if not keeper_runs(ctx.ville):
        send_queued(ctx, draft.number)
    errands.poll(lambda: drafts.find(ctx, draft.id).state not in ("queued", "sending"))
    return drafts.find(ctx, draft.id)


def _transmit(ctx: Context, draft: Draft, account: str | None = None, *, for_agent: bool = False) -> Draft:
    """It is never tried again unasked, because a failed attempt may have delivered it."""
    from tomville.apps.email import smtp

    try:
        smtp.send(ctx.ville, accounts.in_use(ctx, account, for_agent=for_agent), draft.letter)
    except Problem as problem:
        return drafts.change(ctx, draft, "waiting", problem.message)
    except KeyboardInterrupt:
        drafts.change(ctx, draft, "waiting", drafts.CUT_SHORT)
        raise
    return drafts.change(ctx, draft, "sent")
