"""A request as every surface shows it."""

import json
from typing import Any

from tomville.actions.context import Context
from tomville.apps.requests import ledger, vault
from tomville.apps.requests.ledger import Request
from tomville.base import clock
from tomville.runtimes import asking, tool_input
from tomville.runtimes.asking import Asked

HAND_BACK = "Answer at the terminal instead"

_CHOICES = {
    "permission": {"allow": "Allow once", "deny": "Deny"},
    "plan": {"allow": "Approve", "deny": "Send back"},
    "question": {"answer": "Answer", "deny": "Decline"},
    "safety": {"allow": "Approve, retry", "deny": "Leave it"},
}
_OUTCOMES = {
    "allowed": "Allowed",
    "denied": "Denied",
    "answered": "Answered",
    "answered_in_terminal": "Answered at the terminal",
    "handed_back": "Handed back to the terminal",
    "timed_out": "Timed out",
    "cancelled": "Cancelled",
}
_OWN_OUTCOMES = {
    ("plan", "allowed"): "Approved",
    ("plan", "denied"): "Sent back",
    ("question", "denied"): "Declined",
    ("safety", "allowed"): "Approved for a retry",
    ("safety", "denied"): "Left as it is",
}
_SURFACES = {
    "cli": " from the shell",
    "office": " in the office",
    "telegram": " from Telegram",
    "web": " in the browser",
    "api": " through the API",
}


def brief(request: Request) -> dict[str, Any]:
    kind: str = request["kind"]
    subject = {"permission": request["tool"], "safety": "safety block"}.get(kind, kind)
    return {
        key: request[key] for key in ("id", "agent", "kind", "tool", "state", "folder", "summary", "note")
    } | {
        "held": bool(request["held"]),
        "withheld": bool(request["withheld"]),
        "subagent": request["subagent_type"],
        "time": clock.stamp(request["opened"]),
        "expires": clock.stamp(request["expires"]) if request["expires"] else None,
        "settled": clock.stamp(request["settled"]) if request["settled"] else None,
        "title": " · ".join([request["agent"], subject, *(["sub-agent"] if request["subagent"] else [])]),
        "outcome": outcome_of(request),
        "choices": [{"action": action, "label": label} for action, label in choices_of(request).items()],
    }


def whole(ctx: Context, request: Request) -> dict[str, Any]:
    asked = asked_of(ctx, request)
    if not asked:
        parts = [{"label": "Input", "format": "text", "text": "It was too large to keep."}]
        return brief(request) | {"input": None, "parts": parts, "questions": []}
    return brief(request) | {
        "input": asked.input,
        "parts": tool_input.parts_of(asked),
        "questions": questions_of(request, asked),
    }


def asked_of(ctx: Context, request: Request) -> Asked | None:
    given = vault.input_of(ctx.ville, request["id"])
    # A settled request's record may have gone a moment ago. What can be allowed never comes from the store.
    if not given and not (request["is_genuine"] and request["state"] == "pending"):
        given = json.loads(
            ctx.store.value("SELECT input FROM requests WHERE id = ?", request["id"]) or "null"
        )
    if not isinstance(given, dict):
        return None
    return Asked(
        request["kind"], request["tool"], given, request["folder"], reason=request["blocked_because"]
    )


def questions_of(request: Request, asked: Asked) -> list[dict[str, Any]]:
    if asked.kind != "question":
        return []
    if asked.tool:
        return asking.questions_of(asked.input)
    return [{"question": request["summary"], "header": "", "multi": False, "options": []}]


def choices_of(request: Request) -> dict[str, str]:
    """What the owner can do about it from here. A button that cannot work is worse than none."""
    if (
        request["state"] != "pending"
        or not request["is_genuine"]
        or (ledger.has_dialog(request) and not request["held"])
    ):
        return {}
    return _CHOICES[request["kind"]] | (
        {"handback": HAND_BACK} if request["held"] and request["withheld"] else {}
    )


def outcome_of(request: Request) -> str:
    state = request["state"]
    if state != "pending":
        what = _OWN_OUTCOMES.get((request["kind"], state)) or _OUTCOMES.get(state, "Settled")
        return (
            what
            + _SURFACES.get(request["surface"], "")
            + (f": {request['note']}" if request["note"] else ".")
        )
    if not ledger.has_dialog(request):
        return "Waiting for you."
    if not request["held"]:
        return "Waiting at the terminal."
    return (
        "Held for you, with no dialog at the terminal."
        if request["withheld"]
        else "Waiting for you, here or at the terminal."
    )
