"""Logs the prompts that an agent sends with herdr itself, past Tomville."""

from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.messages import mailbox
from tomville.base.errors import Problem
from tomville.hosts import seats
from tomville.hosts.herdr import Herdr
from tomville.runtimes.herdr_prompts import prompts_in


def log_prompts(ctx: Context, sender: str, command: str) -> None:
    for prompt in prompts_in(command):
        if recipient := _agent_called(ctx, prompt.target):
            mailbox.log_seen(ctx, sender, recipient, prompt.text, "hook")


def _agent_called(ctx: Context, target: str) -> str:
    """The running agent that herdr knows by this name or pane id; empty if it is another project's."""
    for agent in presence.everyone_present(ctx):
        if target and target in (*seats.names_in_host(ctx.ville, agent["name"]), agent["pane_id"]):
            return "" if _is_anothers(ctx, agent["name"], target) else str(agent["name"])
    return ""


def _is_anothers(ctx: Context, name: str, target: str) -> bool:
    """herdr has one set of names for all projects, and gives each to whoever asks first."""
    seat = seats.load(ctx.ville, name)
    if seat and seat.pane and seat.pane.host == "herdr":
        with suppress(Problem):
            occupants = Herdr(seat.pane.server).occupants()
            return any(each.name == target and each.pane != seat.pane for each in occupants)
    return False
