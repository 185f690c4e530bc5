"""Reads a mailbox. All that comes from it is a stranger's text."""

import base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC
from email.errors import MessageError
from typing import Any

from imap_tools.errors import MailboxLoginError
from imap_tools.mailbox import BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted
from imap_tools.message import MailAttachment, MailMessage
from imap_tools.utils import EmailAddress

from tomville.apps.email import bodies, connections, passwords
from tomville.apps.email.accounts import Account, Server
from tomville.apps.email.queries import Query
from tomville.base import clock, limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.paths import Ville
from tomville.base.text import clean, one_line

_MAIL_BYTES = 32 * 2**20
_AT_ONCE = 200
_UNREADABLE = "(unreadable)"
_SEEN = "\\Seen"


def answer(ville: Ville, account: Account, query: Query, folder: str) -> Any:
    if not folder.isprintable():
        raise WrongUsage("A folder's name must be one line of text.")
    try:
        return _answer(ville, account, query, folder)
    except RecursionError:
        raise Problem(
            "unreadable_mail", f"Mail {query.uid} has too many parts within parts to be read."
        ) from None


def _answer(ville: Ville, account: Account, query: Query, folder: str) -> Any:
    with session(ville, account) as box:
        box.folder.set(folder, readonly=not query.marks_read)
        if not query.uid:
            return _listed(box, query)
        mail = _fetched(box, query)
    if query.attachment:
        return _attachment(mail, query.attachment)
    text = clean(_decoded(lambda: bodies.text_of(mail.obj), _UNREADABLE))
    return _envelope(mail) | {
        "text": text[: limits.TEXT_BYTES],
        "cut": len(text) > limits.TEXT_BYTES,
        "attachments": [_about(number, each) for number, each in enumerate(mail.attachments, 1)],
    }


@contextmanager
def session(ville: Ville, account: Account) -> Iterator[BaseMailBox]:
    if not (server := account.imap):
        raise Problem("no_inbox", f"The account {account.key} has no `imap` server, so it only sends.")
    password = passwords.password_of(ville, account)
    with connections.explaining(server):
        box = _connected(account, server)
        try:
            _log_in(box, account, server, password)
            yield box
        finally:
            with suppress(OSError):
                box.client.shutdown()


def _connected(account: Account, server: Server) -> BaseMailBox:
    host, port, security = server
    if security == "none":
        return MailBoxUnencrypted(host, port, connections.TIMEOUT_SECONDS)
    kind = MailBox if security == "tls" else MailBoxStartTls
    try:
        return kind(host, port, connections.TIMEOUT_SECONDS, ssl_context=connections.tls_for(account))
    except ValueError as error:
        if isinstance(error, OSError):
            raise
        raise Problem("email_tls", f"{server} begins with TLS. Take `imap_security` out.") from None


def _log_in(box: BaseMailBox, account: Account, server: Server, password: str) -> None:
    log_in = box.login if (account.login + password).isascii() else box.login_utf8
    try:
        log_in(account.login, password, None)
    except box.client.abort:
        raise
    except (MailboxLoginError, box.client.error):
        raise connections.login_refused(account, server) from None


def _listed(box: BaseMailBox, query: Query) -> list[dict[str, Any]]:
    newest = sorted(box.uids("UNSEEN" if query.unread else "ALL"), key=int)[-query.most :]
    mails = box.fetch(uid_list=newest, mark_seen=False, headers_only=True, bulk=_AT_ONCE) if newest else ()
    return sorted(map(_envelope, mails), key=lambda envelope: -int(envelope["id"]))


def _fetched(box: BaseMailBox, query: Query) -> MailMessage:
    wanted = f"UID {query.uid}"
    heads = list(box.fetch(wanted, mark_seen=False, headers_only=True))
    if heads and heads[0].size_rfc822 > _MAIL_BYTES:
        raise Problem("too_large", f"Mail {query.uid} is over the limit of {_MAIL_BYTES // 2**20} MiB.")
    for mail in box.fetch(wanted, mark_seen=query.marks_read):
        return mail
    raise Problem("unknown_mail", f"There is no mail {query.uid}. `tmv email inbox` lists them.")


def _envelope(mail: MailMessage) -> dict[str, Any]:
    date = mail.date if mail.date.tzinfo else mail.date.replace(tzinfo=UTC)
    return {
        "id": mail.uid,
        # A date that cannot be read comes as the year 1900.
        "time": clock.stamp(date.timestamp()) if 1970 < date.year < 9999 else None,
        "from": _header(mail, "From", lambda: _people((mail.from_values,))),
        "to": _header(mail, "To", lambda: _people(mail.to_values)),
        "cc": _header(mail, "Cc", lambda: _people(mail.cc_values)),
        "subject": _header(mail, "Subject", lambda: mail.subject),
        "unread": _SEEN not in mail.flags,
        "outside": True,
    }


def _header(mail: MailMessage, name: str, decode: Callable[[], str]) -> str:
    return one_line(_decoded(decode, str(mail.obj[name])), limits.TITLE_CHARACTERS)


def _decoded(decode: Callable[[], str], instead: str) -> str:
    """One broken part must not make a whole mail, or the whole inbox, unreadable."""
    try:
        return decode()
    except (MessageError, ValueError, LookupError, RecursionError):
        return instead


def _people(people: tuple[EmailAddress | None, ...]) -> str:
    return ", ".join(each.full for each in people if each)


def _about(number: int, attachment: MailAttachment) -> dict[str, Any]:
    return {
        "number": number,
        "name": one_line(_decoded(lambda: attachment.filename, _UNREADABLE), 200),
        "type": one_line(attachment.content_type, 100),
        "bytes": attachment.size,
    }


def _attachment(mail: MailMessage, number: int) -> dict[str, Any]:
    if number > len(mail.attachments):
        raise Problem("unknown_attachment", f"Mail {mail.uid} has no attachment {number}.")
    attachment = mail.attachments[number - 1]
    return _about(number, attachment) | {"content": base64.b64encode(attachment.payload).decode()}
