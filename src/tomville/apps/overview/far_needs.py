"""What the machines have for Needs you."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere, roster
from tomville.apps.messages import crossing
from tomville.apps.requests import ledger, mirror, view

Need = dict[str, Any]

_COMMANDS = {"draft": "tmv email draft show", "help": "tmv browser help-done"}


def waiting(ctx: Context) -> list[Need]:
    needs = []
    for link in elsewhere.links(ctx):
        machine = link["machine"]
        requests = {request["id"]: request for request in mirror.of_link(ctx, link)}
        for seen in link["seen"]["needs_you"]:
            request = requests.pop(f"{seen['id']}@{machine}", None) if seen["kind"] == "request" else None
            if seen["kind"] == "message" and not _is_stranded(ctx, link, seen):
                continue
            if not request or request["state"] == "pending":
                need = _need_of(request) if request else _reworded(seen, machine)
                needs.append(need | {"machine": machine, "holds_up": seen["holds_up"]})
    return needs


def _is_stranded(ctx: Context, link: elsewhere.Link, message: Need) -> bool:
    """Whether the link went before the message had been copied into this inbox."""
    if link["state"] == "linked":
        return False
    from tomville.apps.machines import owner_mail

    return not crossing.has_taken(ctx, link["machine"], owner_mail.key_of(message["id"], message["since"]))


def _need_of(request: mirror.Request) -> Need:
    need = ledger.need_of(request)
    if queued := view.queued_choice(request):
        need |= {"queued": queued, "text": f"({view.label_of(request, queued)} is queued) {need['text']}"}
    return need


def _reworded(seen: Need, machine: str) -> Need:
    """No kind or id is passed on that a surface would look up in this ville."""
    kind, agent, text = seen["kind"], f"{seen['agent']}@{machine}", seen["text"]
    if kind == "request":
        # Its input has yet to come, so there is nothing to answer.
        kind, text = "blocked", f"asks: {text}"
    elif kind == "message":
        kind, text = "elsewhere", f"wrote: {text} (it comes to your inbox with the link)"
    elif kind == "crashed":
        text = roster.crash_advice(agent)
    elif kind not in ("blocked", "undelivered"):
        how = f": `{_COMMANDS[kind]} {seen['id']}`" if kind in _COMMANDS else ""
        kind, text = "elsewhere", f"{text} (on {machine}{how})"
    need = {"kind": kind, "agent": agent, "text": text, "since": seen["since"]}
    return need | {"id": f"{seen['id']}@{machine}"} if kind == "elsewhere" else need
