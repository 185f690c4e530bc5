"""What the machines have for Needs you. Their mail to the owner is in this ville's inbox by then."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere, roster
from tomville.apps.requests import mirror, view

Need = dict[str, Any]

_COMMANDS = {"draft": "tmv email draft show", "help": "tmv browser help-done"}


def waiting(ctx: Context) -> list[Need]:
    needs = []
    for link in elsewhere.links(ctx):
        machine = link["machine"]
        requests = {request["id"]: request for request in mirror.of_link(ctx, link)}
        for seen in link["seen"]["needs_you"]:
            request = requests.pop(f"{seen['id']}@{machine}", None) if seen["kind"] == "request" else None
            if seen["kind"] != "message" and (not request or request["state"] == "pending"):
                need = view.need_of(request) if request else _reworded(seen, machine)
                needs.append(need | {"machine": machine, "holds_up": seen["holds_up"]})
    return needs


def _reworded(seen: Need, machine: str) -> Need:
    """No kind or id is passed on that a surface would look up in this ville."""
    kind, agent, text = seen["kind"], f"{seen['agent']}@{machine}", seen["text"]
    if kind == "request":
        # Its input has yet to come, so there is nothing to answer.
        kind, text = "blocked", f"asks: {text}"
    elif kind == "crashed":
        text = roster.crash_advice(agent)
    elif kind not in ("blocked", "undelivered"):
        how = f": `{_COMMANDS[kind]} {seen['id']}`" if kind in _COMMANDS else ""
        need = {"kind": "elsewhere", "text": f"{text} (on {machine}{how})", "id": f"{seen['id']}@{machine}"}
        return need | {"agent": agent, "since": seen["since"]}
    return {"kind": kind, "agent": agent, "text": text, "since": seen["since"]}
