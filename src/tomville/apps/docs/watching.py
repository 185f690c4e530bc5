"""What `tmv watch` hears of docs."""

from contextlib import suppress
from typing import Any

from tomville.actions import gating
from tomville.actions.context import Context
from tomville.apps.docs import news, noticing
from tomville.base.errors import Problem
from tomville.store.journal import Event


class _Docs:
    def look(self, ctx: Context) -> None:
        with suppress(Problem, OSError):
            noticing.look_through_notes(ctx)

    def change_in(self, ctx: Context, event: Event) -> dict[str, Any] | None:
        if event["type"] != news.CHANGED or "docs" not in gating.apps_of(ctx, ctx.caller):
            return None
        fields = {
            name: str(event.get(name, "")) for name in ("path", "by", "op", "section", "before", "after")
        }
        return fields | {"text": news.watch_line(event)}


WATCHED = _Docs()
