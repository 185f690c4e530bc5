"""How a task is written as an issue, and a note as a comment."""

import os
import re
from typing import Any

from tomville.base.text import clean, one_line
from tomville.boards import words
from tomville.boards.words import Fields

# An issue, a comment, a pull request or a review, as GitHub gives it.
Item = dict[str, Any]

# The fields that labels carry, and the word before each one's colon.
LABELLED = {"column": "status", "agent": "agent", "priority": "priority", "blocked": words.BLOCKED}

# What a ville is known by to others. Its marks begin with it.
TAG = "[0-9a-f]{6}"

_TITLE_CHARACTERS = 256
# GitHub takes 65,536, and a mark needs room.
_TEXT_CHARACTERS = 65_000
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")
_MARK = re.compile(r"<!-- tomville:([0-9a-f]{16}) -->")
_NOTE = re.compile(r"\*\*([\w?-]+)\*\* wrote:\s+(.+)", re.ASCII | re.DOTALL)
COLOURS = {
    "status:todo": "c5def5",
    "status:doing": "fbca04",
    "status:review": "8957e5",
    "priority:urgent": "b60205",
    "priority:high": "d93f0b",
    "priority:low": "bfd4c2",
    words.BLOCKED: "24292f",
}
AGENT_COLOUR = "0e8a16"


def is_outside(item: Item) -> bool:
    return item.get("author_association") not in _INSIDERS


def author_of(item: Item) -> str:
    """With an @, so that it cannot pass for an agent or the owner."""
    return "@" + one_line((item.get("user") or {}).get("login", "ghost"))


def mark_in(item: Item) -> str | None:
    return next(iter(_MARK.findall(item.get("body") or "")[::-1]), None)


def text_of(item: Item) -> str:
    return _unmarked(item.get("body") or "")


def fitted(fields: Fields) -> Fields:
    """The fields as far as an issue can hold them."""
    return fields | {
        "title": one_line(fields["title"], _TITLE_CHARACTERS),
        "body": _cut(_unmarked(fields["body"])),
    }


def fields_of(issue: Item, holder: str | None = None) -> Fields:
    """Of several labels of a kind, the furthest column counts, the highest priority, and `holder`."""
    labels = [_parts(name) for name in label_names(issue)]
    statuses = {words.status_of(value) for kind, value in labels if kind == "status"}
    priorities = {words.priority_of(value) for kind, value in labels if kind == "priority"}
    agents = agents_of(issue)
    is_open = issue["state"] == "open"
    column = next((each for each in ("review", "doing") if each in statuses), "todo")
    return fitted(
        {
            "title": one_line(issue["title"]) or "(no title)",
            "body": issue.get("body") or "",
            "column": column if is_open else "done",
            "agent": holder if holder in agents else next(iter(agents), None),
            "priority": next((each for each in words.PRIORITIES if each in priorities), "normal"),
            "blocked": is_open and any(map(_says_blocked, label_names(issue))),
        }
    )


def request_for(changes: Fields, mark: str | None, issue: Item | None = None) -> Item:
    """What makes an issue with these fields, or changes only them in `issue`. Other labels stay."""
    request: Item = {}
    if "title" in changes:
        request["title"] = changes["title"]
    if "body" in changes:
        # Another ville may still need its mark in order to find the issue that it made.
        request["body"] = _marked(changes["body"], mark or mark_in(issue or {}))
    if issue and "column" in changes and (changes["column"] == "done") == (issue["state"] == "open"):
        request["state"] = "closed" if changes["column"] == "done" else "open"
    if changes.keys() & LABELLED:
        added, removed = label_changes(changes, issue or {})
        request["labels"] = [name for name in label_names(issue or {}) if name not in added + removed] + added
    return request


def label_changes(changes: Fields, issue: Item) -> tuple[list[str], list[str]]:
    """The labels that these fields need, and those of the issue's that must go."""
    added = [label for name in LABELLED if name in changes and (label := _label(name, changes[name]))]
    # To GitHub, `Blocked` and `blocked` are one label.
    removed = [
        name for name in label_names(issue) if _field_in(name) in changes and name.lower() not in added
    ]
    return added, removed


def comment_for(author: str, text: str, mark: str) -> Item:
    """Every comment comes from the owner's account, so it names who wrote it."""
    return {"body": _marked(f"**{author}** wrote:\n\n{_cut(_unmarked(text))}", mark)}


def note_in(comment: Item) -> tuple[str, str]:
    """Its author and its text. A collaborator's comment that a ville sent is by `NAME@TAG`."""
    text, tag = text_of(comment), re.match(TAG, mark_in(comment) or "")
    if is_outside(comment):
        return f"{author_of(comment)} (outside)", text
    if tag and (note := _NOTE.fullmatch(text)):
        return f"{note[1]}@{tag[0]}", note[2]
    return author_of(comment), text


def new_mark(tag: str) -> str:
    return tag + os.urandom(5).hex()


def agent_in(label: str) -> str:
    """What follows `agent:`, or nothing for any other label."""
    kind, value = _parts(label)
    return value if kind == "agent" else ""


def agents_of(issue: Item) -> list[str]:
    return sorted(filter(None, set(map(agent_in, label_names(issue)))))


def label_names(issue: Item) -> list[str]:
    return [label["name"] for label in issue.get("labels", [])]


def _parts(label: str) -> tuple[str, str]:
    kind, _, value = one_line(label).lower().partition(":")
    return kind.strip(), value.strip()


def _says_blocked(label: str) -> bool:
    return _parts(label) in ((words.BLOCKED, ""), ("status", words.BLOCKED))


def _field_in(label: str) -> str | None:
    """None for a label that the board cannot read, such as `status:wontfix`, which is somebody else's."""
    kind, value = _parts(label)
    if _says_blocked(label):
        return "blocked"
    is_read = {"status": words.status_of(value), "priority": words.priority_of(value), "agent": value}
    return next((name for name, word in LABELLED.items() if word == kind and is_read.get(kind)), None)


def _label(name: str, value: Any) -> str | None:
    if not value or (name, value) in (("column", "done"), ("priority", "normal")):
        return None
    return LABELLED[name] if value is True else f"{LABELLED[name]}:{value}"


def _marked(text: str, mark: str | None) -> str:
    return f"{text}\n\n<!-- tomville:{mark} -->".lstrip() if mark else text


def _unmarked(text: str) -> str:
    return _MARK.sub("", clean(text)).strip()


def _cut(text: str) -> str:
    return text if len(text) <= _TEXT_CHARACTERS else text[: _TEXT_CHARACTERS - 1] + "…"
