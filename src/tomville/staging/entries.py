"""The journal's events in plain words."""

from typing import NamedTuple

from tomville.apps.docs.news import headline
from tomville.base import clock
from tomville.base.text import one_line
from tomville.staging.look import Record
from tomville.world.owner import DECISIONS
from tomville.world.pet import Sign

_LONGEST_TEXT = 160
# An entry starts with the agent's name, but it is not the agent that decided.
_SETTLED = {
    "allowed": "was allowed",
    "denied": "was denied",
    "answered": "was answered",
    "answered_in_terminal": "was answered at its terminal",
    "handed_back": "now asks at its terminal",
    "timed_out": "got no answer in time",
}


class Entry(NamedTuple):
    time: str
    # The agent or person that it is about, whose name starts the text.
    who: str
    text: str
    colour: str = "text"
    sign: Sign = ""


def entry(stamp: str, who: str, text: str, colour: str = "text", sign: Sign = "") -> Entry:
    return Entry(
        clock.time_of_day(stamp),
        str(who),
        one_line(f"{who} {text[: 4 * _LONGEST_TEXT]}", _LONGEST_TEXT),
        colour,
        sign,
    )


def said_of(machine: str, listed: Entry) -> Entry:
    """No line from another machine may pass for one about this ville."""
    if listed.who.partition("@")[2] == machine:
        return listed
    return listed._replace(who=f"@{machine}", text=f"@{machine} {listed.text}")


def entry_for(event: Record) -> Entry | None:
    """None for what is too frequent to list, and for types that the office does not know."""
    time = event["time"]
    match event:
        case {"type": "agent.arrived", "agent": agent}:
            return entry(time, agent, "came in", "dim")
        case {"type": "agent.left", "agent": agent, "reason": "crashed"}:
            return entry(time, agent, "crashed", "blocked")
        case {"type": "agent.left", "agent": agent}:
            return entry(time, agent, "left", "dim")
        case {"type": "agent.status", "agent": agent, "status": "blocked", "detail": detail}:
            return entry(time, agent, f"needs you: {detail}" if detail else "needs you", "blocked")
        case {"type": "agent.status", "agent": agent, "status": "working", "previous": "blocked"}:
            return entry(time, agent, "is back at work", "dim")
        case {"type": "task.created", "task": task, "title": title, "by": by}:
            return entry(time, by, f"added {task}: {title}")
        case {"type": "task.taken", "task": task, "agent": agent, "by": by}:
            return entry(time, by, f"took {task}" if by == agent else f"gave {task} to {agent}")
        case {"type": "task.given", "id": task, "to": to, "by": by} if by != to:
            return entry(time, by, f"gave {task} to {to}")
        case {"type": "task.moved", "task": task, "column": "done", "by": by}:
            return entry(time, by, f"closed {task} ✓", "working")
        case {"type": "task.moved", "task": task, "column": column, "by": by}:
            return entry(time, by, f"moved {task} to {column.title()}")
        case {"type": "task.released", "task": task, "by": by}:
            return entry(time, by, f"let go of {task}", "dim")
        case {"type": "task.blocked", "task": task, "text": text, "by": by}:
            return entry(time, by, f"blocked {task}: {text}", "blocked")
        case {"type": "task.unblocked", "task": task, "by": by}:
            return entry(time, by, f"unblocked {task}")
        case {"type": "task.ready", "task": task}:
            return entry(time, "", f"{task} is ready to start", "working")
        case {"type": "task.edited", "task": task, "by": by}:
            return entry(time, by, f"edited {task}", "dim")
        case {"type": "task.renamed", "task": task, "previous": previous}:
            return entry(time, "", f"{previous} is now {task}", "dim")
        case {"type": "task.clash", "task": task, "field": field, "kept": kept}:
            return entry(time, "", f"{task}'s {field} changed on both sides; kept {kept}", "unknown")
        case {"type": str(kind), "pull": pull, "title": title} if kind.startswith("pull."):
            return entry(time, "", f"PR #{str(pull).lstrip('#')} {kind.removeprefix('pull.')}: {title}")
        case {"type": "task.noted", "task": task, "text": text, "by": by}:
            return entry(time, by, f"on {task}: {text}", "dim")
        case {"type": "message.sent", "from": sender, "to": to, "text": text}:
            sign: Sign = "phone" if event.get("via") in ("telegram", "reply") else ""
            return entry(time, sender, f"→ {to.replace('channel:', '#')}: {text}", sign=sign)
        case {"type": "request.opened", "agent": agent, "summary": summary}:
            return entry(time, agent, f"asks: {summary}", "blocked")
        case {"type": "request.settled", "agent": agent, "state": state, "text": text}:
            said = f"{_SETTLED.get(state, 'no longer asks')}: {text.partition(': ')[2]}"
            return entry(time, agent, said, "text" if state in DECISIONS else "dim", DECISIONS.get(state, ""))
        case {"type": "doc.changed", "by": by}:
            return entry(time, by, headline(dict(event)).removeprefix(f"{by} "))
        case {"type": "calendar.fired", "title": title}:
            return entry(time, "", f"Calendar: {title}" + " (late)" * bool(event.get("late")), "accent")
        case {"type": "mode.changed", "mode": mode}:
            return entry(time, "", f"The mode is now {mode}", "dim")
        case {"type": "machine.state", "machine": machine, "state": "linked"}:
            return entry(time, f"@{machine}", "is linked", "working")
        case {"type": "machine.state", "machine": machine, "state": "lost", "reason": reason}:
            return entry(time, f"@{machine}", f"is lost: {reason}", "unknown")
        case {"type": "machine.added" | "machine.removed" as kind, "machine": machine}:
            return entry(time, f"@{machine}", f"was {kind.removeprefix('machine.')}", "dim")
    return None
