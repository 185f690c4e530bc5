"""This ville's side of a follower's call: it takes that owner's decisions, and tells of its requests."""

import json
import time
from contextlib import suppress
from typing import Any

from tomville.actions.context import Context
from tomville.apps.machines import forms, wire
from tomville.apps.requests import answering, ledger, vault, view
from tomville.base import clock, limits
from tomville.base.errors import Problem

MOST_AT_ONCE = 8
SURFACE = "link"

REQUEST_ID = forms.matching(r"[0-9a-f]{12}")

_TEXT = forms.text(limits.TEXT_BYTES)
_DECISION = forms.record(
    {
        "choice": forms.one_of("", *answering.STATES),
        "reason": _TEXT,
        "answers": forms.listed(_TEXT, 100),
        "seen": forms.line(64),
    }
)
_ITEMS = forms.listed(
    forms.record({"id": REQUEST_ID, "wants_input": forms.flag, "decision": _DECISION}), MOST_AT_ONCE
)
_HOOK_SECONDS = 2


def answer(ctx: Context, bag: str) -> dict[str, Any]:
    """A request that this ville does not have is left out."""
    reports = []
    for item in _ITEMS(wire.request_in(bag).get("requests")):
        try:
            reports.append(_report(ctx, item))
        except Problem as problem:
            if problem.code != "unknown_request":
                raise
    return {"requests": reports}


def _report(ctx: Context, item: dict[str, Any]) -> dict[str, Any]:
    refusal = _obey(ctx, item["id"], item["decision"]) if item["decision"]["choice"] else ""
    request, given = _as_its_hook_left_it(ctx, item["id"]), ""
    # An agent can write any row, and a damaged one must not keep the others from being told.
    with suppress(ValueError, TypeError, RecursionError):
        if item["wants_input"] and (asked := view.asked_of(ctx, request)):
            given = json.dumps(asked.input)
    return request | {
        **{key: bool(request[key]) for key in ("held", "withheld")},
        **{key: str(request[key])[: limits.TEXT_BYTES // 8] for key in ("note", "blocked_because")},
        # Spans and not times, since two machines' clocks may differ.
        "age": _milliseconds(request["opened"], clock.now()),
        "hold": _milliseconds(request["opened"], request["expires"]),
        # As text, so that nothing on the way tidies a character of it.
        "input": given if len(given) <= limits.TEXT_BYTES else "",
        "refusal": refusal,
    }


def _obey(ctx: Context, request_id: str, decision: dict[str, Any]) -> str:
    """Returns why it was not carried out. A request settles once, so one that comes again does nothing."""
    try:
        answering.decide(ctx, request_id, **decision, surface=SURFACE)
    except Problem as problem:
        if problem.code.startswith("store_"):
            raise
        return problem.message
    return ""


def _as_its_hook_left_it(ctx: Context, request_id: str) -> ledger.Request:
    """The hook is about to put right an outcome that was forged in the store."""
    request, deadline = ledger.find(ctx, request_id), time.monotonic() + _HOOK_SECONDS
    if request["state"] == "pending" or ctx.dry_run:
        return request
    while vault.is_awaited(ctx.ville, request_id) and time.monotonic() < deadline:
        time.sleep(0.01)
    return ledger.find(ctx, request_id)


def _milliseconds(start: object, end: object) -> int:
    if isinstance(start, float) and isinstance(end, float) and 0 < end - start < 1e9:
        return int((end - start) * 1000)
    return 0
