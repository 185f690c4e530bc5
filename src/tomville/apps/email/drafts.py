"""The drafts in the store. An agent may have written any row, so each is cleaned as it is read."""

import json
import re
from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.email import needs, recipients
from tomville.apps.email.addresses import addresses_in
from tomville.base import clock, limits
from tomville.base.errors import Conflict, Problem
from tomville.base.text import clean, one_line
from tomville.store import journal
from tomville.store.database import Row

CHANGED = "email.draft"
OPEN = ("draft", "waiting", "queued")

CUT_SHORT = "Sending it was cut short, so it may or may not have gone."


class Letter(NamedTuple):
    to: list[str]
    cc: list[str]
    subject: str
    body: str

    @property
    def recipients(self) -> list[str]:
        return list(dict.fromkeys([*self.to, *self.cc]))

    @property
    def version(self) -> str:
        from hashlib import sha256

        return sha256(json.dumps(self).encode()).hexdigest()[:24]


class Draft(NamedTuple):
    number: int
    author: str
    state: str
    updated: str
    problem: str
    letter: Letter

    @property
    def id(self) -> str:
        return f"d{self.number}"

    def as_data(self) -> dict[str, Any]:
        facts = {"id": self.id, "author": self.author, "state": self.state, "time": self.updated}
        return facts | self.letter._asdict() | {"version": self.letter.version, "problem": self.problem}


def letter_of(to: str, cc: str, subject: str, body: str) -> Letter:
    limits.check_text(body, "mail")
    if len(subject) > limits.TITLE_CHARACTERS:
        raise Problem("too_large", f"The subject is over the limit of {limits.TITLE_CHARACTERS} characters.")
    text = clean(body).strip("\n").rstrip()
    return Letter(addresses_in(to), addresses_in(cc), one_line(subject), text)


def add(ctx: Context, letter: Letter) -> Draft:
    now = clock.stamp()
    with ctx.store.transaction():
        number = ctx.store.insert(
            "email_drafts", author=ctx.caller, state="draft", updated=now, **_columns(letter)
        )
        return _announced(ctx, Draft(number, ctx.caller, "draft", now, "", letter))


def change(ctx: Context, draft: Draft, state: str, problem: str = "") -> Draft:
    """The result is not read back, so nothing in the store can come between a check and the sending."""
    columns = {"state": state, "problem": problem, "updated": clock.stamp()}
    with ctx.store.transaction():
        ctx.store.update("email_drafts", "number", draft.number, **columns, **_columns(draft.letter))
        return _announced(ctx, draft._replace(state=state, problem=problem, updated=columns["updated"]))


def find(ctx: Context, typed: str) -> Draft:
    recipients.check_owner_is_no_guest(ctx)
    found = re.fullmatch(r"d?(-?[0-9]{1,18})", typed.strip().lower())
    row = ctx.store.row("SELECT * FROM email_drafts WHERE number = ?", int(found[1])) if found else None
    if not row or not (ctx.by_owner or row["author"] == ctx.caller):
        raise Problem(
            "unknown_draft", f"You have no draft `{one_line(typed, 40)}`. `tmv email draft list` shows them."
        )
    return _draft_of(row)


def find_open(ctx: Context, typed: str) -> Draft:
    draft = find(ctx, typed)
    if draft.state not in OPEN:
        state = "being sent" if draft.state == "sending" else draft.state
        raise Conflict("draft_settled", f"{draft.id} is already {state}.")
    return draft


def newest(ctx: Context, count: int, *, with_settled: bool) -> list[Draft]:
    recipients.check_owner_is_no_guest(ctx)
    query = """
        SELECT * FROM email_drafts WHERE (? OR author = ?) AND (? OR state NOT IN ('sent', 'discarded'))
        ORDER BY number DESC LIMIT ?
    """
    return list(map(_draft_of, ctx.store.rows(query, ctx.by_owner, ctx.caller, with_settled, count)))


def next_queued(ctx: Context, number: int | None = None) -> Draft | None:
    query = """
        SELECT * FROM email_drafts WHERE state = 'queued' AND number = coalesce(?, number)
        ORDER BY number LIMIT 1
    """
    return _draft_of(row) if (row := ctx.store.row(query, number)) else None


def _columns(letter: Letter) -> dict[str, str]:
    return letter._asdict() | {"to": ", ".join(letter.to), "cc": ", ".join(letter.cc)}


def _draft_of(row: Row) -> Draft:
    state, updated, problem = (one_line(str(row[name]), 1000) for name in ("state", "updated", "problem"))
    if state == "sending" and updated < needs.abandoned_before():
        state, problem = "waiting", CUT_SHORT
    try:
        letter = letter_of(*(str(row[name]) for name in Letter._fields))
    except Problem as fault:
        # With no recipient it cannot be sent, but it can still be listed and discarded.
        letter, problem = Letter([], [], "", ""), fault.message
    return Draft(row["number"], one_line(str(row["author"]), 32), state, updated, problem, letter)


def _announced(ctx: Context, draft: Draft) -> Draft:
    facts = {"id": draft.id, "author": draft.author, "state": draft.state, "problem": draft.problem}
    journal.record(
        ctx.store, CHANGED, facts | {"to": draft.letter.recipients, "subject": draft.letter.subject}
    )
    return draft
