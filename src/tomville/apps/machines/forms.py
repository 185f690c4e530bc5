"""Whatever another machine sends is data of unknown shape. This gives it a known one, within bounds.

A form is a function from any JSON value to a clean one. What does not fit becomes the form's blank.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from tomville.art.pets import is_dna
from tomville.base import clock, limits
from tomville.base.names import UNKNOWN, is_name
from tomville.base.text import clean, one_line
from tomville.boards.words import COLUMNS
from tomville.config.declared import SHAPES

Form = Callable[[Any], Any]
Record = dict[str, Any]

_MOST_CARDS = 200
_MOST_NEEDS = 200
_MOST_FACTS = 24
_LARGEST_NUMBER = 2**53
_STAMP = re.compile(r"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\dZ", re.ASCII)


def line(most: int) -> Form:
    return lambda value: one_line(value[: most * 2], most) if isinstance(value, str) else ""


def text(most: int) -> Form:
    return lambda value: clean(value[:most]) if isinstance(value, str) else ""


def matching(pattern: str) -> Form:
    return lambda value: value if isinstance(value, str) and re.fullmatch(pattern, value) else ""


def one_of(*choices: str) -> Form:
    """The first is the blank."""
    return lambda value: value if value in choices else choices[0]


def optional(form: Form) -> Form:
    return lambda value: form(value) or None


def listed(form: Form, most: int) -> Form:
    return lambda value: [form(item) for item in value[:most]] if isinstance(value, list) else []


def record(forms: Mapping[str, Form]) -> Form:
    """With exactly these keys."""
    return lambda value: {
        key: form(value.get(key) if isinstance(value, dict) else None) for key, form in forms.items()
    }


def name(value: Any) -> str:
    return value if isinstance(value, str) and is_name(value) else ""


def sender(value: Any) -> str:
    return name(value) or UNKNOWN


def count(value: Any) -> int:
    return value if type(value) is int and 0 <= value <= _LARGEST_NUMBER else 0


def flag(value: Any) -> bool:
    return value is True


def stamp(value: Any) -> str | None:
    try:
        return clock.stamp(clock.seconds_of(value)) if _STAMP.fullmatch(value) else None
    except (ValueError, TypeError):
        return None


def _time(value: Any) -> str:
    return stamp(value) or clock.stamp(0)


def _few(value: Any) -> int:
    """For what is drawn one by one."""
    return min(count(value), 99)


def _sprite(value: Any) -> str:
    return value if isinstance(value, str) and (is_name(value) or is_dna(value)) else "cat"


_AGENT = record(
    {
        **dict.fromkeys(("name", "kind", "partner", "reports_to"), name),
        "role": one_of("worker", "lead", "secretary", "stage", "author", "reviewer", "peer"),
        "status": one_of("unknown", "working", "blocked", "done", "idle"),
        "presence": one_of("stopped", "starting", "running", "crashed"),
        "since": stamp,
        **dict.fromkeys(("source", "session", "pane_id", "tab_id", "workspace_id", "branch"), line(64)),
        **dict.fromkeys(("display_name", "job_title", "short_title", "title", "tool"), line(100)),
        **dict.fromkeys(("detail", "cwd", "duties"), line(400)),
        **dict.fromkeys(("subagents", "shells"), _few),
        **dict.fromkeys(("hooks", "focused"), flag),
        "unread": count,
        "task": optional(line(20)),
        "dna": lambda value: value if isinstance(value, str) and is_dna(value) else "0000000",
        "sprite": _sprite,
        "color": matching(r"#[0-9a-fA-F]{6}"),
    }
)
_CARD = record(
    {
        "id": line(20),
        "title": line(200),
        "column": one_of(*COLUMNS),
        "agent": optional(line(65)),
        "url": matching(r"https://[!-~]{1,300}"),
        "priority": line(20),
        "blocked": optional(line(200)),
        "waits_on": listed(line(20), 10),
        "due": optional(matching(r"[0-9TZ:-]{10,20}")),
        "rounds": _few,
        "outside": flag,
    }
)
_NEED = record(
    {
        "kind": name,
        "agent": line(65),
        "text": line(400),
        "since": _time,
        "id": matching(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}"),
        "held": flag,
        "holds_up": count,
    }
)


def _agents(value: Any) -> list[Record]:
    """Each name once. One of a third machine's has an @, so it is no name."""
    team = {each["name"]: each for each in listed(_AGENT, limits.AGENTS)(value) if each["name"]}
    for agent in team.values():
        # Whoever would close a circle reports to the owner, so that the chart is a tree.
        above = agent["reports_to"]
        for _ in team:
            above = team[above]["reports_to"] if above in team and above != agent["name"] else above
        if above == agent["name"]:
            agent["reports_to"] = ""
    return list(team.values())


def _needs(value: Any) -> list[Record]:
    needs = listed(_NEED, _MOST_NEEDS)(value)
    return [need for need in needs if need["kind"] and sender(need["agent"]) == need["agent"]]


STATUS: dict[str, Form] = {
    "name": line(100),
    "owner": name,
    "shape": one_of(*SHAPES),
    "lead": name,
    "stages": lambda value: list(dict.fromkeys(filter(None, listed(name, limits.AGENTS)(value)))),
    "mode": one_of("notify", "off", "full", "all"),
    "agents": _agents,
    "cards": listed(_CARD, _MOST_CARDS),
    "columns": record(dict.fromkeys(COLUMNS, count)),
    "needs_you": _needs,
    "errors": listed(line(400), 10),
    "board_tag": optional(line(20)),
}

_FACTS: dict[str, Form] = {
    **dict.fromkeys(("agent", "from", "to", "by", "id", "task", "column", "status", "state"), line(80)),
    **dict.fromkeys(("text", "title", "summary", "detail", "tool", "kind", "reason", "via"), line(500)),
}
_EVENT = record({"seq": count, "time": _time, "type": matching(r"[a-z_.]{1,40}")})


def status(value: Any) -> Record:
    """Those parts of a status that it has."""
    return {key: form(value[key]) for key, form in STATUS.items() if isinstance(value, dict) and key in value}


def event(value: Record) -> Record:
    """Flat: a fact that is an object is left out, as is any past the first two dozen."""
    facts = {key: _fact(key, fact) for key, fact in list(value.items())[:_MOST_FACTS] if is_name(key)}
    return {key: fact for key, fact in facts.items() if fact is not ...} | dict(_EVENT(value))


def _fact(key: str, value: Any) -> Any:
    if value is None:
        return None
    if key in _FACTS:
        return _FACTS[key](value)
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        return count(value)
    if isinstance(value, list):
        return listed(line(65), 8)(value)
    return line(200)(value) if isinstance(value, str) else ...
