"""The journal's events as `tmv watch` reports them."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.board import links
from tomville.apps.tasks import board
from tomville.base.text import one_line
from tomville.store.journal import Event

Change = dict[str, Any]

_PULL_WORDS = {"pushed": "has new commits", "ready": "is ready for review"}


def change_in(ctx: Context, event: Event) -> Change | None:
    if not (what := _what(event)):
        return None
    is_pull = event["type"].startswith("pull.")
    item_id = f"#{event.get('pull')}" if is_pull else str(event.get("task"))
    task = None if is_pull else board.look_up(ctx.store, item_id)
    about: Any = task or {"url": event.get("url", ""), "outside": event.get("outside"), "id": item_id}
    title = one_line(str(event.get("title")))
    mark = " [outside author]" if about["outside"] else ""
    return {
        "id": about["id"],
        "title": title,
        "url": about["url"],
        "by": event.get("by"),
        "outside": bool(about["outside"]),
        "text": one_line(f"{'PR' if is_pull else 'Task'} {about['id']}{mark} {what} · {title}"),
    }


def _what(event: Event) -> str:
    by = f"on {links.ACTOR}" if event.get("by") == links.ACTOR else f"by {event.get('by')}"
    match event:
        case {"type": "task.created" | "task.taken" | "task.released" | "task.unblocked"}:
            return f"{event['type'].removeprefix('task.')} {by}"
        case {"type": "task.moved", "column": column}:
            return f"moved to {column} {by}"
        case {"type": "task.given", "to": agent}:
            return f"given to {agent} {by}"
        case {"type": "task.edited", "fields": list(fields)}:
            return f"edited {by} ({', '.join(map(str, fields))})"
        case {"type": "task.blocked", "text": text}:
            return f"blocked {by} ({text})"
        case {"type": "task.noted", "from": author, "text": text}:
            return f'has a note from {author}: "{text}"'
        case {"type": "task.clash", "field": "agent", "kept": str(kept), "lost": str(lost)}:
            return f"was claimed twice: {kept} has it, not {lost}"
        case {"type": "task.clash", "field": field}:
            return f"had its {field} changed on both sides; `tmv log` has the value that lost"
        case {"type": "pull.opened", "author": author}:
            return f"opened by {author}"
        case {"type": "pull.reviewed", "reviewer": reviewer, "verdict": str(verdict)}:
            outside = " (outside)" if event.get("reviewer_outside") else ""
            return f"reviewed by {reviewer}{outside}: {verdict.replace('_', ' ')}"
        case {"type": "pull.checked", "ci": colour, "failed": list(failed)}:
            return f"CI is {colour}" + (f" ({', '.join(map(str, failed))})" if failed else "")
        case {"type": str(kind), "pull": _} if kind.startswith("pull."):
            return _PULL_WORDS.get(kind.removeprefix("pull."), kind.removeprefix("pull."))
    return ""
