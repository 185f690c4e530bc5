"""Turns a draft into a mail, and hands it to the account's server."""

import base64
import smtplib
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email import policy, utils
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage

from markdown_it import MarkdownIt

from tomville.apps.email import connections, passwords
from tomville.apps.email.accounts import Account
from tomville.apps.email.drafts import Letter
from tomville.base.errors import Problem
from tomville.base.paths import Ville

# No links, pictures or HTML, so the mail can hold nothing that its text did not show.
_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "backticks"])
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")
_LOGGED_IN = 235
_LONGEST_LINE = 900


def send(ville: Ville, account: Account, letter: Letter) -> None:
    """To all of its recipients, or to none."""
    content = _composed(account, letter).as_bytes()
    with session(ville, account) as server:
        _expect(server.mail(account.address))
        for address in letter.recipients:
            _expect(server.rcpt(address), f" (for {address})")
        try:
            _expect(server.data(content))
        except smtplib.SMTPServerDisconnected:
            raise Problem(
                "email_dropped",
                f"{account.smtp} dropped the connection before it confirmed the mail, which may have gone.",
            ) from None


@contextmanager
def session(ville: Ville, account: Account) -> Iterator[smtplib.SMTP]:
    with connections.explaining(account.smtp), closing(_connected(account)) as server:
        if account.smtp.security == "starttls":
            server.starttls(context=connections.tls_for(account))
        server.ehlo_or_helo_if_needed()
        # A relay on this machine may want no login.
        if server.has_extn("auth"):
            _log_in(server, account, passwords.password_of(ville, account))
        yield server
        with suppress(OSError):
            server.quit()


def _connected(account: Account) -> smtplib.SMTP:
    host, port, security = account.smtp
    # Left to itself, smtplib asks DNS for this machine's name, which can take many seconds.
    own_name, timeout = socket.gethostname(), connections.TIMEOUT_SECONDS
    if security == "tls":
        return smtplib.SMTP_SSL(host, port, own_name, timeout=timeout, context=connections.tls_for(account))
    return smtplib.SMTP(host, port, own_name, timeout)


def _log_in(server: smtplib.SMTP, account: Account, password: str) -> None:
    secret = f"\0{account.login}\0{password}"
    try:
        if secret.isascii():
            code, _ = server.login(account.login, password)
        else:
            # smtplib's own login takes only ASCII.
            code, _ = server.docmd("AUTH", f"PLAIN {base64.b64encode(secret.encode()).decode()}")
    except smtplib.SMTPAuthenticationError as error:
        code = error.smtp_code
    if code != _LOGGED_IN:
        raise connections.login_refused(account, account.smtp)


def _expect(reply: tuple[int, bytes], about: str = "") -> None:
    if reply[0] >= 300:
        raise smtplib.SMTPResponseException(reply[0], reply[1] + about.encode())


def _composed(account: Account, letter: Letter) -> EmailMessage:
    mail = EmailMessage(_POLICY)
    mail["From"] = Address(account.name, *account.address.split("@"))
    for name, addresses in (("To", letter.to), ("Cc", letter.cc)):
        if addresses:
            mail[name] = ", ".join(addresses)
    # The library would decode a subject that looks encoded, line breaks and all.
    is_plain = letter.subject.isascii() and "=?" not in letter.subject
    # Only an encoded word can be folded, and servers refuse a long line.
    charset = "ascii" if is_plain and len(letter.subject) < _LONGEST_LINE else "utf-8"
    mail.set_raw("Subject", Header(letter.subject, charset, 76, "Subject").encode())
    mail["Date"] = utils.formatdate(localtime=True)
    mail["Message-ID"] = utils.make_msgid(domain=account.address.partition("@")[2])
    mail.set_content(letter.body)
    styled = "\n\n".join(map(_MARKDOWN.renderInline, letter.body.split("\n\n")))
    mail.add_alternative(f'<div style="white-space: pre-wrap">{styled}</div>', subtype="html")
    return mail
