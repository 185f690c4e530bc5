"""The `doc` commands' results, for people."""

import re
from typing import Any

from tomville.base import clock
from tomville.base.text import aligned, one_line

# A comment, so that what is printed is still the doc. An edit drops it, in case it comes back in.
VERSION_LINE = re.compile(r"<!-- .*?(?P<section> › .*)? · version [0-9a-f]{12}( · conflicted)? -->")

_DONE = {"new": "Created", "edit": "Edited", "revert": "Reverted", "resolve": "Resolved"}


def doc(read: dict[str, Any]) -> str:
    head = f"<!-- {_name(read)} · version {read['version']}{' · conflicted' * read['conflicted']} -->"
    return re.sub(r"(\r\n|\r|\n)\Z", "", f"{head}\n{read['text']}")


def written(result: dict[str, Any]) -> str:
    name, version = _name(result), f"version {result['version']}"
    if result["conflicted"]:
        return (
            f"Wrote conflict markers into {result['path']} · {version}\n"
            f"Fix them with an editor, then run: tmv doc resolve {result['path']}"
        )
    if not result["changed"]:
        return f"Nothing to change in {name} · {version}"
    return f"{_DONE[result['op']]} {name} · {version}{' · merged with newer changes' * result['merged']}"


def listing(docs: list[dict[str, Any]]) -> str:
    rows = [
        [
            one_line(each["path"]),
            one_line(each["title"], 60),
            one_line(each["by"]),
            clock.local(each["time"]),
            "conflicted" * each["conflicted"],
        ]
        for each in docs
    ]
    return "\n".join(aligned(rows)) or 'No docs there. Start one: tmv doc new notes/plan.md --title "Plan"'


def log(entries: list[dict[str, Any]]) -> str:
    rows = [
        [
            clock.local(each["time"]),
            one_line(each["who"]),
            each["op"],
            f"{each['before']} → {each['after']}" if each["before"] else each["after"],
            _name(each),
        ]
        for each in entries
    ]
    return "\n".join(aligned(rows)) or "No changes yet."


def diff(result: dict[str, Any]) -> str:
    if result["since"] == result["version"]:
        return f"No changes since version {result['since']}."
    return str(result["diff"]).removesuffix("\n") or "Only line ends or invisible characters differ."


def _name(result: dict[str, Any]) -> str:
    return one_line(f"{result['path']} › {result['section']}" if result["section"] else result["path"])
