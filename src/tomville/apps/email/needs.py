"""What this app has waiting for the owner."""

from typing import Any

from tomville.actions.context import Context


def needing_owner(ctx: Context) -> list[dict[str, Any]]:
    return []
