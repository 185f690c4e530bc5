"""Logs the prompts that an agent sends with herdr itself, past Tomville."""

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.messages import mailbox
from tomville.hosts import seats
from tomville.runtimes.herdr_prompts import prompts_in


def log_prompts(ctx: Context, sender: str, command: str) -> None:
    for prompt in prompts_in(command):
        if recipient := _agent_called(ctx, prompt.target):
            mailbox.log_seen(ctx, sender, recipient, prompt.text, "hook")


def _agent_called(ctx: Context, target: str) -> str:
    """The running agent that herdr knows by this name or pane id; empty if it is another project's."""
    for agent in presence.everyone_present(ctx):
        if target and target in (*seats.names_in_host(ctx.ville, agent["name"]), agent["pane_id"]):
            return str(agent["name"])
    return ""
