"""What `up` and `down` say of each agent."""

from typing import Any, NamedTuple

from tomville.base.text import aligned

Report = dict[str, Any]


class Outcome(NamedTuple):
    # Of `up`: started, resumed, running, adopted, waiting or "would start".
    # Of `down`: stopped, kept, "not running" or "would stop". Of both: failed.
    state: str
    detail: str = ""


def lines_of(report: Report) -> list[str]:
    rows = [[each["name"], each["state"], each["detail"]] for each in report["agents"]]
    rows += [["office", report["office"], ""]] if report["office"] else []
    return aligned(rows, "  ")


def any_failed(report: Report) -> bool:
    return any(agent["state"] == "failed" for agent in report["agents"])
