"""A request as every surface shows it."""

import json
from typing import Any

from tomville.actions.context import Context
from tomville.apps.requests import ledger, vault
from tomville.apps.requests.ledger import Request
from tomville.base import clock
from tomville.runtimes import asking, tool_input
from tomville.runtimes.asking import Asked

_HAND_BACK = "Answer at the terminal instead"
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
    "link": " from another machine",
}


def brief(request: Request) -> dict[str, Any]:
    kind: str = request["kind"]
    subject = {"permission": request["tool"], "safety": "safety block"}.get(kind, kind)
    return {
        key: request[key] for key in ("id", "agent", "kind", "tool", "state", "folder", "summary", "note")
    } | {
        "machine": request.get("machine"),
        "queued": queued_choice(request),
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


def queued_choice(request: Request) -> str | None:
    """What the owner has chosen, and its machine has yet to confirm."""
    return request["decision"]["choice"] if request.get("decision") else None


def whole(ctx: Context, request: Request) -> dict[str, Any]:
    asked = asked_of(ctx, request)
    if not asked:
        parts = [{"label": "Input", "format": "text", "text": "It was too large or too old to keep."}]
        return brief(request) | {"input": None, "parts": parts, "questions": []}
    return brief(request) | {
        "input": asked.input,
        "parts": tool_input.parts_of(asked),
        "questions": questions_of(request, asked),
    }


def asked_of(ctx: Context, request: Request) -> Asked | None:
    given = _input_of(ctx, request)
    if not isinstance(given, dict):
        return None
    return Asked(
        request["kind"], request["tool"], given, request["folder"], reason=request["blocked_because"]
    )


def _input_of(ctx: Context, request: Request) -> object:
    if "machine" in request:
        from tomville.apps.requests import mirror

        return mirror.input_of(ctx, request)
    given = vault.input_of(ctx.ville, request["id"])
    # A settled request's record may have gone a moment ago. What can be allowed never comes from the store.
    if given or (request["is_genuine"] and request["state"] == "pending"):
        return given
    return json.loads(ctx.store.value("SELECT input FROM requests WHERE id = ?", request["id"]) or "null")


def questions_of(request: Request, asked: Asked) -> list[dict[str, Any]]:
    if asked.kind != "question":
        return []
    if asked.tool:
        return asking.questions_of(asked.input)
    return [{"question": request["summary"], "header": "", "multi": False, "options": []}]


def choices_of(request: Request) -> dict[str, str]:
    """What the owner can do about it from here. A button that cannot work is worse than none."""
    is_out_of_reach = ledger.has_dialog(request) and not request["held"]
    if request["state"] != "pending" or not request["is_genuine"] or is_out_of_reach:
        return {}
    choices = _CHOICES[request["kind"]] | ({"handback": _HAND_BACK} if ledger.hides_dialog(request) else {})
    if "machine" not in request:
        return choices
    return {choice: label for choice, label in choices.items() if _is_open_from_afar(request, choice)}


def _is_open_from_afar(request: Request, choice: str) -> bool:
    if not request["is_listed"]:
        return False
    if queued := queued_choice(request):
        # A no can still overtake whatever else is queued.
        return choice == "deny" and queued != "deny"
    return request["has_input"] or choice in ("deny", "handback")


def outcome_of(request: Request) -> str:
    if "machine" in request:
        return _far_outcome(request)
    return _standing(request) if request["state"] == "pending" else _ending(request)


def _far_outcome(request: Request) -> str:
    machine, outage = request["machine"], request["outage"]
    lost = request["lost_choice"] and label_of(request, request["lost_choice"])
    if request["state"] != "pending":
        ending = _ending(request, "" if request["is_ours"] else f" on {machine}")
        return f"Too late for your {lost}. {ending}" if lost else ending
    if queued := queued_choice(request):
        said = f"Your {label_of(request, queued)} is queued, and counts once {machine} confirms it."
    elif lost:
        said = f"{machine} refused your {lost}: {request['refusal']}"
    elif request["is_listed"]:
        said = _standing(request)
    else:
        said = f"It has ended on {machine}, which has yet to say how."
    return f"{said} {outage[0].upper()}{outage[1:]}." if outage else said


def label_of(request: Request, choice: str) -> str:
    return f"“{_CHOICES[request['kind']].get(choice, _HAND_BACK)}”"


def _ending(request: Request, place: str = "") -> str:
    state = request["state"]
    what = _OWN_OUTCOMES.get((request["kind"], state)) or _OUTCOMES.get(state, "Settled")
    note = f": {request['note']}" if request["note"] else "."
    return what + _SURFACES.get(request["surface"], "") + place + note


def _standing(request: Request) -> str:
    if not ledger.has_dialog(request):
        return "Waiting for you."
    if not request["held"]:
        return "Waiting at the terminal."
    return (
        "Held for you, with no dialog at the terminal."
        if request["withheld"]
        else "Waiting for you, here or at the terminal."
    )
