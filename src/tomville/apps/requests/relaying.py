"""Takes the owner's decisions to a machine, and brings its requests back. Only the owner makes a decision."""

import json
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.machines import calls, forms, wire
from tomville.apps.messages import addresses, mailbox
from tomville.apps.requests import answering, mirror, relayed, view
from tomville.apps.requests.mirror import Records, Request
from tomville.base import clock, limits
from tomville.base.names import TOMVILLE
from tomville.base.text import as_json
from tomville.config.machine import Machine
from tomville.runtimes.tool_input import visible
from tomville.store import journal

# The journal's event for a decision from here that a machine has confirmed.
DECIDED = "machine.decided"

_FACTS = {
    "id": relayed.REQUEST_ID,
    "agent": forms.sender,
    "kind": forms.one_of("permission", "plan", "question", "safety"),
    **dict.fromkeys(("tool", "subagent", "subagent_type", "summary"), forms.line(200)),
    **dict.fromkeys(("held", "withheld", "is_genuine"), forms.flag),
    "folder": lambda value: visible(value[:4096]) if isinstance(value, str) else "",
    "blocked_because": forms.text(limits.TEXT_BYTES // 8),
}
_REPORT = forms.record(
    {
        **_FACTS,
        "state": forms.one_of(
            "cancelled", "pending", "answered_in_terminal", "timed_out", *answering.STATES.values()
        ),
        "surface": forms.name,
        **dict.fromkeys(("note", "refusal"), forms.line(500)),
        **dict.fromkeys(("age", "hold"), lambda value: min(forms.count(value) / 1000, 1e9)),
        "input": lambda value: value if isinstance(value, str) and len(value) <= limits.TEXT_BYTES else "",
    }
)
_RESULT = forms.record({"requests": forms.listed(_REPORT, relayed.MOST_AT_ONCE)})
_GONE: dict[str, Any] = _REPORT({"note": "it is no longer there"})
_DEEPEST_INPUT = 100


class Relay:
    """A link's errand."""

    def __init__(self) -> None:
        self._needs: object = []

    def step(self, ctx: Context, machine: Machine) -> None:
        link = elsewhere.link(ctx, machine.name)
        if link["seen"]["needs_you"] != self._needs:
            journal.record(ctx.store, mirror.CHANGED, {"machine": machine.name})
            self._needs = link["seen"]["needs_you"]
        asked: set[str] = set()
        while due := _due(mirror.records(ctx, machine.name), mirror.listed_ids(link), asked):
            exchange(ctx, machine, due)
            asked.update(due)


def _due(kept: Records, listed: list[str], asked: set[str]) -> list[str]:
    """A decision, which may fill a call by itself. Or else the new ones, and those that left its queue."""
    decided = [bare_id for bare_id, record in kept.items() if record["decision"] and bare_id not in asked]
    pending = [bare_id for bare_id, record in kept.items() if record["state"] == "pending"]
    new = [bare_id for bare_id in listed if bare_id not in kept and relayed.REQUEST_ID(bare_id)]
    gone = [bare_id for bare_id in pending if bare_id not in listed]
    others = [bare_id for bare_id in dict.fromkeys(new + gone) if bare_id not in asked]
    return decided[:1] or others[: relayed.MOST_AT_ONCE]


def exchange(ctx: Context, machine: Machine, ids: list[str], *, owner_waits: float = 0) -> None:
    """`owner_waits` is in seconds. An owner who is not waiting gets a message if their decision fails."""
    before = mirror.records(ctx, machine.name)
    sent = {bare_id: before.get(bare_id, {}).get("decision") for bare_id in ids}
    items = [
        {"id": bare_id, "wants_input": bare_id not in before, "decision": sent[bare_id]} for bare_id in ids
    ]
    bag = as_json(wire.introduction(ctx, machine.name) | {"requests": items})
    result = calls.call(ctx, machine, "request relay", {"bag": bag}, timeout=owner_waits)
    reports = {report["id"]: report for report in _RESULT(result)["requests"]}
    with mirror.changing(ctx, machine.name) as kept:
        for bare_id in ids:
            if bare_id not in kept and bare_id in reports:
                kept[bare_id] = _newcomer(ctx, machine.name, reports[bare_id])
            if bare_id in kept and kept[bare_id]["state"] == "pending":
                was_decided = bool(kept[bare_id]["decision"])
                _update(kept[bare_id], reports.get(bare_id, _GONE), sent[bare_id])
                if was_decided and not kept[bare_id]["decision"]:
                    _tell(ctx, machine.name, kept[bare_id], is_heard=bool(owner_waits))
        if kept != before:
            journal.record(ctx.store, mirror.CHANGED, {"machine": machine.name})


def _newcomer(ctx: Context, machine: str, report: dict[str, Any]) -> Request:
    tool_input, opened = _input_in(report["input"]), clock.now() - report["age"]
    mirror.keep_input(ctx, machine, report["id"], tool_input)
    return {key: report[key] for key in _FACTS} | {
        "opened": opened,
        "expires": opened + report["hold"] if report["hold"] else None,
        "state": "pending",
        "settled": None,
        "surface": "",
        "note": "",
        "has_input": tool_input is not None,
        # The owner's, until the machine has confirmed or refused it.
        "decision": None,
        # Whether it ended by a decision from here; or else the choice from here that had no effect, and why.
        "is_ours": False,
        "lost_choice": "",
        "refusal": "",
    }


def _input_in(text: str) -> dict[str, Any] | None:
    """None unless it can be laid out."""
    try:
        tool_input = json.loads(text)
        # Python reads numbers that JSON has not, and whoever reads ours would choke on them.
        json.dumps(tool_input, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    level = [tool_input]
    for _ in range(_DEEPEST_INPUT):
        nests = [each for each in level if isinstance(each, dict | list)]
        level = [value for nest in nests for value in (nest.values() if isinstance(nest, dict) else nest)]
    return tool_input if isinstance(tool_input, dict) and not level else None


def _update(record: Request, report: dict[str, Any], sent: dict[str, Any] | None) -> None:
    decision = record["decision"]
    if report["state"] != "pending":
        record |= {key: report[key] for key in ("state", "surface", "note")}
        record |= {"settled": clock.now(), "decision": None, "lost_choice": ""}
        wanted = decision and (answering.STATES[decision["choice"]], relayed.SURFACE)
        if wanted == (report["state"], report["surface"]):
            record |= {"is_ours": True, "surface": decision["surface"]}
        elif decision:
            record["lost_choice"] = decision["choice"]
    elif decision and decision == sent:
        refusal = report["refusal"] or "It gave no reason."
        record |= {"decision": None, "lost_choice": decision["choice"], "refusal": refusal}


def _tell(ctx: Context, machine: str, record: Request, *, is_heard: bool) -> None:
    """What became of the owner's decision."""
    agent, state, summary = f"{record['agent']}@{machine}", record["state"], record["summary"]
    if record["is_ours"]:
        facts = {"id": f"{record['id']}@{machine}", "agent": agent, "state": state}
        journal.record(ctx.store, DECIDED, facts | {"text": f"{state.replace('_', ' ')}: {summary}"})
    elif not is_heard:
        outcome = view.outcome_of(record | {"machine": machine, "outage": "", "is_listed": True})
        mailbox.post(ctx, TOMVILLE, addresses.OWNER, f"{outcome}\n{agent} had asked: {summary}", "link")
