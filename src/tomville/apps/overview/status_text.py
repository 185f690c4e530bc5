"""`tmv status` as text."""

from typing import Any

from tomville.art.pets import portrait
from tomville.base import clock
from tomville.base.text import aligned, counted, one_line


def open_tasks(snapshot: dict[str, Any]) -> int:
    return sum(size for column, size in snapshot["columns"].items() if column != "done")


def status_text(snapshot: dict[str, Any]) -> str:
    agents = [agent for agent in snapshot["agents"] if not agent["machine"]]
    counts = [counted(len(agents), "agent"), counted(open_tasks(snapshot), "open task")]
    lines = [" · ".join([one_line(snapshot["name"], 100), *counts, f"mode {snapshot['mode']}"])]
    lines += _team_lines(agents, snapshot)
    if snapshot["offline_since"]:
        lines[-1] += f" · offline since {clock.local(snapshot['offline_since'])}"
    if agents and all(agent["presence"] == "stopped" for agent in agents):
        who = agents[0]["name"] if len(agents) == 1 else "The team"
        lines.append(f"{who} is down. `tmv up` starts it.")
    for machine in snapshot["machines"]:
        lines += _machine_lines(
            machine, [each for each in snapshot["agents"] if each["machine"] == machine["name"]]
        )
    if snapshot["needs_you"]:
        lines.append("Needs you")
        lines += aligned([_need_row(need) for need in snapshot["needs_you"]], "  ")
    lines += [f"Problem: {one_line(error)}" for error in snapshot["errors"]]
    return "\n".join(lines)


def _team_lines(agents: list[dict[str, Any]], board: dict[str, Any]) -> list[str]:
    titles = {card["id"]: card["title"] for card in board["cards"]}
    columns = " · ".join(f"{column.title()} {size}" for column, size in board["columns"].items())
    return [*aligned([_agent_row(agent, titles) for agent in agents], "  "), f"  {columns}"]


def _machine_lines(machine: dict[str, Any], agents: list[dict[str, Any]]) -> list[str]:
    from tomville.apps.machines.listing import state_text

    name = machine["name"]
    lines = [f"{name} · {counted(len(agents), 'agent')} · {state_text(machine)} · mode {machine['mode']}"]
    lines += _team_lines(agents, machine)
    if machine["state"] == "linked":
        if agents and all(agent["presence"] == "stopped" for agent in agents):
            lines.append(f"That team is down. `tmv up --machine {name}` starts it.")
        lines += [f"Problem on {name}: {error}" for error in machine["errors"]]
    return lines


def _agent_row(agent: dict[str, Any], titles: dict[str, str]) -> list[str]:
    is_running = agent["presence"] == "running"
    remarks = [
        f"{agent['task']} {one_line(titles.get(agent['task'], ''), 50)}" if agent["task"] else "",
        counted(agent["subagents"], "sub-agent") if agent["subagents"] else "",
        counted(agent["shells"], "background shell") if agent["shells"] else "",
        f"{agent['unread']} unread" if agent["unread"] else "",
        "no hooks (see `tmv doctor`)" if is_running and not agent["hooks"] else "",
        f"← {one_line(agent['detail'])}" if agent["detail"] else "",
    ]
    return [
        f"{portrait(agent['sprite'])} {agent['name']}",
        agent["role"],
        agent["status"] if is_running or agent["status"] == "blocked" else agent["presence"],
        clock.age(agent["since"]) if agent["since"] else "",
        " · ".join(filter(None, remarks)),
    ]


def _need_row(need: dict[str, Any]) -> list[str]:
    gist = one_line(need["text"], 70)
    if need["kind"] == "request":
        text = f"asks: {gist} (`tmv request show {need['id']}`)"
    elif need["kind"] == "draft":
        text = f"{gist} (`tmv email draft show {need['id']}`)"
    elif need["kind"] == "help":
        text = f"{gist} (`tmv browser help-done {need['id']}`)"
    else:
        text = f"wrote: {gist} (`tmv inbox`)" if need["kind"] == "message" else one_line(need["text"])
    return [clock.age(need["since"]), f"{need['agent']} {text}"]
