"""The commands for accounts."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.email import accounts, passwords, recipients, text
from tomville.apps.email.accounts import Account, accounts_file
from tomville.apps.email.addresses import addresses_in
from tomville.apps.email.draft_actions import AccountName
from tomville.apps.team.interview import ask_until_right
from tomville.base.errors import Problem, WrongUsage
from tomville.base.files import write_atomically
from tomville.base.names import check_name
from tomville.config import writing
from tomville.config.reading import read_text

Security = Annotated[Literal["tls", "starttls", "none"] | None, "Default: tls on 993 and 465, else starttls"]

_EXAMPLE = """\
# Your mail accounts, for every ville. Keep this file to yourself. `tmv email doctor` tries an account.
#
# [accounts.work]
# address = "you@example.com"
# name = "Your Name"
# imap = "imap.example.com:993"
# smtp = "smtp.example.com:587"
#
# One of these two, or else a line EMAIL_PASSWORD_WORK='...' in a project's .tomville/.env:
# password_command = "pass show mail/work"
# password = "..."
"""
_LONGEST_PASSWORD = 4096


def _is_unwell(report: dict[str, Any]) -> bool:
    return not all(each["ok"] for each in report["checks"])


@action("email accounts", text=text.accounts, examples=("tmv email accounts",))
def list_accounts(ctx: Context) -> list[dict[str, Any]]:
    """List the mail accounts. A star marks the one that this ville uses."""
    known = accounts.load()
    return [
        {
            "name": key,
            "address": account.address,
            "active": key == accounts.active_key(ctx, known),
            "imap": account.imap and str(account.imap),
            "smtp": str(account.smtp),
            "password_from": passwords.source_of(account),
        }
        for key, account in known.items()
    ]


@action(
    "email setup",
    who="owner",
    writes="outside",
    text=text.diagnosis,
    failed=_is_unwell,
    examples=(
        "tmv email setup work",
        "tmv email setup work --address me@example.com --imap mail.example.com --smtp mail.example.com "
        '--password-command "pass show mail"',
    ),
)
def setup(
    ctx: Context,
    account: Annotated[str, "A name for it, such as work"],
    *,
    address: Annotated[str | None, "The address that mail comes from"] = None,
    name: Annotated[str | None, "The name beside that address"] = None,
    login: Annotated[str | None, "If it is not the address"] = None,
    imap: Annotated[str | None, "HOST or HOST:PORT, for reading"] = None,
    smtp: Annotated[str | None, "HOST or HOST:PORT, for sending"] = None,
    imap_security: Security = None,
    smtp_security: Security = None,
    ca_file: Annotated[str | None, "A private certificate authority, in PEM"] = None,
    password_command: Annotated[str | None, "A command that prints the password"] = None,
    password_stdin: Annotated[bool, "Read the password from stdin"] = False,
) -> dict[str, Any]:
    """Add or change an account, use it in this ville, and try it.

    At a terminal it asks for what the options leave open. A password is never an argument, which any user
    could see in the list of processes.
    """
    check_name(account, "an account")
    options = {
        "address": address,
        "name": name,
        "login": login,
        "ca_file": ca_file and os.path.abspath(os.path.expanduser(ca_file)),
        "imap": imap,
        "imap_security": imap_security,
        "smtp": smtp,
        "smtp_security": smtp_security,
    }
    given = {key: value for key, value in options.items() if value is not None}
    table = accounts.read_tables().get(account, {}) | given
    asks = ctx.dialogue.can_ask and not ctx.dry_run
    if asks:
        _ask_servers(ctx, table, given)
    # So that a mistake is named before the password has been typed.
    accounts.account_of(account, table)
    if password_command:
        table |= {"password": "", "password_command": password_command}
    elif password := _typed_password(asks=asks, from_stdin=password_stdin):
        table |= {"password": password, "password_command": ""}
    made = accounts.account_of(account, table)
    if ctx.dry_run:
        return {"account": account, "file": str(accounts_file()), "checks": []}
    _save(account, table)
    if ctx.ville.exists():
        _use_here(ctx, made, asks=asks)
    return _diagnosis(ctx, made)


@action("email doctor", who="owner", text=text.diagnosis, failed=_is_unwell, examples=("tmv email doctor",))
def doctor(ctx: Context, *, account: AccountName = None) -> dict[str, Any]:
    """Log in to an account's servers, and say what fails. It sends nothing."""
    return _diagnosis(ctx, accounts.in_use(ctx, account))


@action(
    "email config init",
    who="owner",
    writes="outside",
    text=lambda made: f"{'Wrote' if made['created'] else 'There is already'} {made['file']}",
    examples=("tmv email config init",),
)
def init_config(ctx: Context) -> dict[str, Any]:
    """Write an example of the accounts file, to fill in by hand."""
    is_new = not accounts_file().exists()
    if is_new and not ctx.dry_run:
        write_atomically(accounts_file(), _EXAMPLE.encode(), 0o600)
    return {"file": str(accounts_file()), "created": is_new}


def _ask_servers(ctx: Context, table: dict[str, Any], given: dict[str, Any]) -> None:
    if "address" not in given:
        table["address"] = ask_until_right(ctx, "The address:", table.get("address", ""), _check_address)
    domain = _check_address(table["address"]).partition("@")[2]
    for protocol, purpose in (("imap", "reading"), ("smtp", "sending")):
        if protocol not in given:
            question, usual = f"The {protocol.upper()} server, for {purpose}:", f"{protocol}.{domain}"
            check = partial(accounts.server_of, protocol)
            table[protocol] = ask_until_right(ctx, question, table.get(protocol, usual), check)


def _check_address(answer: str) -> str:
    if len(found := addresses_in(answer)) != 1:
        raise WrongUsage("Give one address, such as you@example.com.")
    return found[0]


def _typed_password(*, asks: bool, from_stdin: bool) -> str:
    import getpass

    if not asks:
        line = sys.stdin.buffer.readline(_LONGEST_PASSWORD) if from_stdin else b""
        return line.decode(errors="replace").rstrip("\r\n")
    try:
        return getpass.getpass("The password (hidden; empty to leave it as it is): ")
    except EOFError:
        raise KeyboardInterrupt from None


def _save(key: str, table: dict[str, Any]) -> None:
    import tomlkit

    file = accounts_file()
    document = tomlkit.parse(read_text(file))
    saved = document.setdefault("accounts", tomlkit.table(is_super_table=True)).setdefault(key, {})
    for name, value in table.items():
        if value:
            saved[name] = value
        else:
            saved.pop(name, None)
    if file.exists():
        file.chmod(0o600)
    write_atomically(file, tomlkit.dumps(document).encode(), 0o600)


def _use_here(ctx: Context, account: Account, *, asks: bool) -> None:
    values = {"email.account": account.key}
    if asks and account.imap:
        was_shared = recipients.confirmed(ctx, "email.shared_inbox") == account.key
        shares = ctx.dialogue.confirm("May this ville's agents read its inbox?", default=was_shared)
        if shares != was_shared:
            values["email.shared_inbox"] = account.key if shares else ""
    writing.save(ctx.ville, ctx.ville.settings_file, values)


def _diagnosis(ctx: Context, account: Account) -> dict[str, Any]:
    from tomville.apps.email import imap, smtp

    def tried(part: str, server: accounts.Server, session: Callable[..., Any]) -> dict[str, Any]:
        try:
            with session(ctx.ville, account):
                return {"part": part, "ok": True, "text": f"{server} works (security: {server.security})"}
        except Problem as problem:
            return {"part": part, "ok": False, "code": problem.code, "text": problem.message}

    parts = (("reading", account.imap, imap.session), ("sending", account.smtp, smtp.session))
    checks = [tried(part, server, session) for part, server, session in parts if server]
    return {"account": account.key, "file": str(accounts_file()), "checks": checks}
