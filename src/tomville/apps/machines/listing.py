"""The machines as `status` and `machine list` give them."""

from collections.abc import Mapping
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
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
        "queued_decisions": len(elsewhere.queued_decisions(ctx, name)),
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
    return " · ".join(filter(None, (state, queued_text(machine))))


def queued_text(machine: Mapping[str, Any]) -> str:
    """Empty if nothing is."""
    counts = {"message": machine["queued"], "answer": machine["queued_decisions"]}
    listed = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return listed and f"{listed} queued"
