"""The owner's accounts. They are in the owner's own folder, so no project chooses where a password goes."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.email import recipients
from tomville.apps.email.addresses import addresses_in
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import NAME_RULE, is_name
from tomville.base.paths import config_dir
from tomville.base.text import one_line, suggestion
from tomville.base.urls import is_loopback
from tomville.config.reading import read_text

SECURITIES = ("tls", "starttls", "none")

_KEYS = (
    *("address", "name", "login", "imap", "imap_security", "smtp", "smtp_security"),
    *("password", "password_command", "ca_file"),
)
_SERVER = re.compile(r"(?:\[([0-9a-f:]+)\]|([a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*))(?::([0-9]{1,5}))?")
_TLS_PORTS = {"imap": 993, "smtp": 465}
_STARTTLS_PORTS = {"imap": 143, "smtp": 587}


class Server(NamedTuple):
    host: str
    port: int
    security: str

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Account(NamedTuple):
    key: str
    address: str
    name: str
    login: str
    # None for an account that only sends.
    imap: Server | None
    smtp: Server
    password: str
    password_command: str
    ca_file: str

    def __repr__(self) -> str:
        return f"Account({self.key})"


def accounts_file() -> Path:
    return config_dir() / "email.toml"


def load() -> dict[str, Account]:
    tables = read_tables()
    try:
        return {key: account_of(key, table) for key, table in tables.items()}
    except WrongUsage as problem:
        raise _broken(problem.message) from None


def read_tables() -> dict[str, dict[str, Any]]:
    from tomville.base.toml_text import table_in

    text = read_text(accounts_file())
    try:
        document = table_in(text)
    except ValueError as error:
        # The line itself is not quoted, because it may hold a password.
        where = found[0] if (found := re.search(r"line \d+", str(error))) else "the last line"
        unseen = " The file has a no-break space, as copied from a web page." * ("\xa0" in text)
        raise _broken(f'{where} is not valid TOML. Write each like key = "value", once.{unseen}') from None
    tables = document.pop("accounts", {})
    if document or not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
        raise _broken(
            "each account needs a table of its own, like [accounts.work], and nothing else belongs."
        )
    return tables


def account_of(key: str, table: dict[str, Any]) -> Account:
    if not is_name(key):
        raise WrongUsage(f"`{one_line(key, 40)}` cannot be an account's name: use {NAME_RULE}.")
    for name, value in table.items():
        if name not in _KEYS:
            hint = suggestion(name.lower(), list(_KEYS)) or f" Its keys are: {', '.join(_KEYS)}."
            raise WrongUsage(f"The account {key} has a key that Tomville does not know.{hint}")
        if not isinstance(value, str) or re.search("[\0\r\n]", value):
            raise WrongUsage(f"`{name}` of the account {key} must be one line of text, in quotes.")
    given = {name: table.get(name, "").strip() for name in _KEYS}
    if len(addresses := addresses_in(given["address"])) != 1 or not given["smtp"]:
        raise WrongUsage(f"The account {key} needs one `address`, and an `smtp` server.")
    imap, smtp = (
        given[each] and server_of(each, given[each], given[f"{each}_security"]) for each in _TLS_PORTS
    )
    return Account(
        key,
        addresses[0],
        one_line(given["name"]),
        given["login"] or addresses[0],
        imap or None,
        smtp,
        table.get("password", ""),
        given["password_command"],
        given["ca_file"],
    )


def server_of(protocol: str, text: str, security: str = "") -> Server:
    found, security = _SERVER.fullmatch(text.lower()), security.lower()
    if not found or not 0 < int(found[3] or 1) < 2**16:
        raise WrongUsage(
            f"`{protocol}` must be a host, or HOST:PORT like {protocol}.example.com:{_TLS_PORTS[protocol]}."
        )
    if security not in ("", *SECURITIES):
        raise WrongUsage(f"`{protocol}_security` must be one of {', '.join(SECURITIES)}.")
    host = found[1] or found[2]
    if security == "none" and not is_loopback(host):
        raise WrongUsage(f"A password would reach {host} in plain text. Only this machine may have no TLS.")
    # Every provider has IMAP on 993 and SMTP on 587.
    starts_with_tls = security == "tls" if security else protocol == "imap"
    port = int(found[3] or (_TLS_PORTS if starts_with_tls else _STARTTLS_PORTS)[protocol])
    return Server(host, port, security or ("tls" if port == _TLS_PORTS[protocol] else "starttls"))


def in_use(ctx: Context, named: str | None = None, *, for_agent: bool = False) -> Account:
    if ctx.is_scratch and ctx.dialogue.is_remote:
        raise Problem("no_account", "The demo's link does not reach your mail accounts.")
    accounts = load()
    key = named or active_key(ctx, accounts)
    if not accounts:
        raise Problem("no_account", "There is no mail account yet. The owner can run: tmv email setup NAME")
    if not named and "email.account" in ctx.settings.unconfirmed:
        raise Problem("unconfirmed", "ville.toml names a mail account that waits for: tmv config confirm")
    # Deleting a line of ville.toml needs no confirmation, so it must not turn agents to another account.
    if for_agent and len(accounts) > 1 and not recipients.confirmed(ctx, "email.account"):
        raise Problem(
            "no_account",
            f"This ville names none of the {len(accounts)} mail accounts for its agents. The owner can run: "
            "tmv config set email.account NAME",
        )
    if key not in accounts:
        raise Problem(
            "no_account",
            f"{accounts_file()} has no account `{one_line(key, 40)}`. It has: {', '.join(accounts)}.",
        )
    return accounts[key]


def active_key(ctx: Context, accounts: dict[str, Account]) -> str:
    chosen = recipients.confirmed(ctx, "email.account")
    return chosen or next(iter(accounts), "")


def _broken(cause: str) -> Problem:
    return Problem("accounts_broken", f"{accounts_file()}: {cause}")
