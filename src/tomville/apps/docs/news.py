"""A `doc.changed` event in words."""

from tomville.base.text import one_line
from tomville.store.journal import Event

CHANGED = "doc.changed"

_VERBS = {"new": "created", "revert": "reverted", "resolve": "resolved conflicts in"}
_PARTICIPLES = {"new": "created", "revert": "reverted", "resolve": "had its conflicts resolved"}
_LONGEST = 300


def headline(event: Event) -> str:
    """`codex1 edited notes/plan.md › Rollout`"""
    section = f" › {event['section']}" if event.get("section") else ""
    verb = _VERBS.get(str(event.get("op")), "edited")
    return one_line(f"{event.get('by')} {verb} {event.get('path')}{section}{_remarks(event)}", _LONGEST)


def watch_line(event: Event) -> str:
    """`Doc notes/plan.md changed by codex1 · section Rollout`"""
    section = f" · section {event['section']}" if event.get("section") else ""
    what = _PARTICIPLES.get(str(event.get("op")), "changed")
    return one_line(
        f"Doc {event.get('path')} {what} by {event.get('by')}{section}{_remarks(event)}", _LONGEST
    )


def _remarks(event: Event) -> str:
    worktree = f" · in worktree {event['worktree']}" if event.get("worktree") else ""
    return worktree + (" · conflicted" if event.get("conflicted") else "")
