"""Mail addresses, and which of them each agent may write to."""

import re
from typing import Any

from tomville.actions import callers, gating
from tomville.actions.context import Context
from tomville.apps.agents import shapes
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import one_line

MOST = 50

# ASCII only, and with none of the signs that send mail on elsewhere, so an address is what it looks like.
_ADDRESS = r"[\w'+=#&/~-]+(?:\.[\w'+=#&/~-]+)*@[a-z0-9-]+(?:\.[a-z0-9-]+)*"
_ENTRY = re.compile(
    rf'(?:(?:"[^"\n]*" *|[^"<>@,;\n]*)<({_ADDRESS})>|({_ADDRESS}))(?:[,; \t]+|\Z)', re.ASCII | re.IGNORECASE
)
_LONGEST_LIST = 10_000


def addresses_in(text: str) -> list[str]:
    """From a list such as `ann@example.com, Bo <bo@example.com>`. The names are dropped."""
    rest, found = text.replace("\xa0", " ").strip(" \t\n,;"), []
    while rest and len(rest) <= _LONGEST_LIST and (entry := _ENTRY.match(rest)):
        found.append(entry[1] or entry[2])
        rest = rest[entry.end() :]
    if len(found) > MOST or len(rest) > _LONGEST_LIST:
        raise WrongUsage(f"A mail can go to at most {MOST} addresses.")
    if rest:
        raise WrongUsage(
            f"`{one_line(text, 80)}` is no address, or list of them on one line. "
            "Write it like ann@example.com, in ASCII."
        )
    return list(dict.fromkeys(found))


def confirmed(ctx: Context, key: str) -> Any:
    """Only what the owner has confirmed in ville.toml counts, since an agent may pass `--config FILE`."""
    return ctx.settings[key] if ctx.settings.source(key) == "ville.toml" else None


def check_owner_is_no_guest(ctx: Context) -> None:
    """With `--config FILE`, a guest could make its own name the owner's."""
    if ctx.by_owner and ctx.owner in callers.members(ctx):
        raise Problem("not_allowed", f"`{ctx.owner}` is an agent's name here, so it cannot be the owner's.")


def has_email(ctx: Context, agent: str) -> bool:
    return agent in ctx.settings.agents and "email" in gating.apps_of(ctx, agent)


def allowed_for(ctx: Context, agent: str) -> list[str]:
    if not has_email(ctx, agent):
        return []
    own, others = (confirmed(ctx, f"agents.{agent}.{key}") for key in ("email", "email_allowed"))
    listed = [own or "", *([] if shapes.role_of(ctx, agent) == "secretary" else others or [])]
    return [address for each in listed for address in addresses_in(each)]


def forbidden(ctx: Context, agent: str, addresses: list[str]) -> list[str]:
    allowed = {address.lower() for address in allowed_for(ctx, agent)}
    return [address for address in addresses if address.lower() not in allowed]
