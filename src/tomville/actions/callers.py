"""Who is calling, and who may call what."""

import os
from typing import TYPE_CHECKING

from tomville.actions.declare import Who
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE, UNKNOWN, is_name
from tomville.base.paths import find_ville

if TYPE_CHECKING:
    from tomville.actions.context import Context

ALLOWED: dict[Who, str] = {
    "anyone": "anyone",
    "owner": "the owner",
    "lead": "the owner or the lead",
    "lead_or_newcomer": "the owner, the lead, or an agent that is not on the team yet",
}


def identify(ctx: "Context", as_name: str | None) -> str:
    """The agent whose process this is, else the one named by `--as`, else the owner."""
    if agent := named_by_environment(ctx) or _seated_here(ctx):
        if as_name not in (None, agent):
            ctx.dialogue.tell(f"--as {as_name} is ignored: this process is {agent}'s.")
        # With --config, a guest can choose what the owner is called.
        return UNKNOWN if agent == ctx.owner else agent
    in_agent = environment.is_in_agent()
    if as_name and as_name != ctx.owner:
        check_member(ctx, as_name)
        return as_name
    if as_name and in_agent:
        ctx.dialogue.tell(f"--as {as_name} is ignored: an agent's process is never the owner.")
    return UNKNOWN if in_agent else ctx.owner


def named_by_environment(ctx: "Context") -> str:
    """The name that this process was launched under, if that was for this ville."""
    name = os.environ.get(environment.AGENT, "")
    if not is_name(name) or name in (ctx.owner, TOMVILLE):
        return ""
    return name if environment.PROJECT not in os.environ or find_ville().root == ctx.ville.root else ""


def members(ctx: "Context") -> list[str]:
    """The agents of ville.toml, then the guests: those that have run here without being in it."""
    try:
        seated = sorted(filter(is_name, os.listdir(ctx.ville.seats)))
    except FileNotFoundError:
        seated = []
    return list(dict.fromkeys([*ctx.settings.agents, *seated]))


def name_in(ctx: "Context", address: str) -> str:
    """Whom `NAME`, `agent:NAME` or `human:default` means."""
    return ctx.owner if address == "human:default" else address.removeprefix("agent:")


def check_member(ctx: "Context", name: str) -> None:
    if name not in ctx.settings.agents and name not in (names := members(ctx)):
        ctx.require_ville()
        if (machine := name.partition("@")[2]) in ctx.settings.machines:
            raise Problem("unknown_agent", f"That works only on an agent's own machine. Run it on {machine}.")
        raise Problem(
            "unknown_agent", f"There is no agent `{name}`. The team is: {', '.join(names) or 'nobody yet'}."
        )


def check_allowed(ctx: "Context", who: Who, doing: str) -> None:
    if who == "anyone" or ctx.by_owner:
        return
    if who != "owner" and ctx.caller == ctx.lead:
        return
    if who == "lead_or_newcomer" and ctx.caller not in ctx.settings.agents:
        return
    you = "an agent's process" if ctx.caller == UNKNOWN else ctx.caller
    raise Problem("not_allowed", f"Only {ALLOWED[who]} may {doing}, and this is {you}.")


def _seated_here(ctx: "Context") -> str:
    """An adopted agent has no name in its environment, so it is known by its pane or its conversation."""
    conversation = environment.surrounding_conversation()
    if not conversation and not environment.is_in_pane():
        return ""
    from tomville.hosts import seats

    seat = seats.surrounding(ctx.ville, conversation)
    return seat.name if seat else ""
