"""The commands for drafts."""

from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import LOCAL, WORDS, action
from tomville.actions.listing import Limit, limited
from tomville.apps.email import draft_files, drafts, outbox, receipts, text
from tomville.apps.email.drafts import Draft, Letter
from tomville.apps.messages import mailbox
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import TOMVILLE

DraftId = Annotated[str, "The draft's id"]
AccountName = Annotated[str | None, "Another of your accounts than the ville's"]
Addresses = Annotated[list[str] | None, "An address; repeat it for more"]
File = Annotated[
    str | None, "A Markdown file with the text, and perhaps to, cc and subject between lines `---`", LOCAL
]


def has_failed(result: dict[str, Any]) -> bool:
    return bool(result["problem"])


@action(
    "email draft new",
    remote=True,
    writes="store",
    text=text.outcome,
    examples=(
        'tmv email draft new "Launch plan" "We ship on **Friday**." --to ann@example.com',
        "tmv email draft new --file launch.md",
    ),
)
def new(
    ctx: Context,
    subject: Annotated[str | None, "Its subject"] = None,
    body: Annotated[str | None, "Its text, in Markdown", WORDS] = None,
    *,
    to: Addresses = None,
    cc: Addresses = None,
    file: File = None,
) -> dict[str, Any]:
    """Write a mail without sending it."""
    letter = _revised(Letter([], [], "", ""), file, to=to, cc=cc, subject=subject, body=body)
    draft = drafts.add(ctx, letter)
    receipts.note_seen(ctx, draft)
    return draft.as_data()


@action(
    "email draft edit",
    remote=True,
    writes="store",
    text=text.draft,
    examples=('tmv email draft edit d3 --subject "Launch"', "tmv email draft edit d3 --file launch.md"),
    informs=True,
)
def edit(
    ctx: Context,
    id: DraftId,
    *,
    to: Addresses = None,
    cc: Addresses = None,
    subject: Annotated[str | None, "Its subject"] = None,
    body: Annotated[str | None, "Its text, in Markdown"] = None,
    file: File = None,
) -> dict[str, Any]:
    """Change a draft, and show it."""
    with ctx.store.transaction():
        draft = drafts.find_open(ctx, id)
        letter = _revised(draft.letter, file, to=to, cc=cc, subject=subject, body=body)
        state = "waiting" if draft.state == "waiting" else "draft"
        draft = drafts.change(ctx, draft._replace(letter=letter), state)
    receipts.note_seen(ctx, draft)
    return draft.as_data()


@action(
    "email draft list",
    remote=True,
    text=text.drafts,
    examples=("tmv email draft list", "tmv email draft list --all"),
)
def list_drafts(
    ctx: Context, *, all: Annotated[bool, "Also those that are sent or discarded"] = False, limit: Limit = 50
) -> list[dict[str, Any]]:
    """List the drafts, newest first. An agent sees its own."""
    found = limited(ctx, limit, lambda count: drafts.newest(ctx, count, with_settled=all), "drafts")
    return [draft.as_data() for draft in found]


@action("email draft show", remote=True, text=text.draft, examples=("tmv email draft show d3",))
def show(ctx: Context, id: DraftId) -> dict[str, Any]:
    """Show a draft whole, with every address that it would go to."""
    draft = drafts.find(ctx, id)
    receipts.note_seen(ctx, draft)
    return draft.as_data()


@action(
    "email draft send",
    remote=True,
    writes="outside",
    text=text.outcome,
    failed=has_failed,
    examples=("tmv email draft send d3", "tmv email draft send d3 --seen 3f9a1c07be423f9a1c07be42"),
)
def send(
    ctx: Context,
    id: DraftId,
    *,
    seen: Annotated[
        str | None, "The version that you read. Default: the one that this command line last showed you"
    ] = None,
    account: AccountName = None,
) -> dict[str, Any]:
    """Send a draft.

    From the owner it goes out only as they last saw it; if it has changed since, the exit code is 3. An
    agent's goes to Needs you, unless all of its addresses are allowed.
    """
    draft = drafts.find_open(ctx, id)
    if seen is not None and seen.strip() != draft.letter.version:
        raise outbox.has_changed(draft)
    if seen is None and ctx.by_owner:
        _check_was_seen(ctx, draft)
    sent = outbox.send_draft(ctx, draft, account)
    if sent.state == "sent":
        _tell_author(ctx, draft, f"The owner has sent your mail {draft.id}.")
    return sent.as_data()


@action(
    "email draft discard",
    remote=True,
    writes="store",
    text=text.outcome,
    examples=("tmv email draft discard d3",),
)
def discard(ctx: Context, id: DraftId, *, reason: Annotated[str, "For its author"] = "") -> dict[str, Any]:
    """Drop a draft. If it waited for you, its author is told."""
    with ctx.store.transaction():
        draft = drafts.find_open(ctx, id)
        _tell_author(ctx, draft, f"The owner will not send your mail {draft.id}. {reason}".strip())
        return drafts.change(ctx, draft, "discarded").as_data()


def _revised(letter: Letter, file: str | None, **given: str | list[str] | None) -> Letter:
    """What is given comes before what the file says, and that before what the letter had."""
    fields = letter._asdict() | (draft_files.fields_in(file) if file is not None else {})
    fields |= {name: value for name, value in given.items() if value is not None}
    texts = {name: value if isinstance(value, str) else ", ".join(value) for name, value in fields.items()}
    revised = drafts.letter_of(**texts)
    if not revised.subject:
        raise WrongUsage("A draft needs a subject.")
    return revised


def _check_was_seen(ctx: Context, draft: Draft) -> None:
    if receipts.was_seen(ctx, draft):
        return
    if ctx.dialogue.is_remote:
        raise WrongUsage(f"Give `seen`: the `version` of {draft.id} that you read in `email draft show`.")
    if not ctx.dialogue.can_ask:
        raise outbox.has_changed(draft)
    # In the question itself, which -q cannot hide.
    if not ctx.dialogue.confirm(f"{text.draft(draft.as_data())}\n\nSend it?", default=False):
        raise Problem("declined", f"{draft.id} was not sent.")


def _tell_author(ctx: Context, draft: Draft, news: str) -> None:
    if ctx.by_owner and draft.state == "waiting" and draft.author in ctx.settings.agents:
        mailbox.post(ctx, TOMVILLE, draft.author, news, "email")
        ctx.start_keeper()
