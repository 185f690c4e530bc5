"""Starts and stops the team on another machine, and gives the way to its panes."""

from typing import Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.machines import calls, forms, ssh
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import check_name
from tomville.config.machine import Machine

Report = dict[str, Any]

_OUTCOME = {"name": forms.sender, "state": forms.line(20), "detail": forms.line(600)}
_STARTED = _OUTCOME | {"role": forms.name, "pane_id": forms.line(64)}
# Agents start one after another, and each may take minutes.
_STARTING_SECONDS = 1800
_STOPPING_SECONDS = 600


def machine_to_steer(ctx: Context, machine: str | None, name: str | None) -> tuple[Machine, str | None]:
    """From --machine, or from a NAME that ends in @MACHINE. Returns the agent's plain name too."""
    callers.check_allowed(ctx, "lead", "start or stop the team on another machine")
    name, _, place = (name or "").partition("@")
    if machine and place and machine != place:
        raise WrongUsage(f"NAME is on {place}, and --machine is {machine}. Give only one of them.")
    if place or name:
        check_name(name, "an agent")
    return calls.machine_named(ctx, machine or place), name or None


def up(ctx: Context, machine: Machine, name: str | None, *, fresh: bool) -> Report:
    arguments = {"name": name, "fresh": fresh, "no_office": True, "detach": True}
    ctx.start_keeper()
    ctx.dialogue.tell(f"Starting {name or 'the team'} on {machine.name} ...")
    result = calls.call(ctx, machine, "up", arguments, timeout=_STARTING_SECONDS, needs_login=True)
    agents = _outcomes(machine, result, _STARTED)
    for agent in agents:
        if agent["state"] == "waiting":
            agent["detail"] += f" (`tmv open {agent['name']}`)"
    return {"agents": agents, "office": "", "attach": None}


def running(ctx: Context, machine: Machine) -> list[Report]:
    """Asked afresh, since the owner is to decide by it."""
    status = forms.status(calls.call(ctx, machine, "status", {}))
    return [
        agent | {"name": f"{agent['name']}@{machine.name}"}
        for agent in status.get("agents", [])
        if agent["presence"] in ("starting", "running")
    ]


def down(ctx: Context, machine: Machine, name: str | None, *, office: bool) -> Report:
    arguments = {"name": name, "office": office, "agents": not (name or office), "yes": True}
    result = calls.call(ctx, machine, "down", arguments, timeout=_STOPPING_SECONDS, needs_login=True)
    office_state = forms.record({"office": forms.one_of("", "closed", "not open")})(result)["office"]
    is_news = office or office_state == "closed"
    return {"agents": _outcomes(machine, result, _OUTCOME), "office": office_state if is_news else ""}


def _outcomes(machine: Machine, result: Any, fields: dict[str, forms.Form]) -> list[Report]:
    form = forms.record({"agents": forms.listed(forms.record(fields), limits.AGENTS)})
    return [agent | {"name": f"{agent['name']}@{machine.name}"} for agent in form(result)["agents"]]


def way_to(ctx: Context, address: str) -> Report:
    """`attach` is the command that shows the agent's pane in the terminal that runs it."""
    name, _, place = address.partition("@")
    machine = calls.machine_named(ctx, place)
    check_name(name, "an agent")
    link, agent = elsewhere.link(ctx, place), elsewhere.agent(ctx, address)
    # With the link down, what was last seen may be old, so the machine itself is left to say.
    if link["state"] == "linked" and not agent:
        team = ", ".join(each["name"] for each in elsewhere.team_of(link)) or "nobody yet"
        raise Problem("unknown_agent", f"There is no agent `{address}`. That team is: {team}.")
    if link["state"] == "linked" and agent and agent["presence"] == "stopped":
        raise Problem("no_pane", f"{address} is not running. `tmv up --machine {place}` starts it.")
    command = ssh.command_for(machine, ["open", name], needs_login=True, for_data=False)
    # A connection of its own, so that it outlasts the keeper's.
    argv = ssh.argv_for(machine, command, "-t", "-oControlPath=none")
    return {"agent": address, "pane_id": agent["pane_id"] if agent else "", "attach": argv}
