"""The board's columns and priorities, and the other words that people have for them."""

from typing import Any

# What a mirror says of a task: any of `title`, `body`, `column`, `agent`, `priority` and `blocked`.
Fields = dict[str, Any]

COLUMNS = ("todo", "doing", "review", "done")
PRIORITIES = ("urgent", "high", "normal", "low")
# No column, but people use it as one.
BLOCKED = "blocked"

_STATUSES = {
    "todo": "open pending backlog new ready notstarted",
    "doing": "inprogress wip started claimed active",
    "review": "inreview needsreview readyforreview",
    "done": "completed complete closed finished",
    BLOCKED: "onhold",
}
_PRIORITIES = {"urgent": "critical p0", "high": "p1", "normal": "medium p2", "low": "p3"}


def plain(word: str) -> str:
    """Without case, spaces, emphasis or emoji."""
    return "".join(filter(str.isalnum, word.lower()))


def status_of(word: str) -> str | None:
    """A column, or `blocked`."""
    return _meaning_of(word, _STATUSES)


def priority_of(word: str) -> str | None:
    return _meaning_of(word, _PRIORITIES)


def _meaning_of(word: str, others: dict[str, str]) -> str | None:
    if word in others:
        return word
    typed = plain(word)
    return next((name for name, words in others.items() if typed in (name, *words.split())), None)
