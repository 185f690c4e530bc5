"""What the actions that give a list have in common."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from tomville.actions.context import Context
from tomville.store.database import LARGEST_INTEGER

Limit = Annotated[int, "The most to show; 0 for all"]

Item = TypeVar("Item")


def limited(ctx: Context, limit: int, fetch: Callable[[int], list[Item]], what: str) -> list[Item]:
    """The first `limit` of what `fetch(count)` gives. If there was more, the caller is told."""
    items = fetch(limit + 1 if 0 < limit < LARGEST_INTEGER else LARGEST_INTEGER)
    if limit and len(items) > limit:
        ctx.dialogue.tell(f"Cut to {limit} {what}; --limit 0 gives all.")
        return items[:limit]
    return items
