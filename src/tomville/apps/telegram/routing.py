"""Who hears from the phone, and who may write to it."""

from tomville.actions.context import Context
from tomville.apps.agents import roster


def recipient_of_plain_text(ctx: Context) -> str:
    """Empty if the owner must be asked to whom."""
    return ctx.lead


def may_post(ctx: Context, name: str) -> bool:
    allowed = ctx.settings["telegram.from"]
    return name == ctx.owner or name in allowed or roster.role_of(ctx, name) in allowed
