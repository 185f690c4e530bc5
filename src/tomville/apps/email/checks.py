"""What the doctor says of email. It asks no server: `tmv email doctor` does."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.email import accounts, passwords, recipients
from tomville.base.errors import Problem, WrongUsage

_SECTION = "Email"


def check(ctx: Context) -> Iterator[Finding]:
    if ctx.settings["apps.email"]:
        try:
            yield from _findings(ctx)
        except Problem as problem:
            yield Finding(_SECTION, "problem", problem.message)


def _findings(ctx: Context) -> Iterator[Finding]:
    writers = [name for name in ctx.settings.agents if _has_addresses(ctx, name)]
    if accounts.load():
        account = accounts.in_use(ctx)
        yield Finding(_SECTION, "ok", f"{account.key}: {account.address} (`tmv email doctor` tries it)")
    elif writers:
        yield Finding(
            _SECTION, "warning", f"{writers[0]} has no account to send from", "tmv email setup NAME"
        )
    else:
        yield Finding(_SECTION, "ok", "not set up (optional)")
    for file in (accounts.accounts_file(), passwords.env_file(ctx.ville)):
        if file.exists() and file.stat().st_mode & 0o077:
            yield Finding(_SECTION, "warning", f"other users can read {file.name}", f"chmod 600 {file}")
    if passwords.env_file(ctx.ville).exists():
        passwords.check_env_file(ctx.ville)


def _has_addresses(ctx: Context, name: str) -> bool:
    """The doctor names a broken SOUL.md elsewhere."""
    try:
        return bool(recipients.allowed_for(ctx, name))
    except WrongUsage as problem:
        raise Problem("settings_broken", f"[agents.{name}] in ville.toml: {problem.message}") from None
    except Problem:
        return False
