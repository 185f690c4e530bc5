"""Turns an address into a recipient, and says who may write to whom."""

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.agents import shapes
from tomville.base.errors import Problem
from tomville.base.names import UNKNOWN, check_name

OWNER = "human:default"
CHANNEL = "channel:"


def resolve(ctx: Context, address: str) -> str:
    """The recipient as it is stored: an agent's name, `channel:NAME` or `human:default`."""
    typed = address.strip().lower()
    if typed in (OWNER, ctx.owner, f"human:{ctx.owner}"):
        return OWNER
    if typed.startswith(CHANNEL):
        check_name(typed.removeprefix(CHANNEL), "a channel")
        return typed
    name = typed.removeprefix("agent:")
    if name in ctx.settings.agents or name in (members := callers.members(ctx)):
        return name
    if agent := ctx.store.value("SELECT name FROM agents WHERE session = ? AND presence = 'running'", typed):
        return str(agent)
    raise Problem(
        "unknown_recipient",
        f"Nobody here is called `{address}`. Write to one of: {', '.join([*members, ctx.owner])}, "
        "or to channel:NAME.",
    )


def own_address(ctx: Context) -> str:
    return OWNER if ctx.by_owner else ctx.caller


def shown(ctx: Context, stored: str) -> str:
    return ctx.owner if stored == OWNER else stored


def check_may_write(ctx: Context, recipient: str) -> None:
    is_worker = not ctx.by_owner and ctx.caller not in (ctx.lead, UNKNOWN)
    to_worker = recipient not in (OWNER, ctx.lead) and not recipient.startswith(CHANNEL)
    if is_worker and to_worker and shapes.lead_of(ctx) and not ctx.settings["team.open_messaging"]:
        raise Problem(
            "not_allowed",
            f"A worker writes only to the lead ({ctx.lead}), the owner ({ctx.owner}) and channels. "
            "The owner can lift that with `tmv config set team.open_messaging true`.",
        )
