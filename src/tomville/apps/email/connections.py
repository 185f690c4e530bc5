"""What talking to either kind of mail server needs: TLS, and failures in words."""

import imaplib
import os
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from imap_tools.errors import ImapToolsError

from tomville.apps.email.accounts import Account, Server
from tomville.base.errors import Problem, describe
from tomville.base.text import one_line

TIMEOUT_SECONDS = 30

_DROPPED = (
    *(smtplib.SMTPServerDisconnected, imaplib.IMAP4.abort, ssl.SSLEOFError),
    *(ConnectionResetError, BrokenPipeError),
)


def tls_for(account: Account) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=os.path.expanduser(account.ca_file) or None)
    except OSError:
        raise Problem(
            "accounts_broken", f"The ca_file of the account {account.key} is no readable PEM certificate."
        ) from None


def login_refused(account: Account, server: Server) -> Problem:
    """The server's own words are left out: some repeat what they were sent."""
    return Problem(
        "email_login",
        f"{server} refused the password of {account.login}. Check it, or make an app password if the "
        f"provider asks for one, then run: tmv email setup {account.key}",
    )


@contextmanager
def explaining(server: Server) -> Iterator[None]:
    try:
        yield
    except (OSError, imaplib.IMAP4.error, ImapToolsError) as error:
        raise _explained(server, error) from None


def _explained(server: Server, error: Exception) -> Problem:
    mismatch = f"Check the port, and that it speaks `{server.security}`."
    if isinstance(error, ssl.SSLCertVerificationError):
        return Problem(
            "email_certificate",
            f"The certificate of {server} cannot be trusted: {error.verify_message.rstrip('.')}. No "
            "password was sent. For a private authority, give the account a `ca_file`.",
        )
    # smtplib calls a timeout a closed connection.
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return Problem("email_timeout", f"{server} did not answer in {TIMEOUT_SECONDS} seconds. {mismatch}")
    if isinstance(error, smtplib.SMTPNotSupportedError) or "TLS not supported" in str(error):
        return Problem("email_tls", f"{server} does not offer STARTTLS, so no password was sent. {mismatch}")
    if isinstance(error, _DROPPED):
        return Problem("email_dropped", f"{server} dropped the connection.")
    if isinstance(error, ssl.SSLError):
        return Problem("email_tls", f"TLS with {server} failed ({error.reason}). {mismatch}")
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        words = one_line(said.decode(errors="replace") if isinstance(said, bytes) else said, 200)
        return Problem("email_refused", f"{server} refused: {error.smtp_code} {words}")
    if isinstance(error, OSError) and not isinstance(error, smtplib.SMTPException):
        return Problem("email_offline", f"{server} cannot be reached: {describe(error)}.")
    return Problem("email_refused", f"{server} refused: {one_line(str(error), 300)}")
