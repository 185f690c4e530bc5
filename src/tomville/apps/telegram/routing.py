"""Who hears from the phone, and who may write to it."""

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.agents import shapes


def recipient_of_plain_text(ctx: Context) -> str:
    """Empty if the owner must be asked to whom."""
    return shapes.first_contact(ctx)


def may_post(ctx: Context, name: str) -> bool:
    allowed = ctx.settings["telegram.from"]
    if "@" in name:
        from tomville.apps.agents import elsewhere

        agent = elsewhere.agent(ctx, name)
        return name in allowed or bool(agent and agent["role"] in allowed)
    if name not in callers.members(ctx):
        return name == ctx.owner
    # With no lead, any member may have to answer the owner.
    stands_in = "lead" in allowed and not shapes.lead_of(ctx) and name in ctx.settings.agents
    return name in allowed or shapes.role_of(ctx, name) in allowed or stands_in
