"""Read and send email."""

import base64
from pathlib import Path
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.actions.listing import Limit, limited
from tomville.apps.email import draft_actions, drafts, errands, outbox, setting_up, text
from tomville.apps.email.draft_actions import AccountName, Addresses
from tomville.apps.email.queries import Query, number_in

MailId = Annotated[str, "The mail's id, from `tmv email inbox`"]
Folder = Annotated[str | None, "Another folder than the inbox"]


@action(
    "email inbox",
    remote=True,
    private=True,
    text=text.inbox,
    examples=("tmv email inbox", "tmv email inbox --unread --limit 5"),
)
def inbox(
    ctx: Context,
    *,
    limit: Limit = 20,
    unread: Annotated[bool, "Only what has not been read"] = False,
    account: AccountName = None,
    folder: Folder = None,
) -> list[dict[str, Any]]:
    """List the inbox, newest first. It marks nothing as read."""
    return limited(
        ctx,
        limit,
        lambda count: errands.read(ctx, Query(most=count, unread=unread), account, folder),
        "mails",
    )


@action(
    "email read",
    remote=True,
    private=True,
    looks_with={"peek": True},
    writes="outside",
    informs=True,
    text=text.mail,
    examples=("tmv email read 42", "tmv email read 42 --peek"),
)
def read(
    ctx: Context,
    id: MailId,
    *,
    peek: Annotated[bool, "Leave it unread"] = False,
    account: AccountName = None,
    folder: Folder = None,
) -> dict[str, Any]:
    """Show a mail, and mark it as read."""
    return dict(
        errands.read(ctx, Query(number_in(id), marks_read=not (peek or ctx.dry_run)), account, folder)
    )


@action(
    "email attachment",
    writes="outside",
    text=lambda saved: f"Saved {saved['bytes']:,} bytes in {saved['file']}",
    examples=("tmv email attachment 42 1 invoice.pdf",),
)
def attachment(
    ctx: Context,
    id: MailId,
    number: Annotated[str, "Its number, from `tmv email read`"],
    file: Annotated[str, "A file that is not there yet"],
    *,
    account: AccountName = None,
    folder: Folder = None,
) -> dict[str, Any]:
    """Save an attachment of a mail."""
    found = dict(errands.read(ctx, Query(number_in(id), number_in(number)), account, folder))
    content, path = base64.b64decode(found.pop("content")), Path(file).expanduser().absolute()
    if not ctx.dry_run:
        with path.open("xb") as saved:
            saved.write(content)
    return found | {"file": str(path)}


@action(
    "email send",
    remote=True,
    writes="outside",
    text=text.outcome,
    failed=draft_actions.has_failed,
    examples=('tmv email send ann@example.com "The build" "It is **green** again."',),
)
def send(
    ctx: Context,
    to: Annotated[str, "An address, or several with commas"],
    subject: Annotated[str, "Its subject"],
    body: Annotated[str, "Its text; bold, italic and code are as in Markdown", WORDS],
    *,
    cc: Addresses = None,
    account: AccountName = None,
) -> dict[str, Any]:
    """Send a mail.

    An agent's goes out if all of its addresses are allowed for that agent. Otherwise, or if sending fails, it
    is kept as a draft in Needs you.
    """
    return outbox.send_new(ctx, drafts.letter_of(to, ", ".join(cc or []), subject, body), account).as_data()


# The registry looks for a command's actions in one module, and the help lists them in its order.
new_draft, list_drafts, show_draft = draft_actions.new, draft_actions.list_drafts, draft_actions.show
edit_draft, send_draft, discard_draft = draft_actions.edit, draft_actions.send, draft_actions.discard
list_accounts, setup = setting_up.list_accounts, setting_up.setup
doctor, init_config = setting_up.doctor, setting_up.init_config
