"""The machines as `status` and `machine list` give them."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents.elsewhere import Link
from tomville.apps.messages import crossing
from tomville.base import clock
from tomville.base.text import counted

Entry = dict[str, Any]


def entry(ctx: Context, link: Link) -> Entry:
    name, seen = link["machine"], link["seen"]
    machine = ctx.settings.machines[name]
    return {
        "name": name,
        "destination": machine.destination,
        "folder": machine.folder,
        **{key: link[key] for key in ("state", "since", "reason")},
        "queued": crossing.unsent_counts(ctx).get(name, 0),
        "known_as": link.get("known_as", ""),
        "project": seen["name"],
        "lead": seen["lead"] and f"{seen['lead']}@{name}",
        "stages": [f"{stage}@{name}" for stage in seen["stages"]],
        **{key: seen[key] for key in ("shape", "mode", "cards", "columns", "errors")},
    }


def state_text(machine: Entry) -> str:
    state: str = machine["state"]
    if state == "lost":
        state = f"lost since {clock.local(machine['since'])}: {machine['reason']}"
    return state + f" · {counted(machine['queued'], 'message')} queued" * bool(machine["queued"])
