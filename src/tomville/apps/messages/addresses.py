"""Turns an address into a recipient, and says who may write to whom."""

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.agents import shapes
from tomville.base.errors import Problem
from tomville.base.names import UNKNOWN, check_name, is_name
from tomville.base.text import one_line

OWNER = "human:default"
CHANNEL = "channel:"


def resolve(ctx: Context, address: str) -> str:
    """The recipient as it is stored: an agent's name, `channel:NAME`, `human:default` or `NAME@MACHINE`."""
    typed = address.strip().lower()
    if "@" in typed:
        return _far_address(ctx, typed.removeprefix("agent:"))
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
        f"Nobody here is called `{address}`. Write to one of: "
        f"{', '.join([*members, *far_agents(ctx), ctx.owner])}, or to channel:NAME.",
    )


def far_agents(ctx: Context) -> list[str]:
    if not ctx.settings.machines:
        return []
    from tomville.apps.agents import elsewhere

    return [agent["name"] for link in elsewhere.links(ctx) for agent in elsewhere.team_of(link)]


def _far_address(ctx: Context, typed: str) -> str:
    """On a machine that this ville follows, or one that follows it and whose team is not known here."""
    from tomville.apps.agents import elsewhere

    name, _, place = typed.partition("@")
    visitors = elsewhere.visitors(ctx)
    if place in ctx.settings.machines:
        seen = elsewhere.link(ctx, place)["seen"]
        owner, team = seen["owner"], [agent["name"] for agent in seen["agents"]]
    elif place in visitors:
        owner, team = visitors[place]["owner"], []
    elif _has_written(ctx, typed) or ctx.store.row("SELECT 1 FROM messages WHERE recipient = ?", typed):
        # Its machine has been removed, and what was said can still be read.
        return typed
    else:
        places = ", ".join([*ctx.settings.machines, *visitors])
        known = f"The machines are: {places}." if places else "The owner names one with `tmv machine add`."
        raise Problem("unknown_recipient", f"There is no machine `{one_line(place, 60)}`. {known}")
    name = owner if name in (OWNER, f"human:{owner}") else name
    if not is_name(name) or (team and name not in (*team, owner) and not _has_written(ctx, typed)):
        known = f" Write to one of: {', '.join(f'{each}@{place}' for each in team)}." if team else ""
        raise Problem("unknown_recipient", f"Nobody on {place} is called `{one_line(name, 60)}`.{known}")
    return f"{name}@{place}"


def is_owner_elsewhere(ctx: Context, address: str) -> bool:
    """Whether it is the owner of a ville that follows this one, who logs in here as this one's owner."""
    from tomville.apps.agents import elsewhere

    name, _, place = address.partition("@")
    return place not in ctx.settings.machines and elsewhere.visitors(ctx).get(place, {}).get("owner") == name


def own_address(ctx: Context) -> str:
    return OWNER if ctx.by_owner else ctx.caller


def shown(ctx: Context, stored: str) -> str:
    return ctx.owner if stored == OWNER else stored


def check_may_write(ctx: Context, recipient: str) -> None:
    if "@" in recipient:
        _check_is_linked(ctx, recipient.partition("@")[2])
        if is_owner_elsewhere(ctx, recipient) or _has_written(ctx, recipient, ctx.caller):
            return
    is_worker = not ctx.by_owner and ctx.caller not in (ctx.lead, UNKNOWN)
    to_worker = recipient not in (OWNER, ctx.lead) and not recipient.startswith(CHANNEL)
    if is_worker and to_worker and _goes_through_lead(ctx):
        raise Problem(
            "not_allowed",
            f"A worker writes only to the lead ({ctx.lead}), the owner ({ctx.owner}) and channels. "
            "The owner can lift that with `tmv config set team.open_messaging true`.",
        )


def check_may_come_in(ctx: Context, sender: str, recipient: str) -> None:
    """Whoever writes from a machine that this ville follows is held to a worker's rule, or replies."""
    if (
        recipient not in (OWNER, ctx.lead)
        and _goes_through_lead(ctx)
        and not _has_written(ctx, recipient, sender)
    ):
        raise Problem(
            "not_allowed",
            f"{recipient} is a worker that has not written to you. Write to its lead ({ctx.lead}) "
            f"or its owner ({ctx.owner}).",
        )


def _check_is_linked(ctx: Context, place: str) -> None:
    from tomville.apps.agents import elsewhere

    if place not in ctx.settings.machines and place not in elsewhere.visitors(ctx):
        raise Problem("unknown_recipient", f"There is no machine {place} any more.")


def _goes_through_lead(ctx: Context) -> bool:
    return bool(shapes.lead_of(ctx)) and not ctx.settings["team.open_messaging"]


def _has_written(ctx: Context, sender: str, recipient: str | None = None) -> bool:
    """To this recipient, or else to anyone."""
    if recipient is None:
        return bool(ctx.store.row("SELECT 1 FROM messages WHERE sender = ? LIMIT 1", sender))
    query = "SELECT 1 FROM messages WHERE sender = ? AND recipient = ? LIMIT 1"
    return bool(ctx.store.row(query, sender, recipient))
