"""Whom each agent may write to."""

from typing import Any

from tomville.actions import callers, gating
from tomville.actions.context import Context
from tomville.apps.agents import shapes
from tomville.apps.email.addresses import addresses_in
from tomville.base.errors import Problem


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
