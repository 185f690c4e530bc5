"""`tmv brief` as text."""

import time
from typing import Any

from tomville.base import clock


def brief_text(brief: dict[str, Any]) -> str:
    called = ", ".join(filter(None, (brief["name"], brief["job_title"], brief["role"])))
    manager = f" You report to {brief['reports_to']}." if brief["reports_to"] else ""
    lines = [brief["instructions"]] if "instructions" in brief else []
    lines.append(
        f"You are {called}.{manager}" + f" The owner is {brief['owner']}." * (brief["role"] != "owner")
    )
    letters = ", ".join(f"{letter['id']} from {letter['from']}" for letter in brief["mail"])
    more = ", …" * (brief["unread"] > len(brief["mail"]))
    lines.append(f"Mail: {brief['unread']} unread ({letters}{more}): tmv inbox" if letters else "Mail: none")
    if "tasks" in brief:
        lines += _task_lines(brief)
    mates = [f"{mate['name']} ({mate['role']}, {mate['status']})" for mate in brief["team"]]
    if left_out := brief["team_size"] - len(mates):
        mates.append(f"and {left_out} more: tmv org-chart")
    lines.append(f"Team: {', '.join(mates) or 'nobody else'}")
    lines += [_machines_line(brief)] if "machines" in brief else []
    events = [f"{_when(event['next'])} {event['id']} {event['title']}" for event in brief.get("events", [])]
    docs = [f"{doc['path']} by {doc['by']}, {clock.age(doc['time'])} ago" for doc in brief.get("docs", [])]
    for heading, entries in (("Coming up:", events), ("Changed docs:", docs)):
        lines += [heading, *(f"  {entry}" for entry in entries)] if entries else []
    return "\n".join(lines)


def _machines_line(brief: dict[str, Any]) -> str:
    teams = [
        f"{each['contact'] or each['name']} (team of {each['size']}, {each['state']})"
        for each in brief["machines"]
    ]
    left_out = brief["machine_count"] - len(teams)
    more = f", and {left_out} more" * bool(left_out)
    return f"Other machines: {', '.join(teams)}{more}: tmv org-chart"


def _when(stamp: str) -> str:
    """With its zone, which is this machine's and may not be the event's."""
    return f"{clock.local(stamp)} {time.localtime(clock.seconds_of(stamp)).tm_zone}"


def _task_lines(brief: dict[str, Any]) -> list[str]:
    if not brief["tasks"]:
        free = brief["next_task"]
        return [f"Tasks: none. `tmv task next` takes {free['id']} {free['title']}" if free else "Tasks: none"]
    cards = [
        f"  {task['id']} {task['column']} {task['title']}" + f" ({task['held']})" * bool(task["held"])
        for task in brief["tasks"]
    ]
    return ["Tasks:", *cards, *["  and more: tmv task list"] * brief["more_tasks"]]
