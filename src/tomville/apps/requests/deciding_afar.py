"""The owner's decision on another machine's request. It is queued first, and counts once that confirms it."""

from contextlib import suppress
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.machines import calls
from tomville.apps.machines.failures import NoAnswer
from tomville.apps.requests import answering, ladder, mirror, relaying, view
from tomville.apps.requests.mirror import Request
from tomville.base import limits
from tomville.base.errors import Conflict, Problem
from tomville.store import journal

# Past this the owner is told that it is queued, and the keeper goes on trying.
_PATIENCE_SECONDS = 10


def decide(
    ctx: Context, address: str, choice: str, *, reason: str = "", answers: list[str] | None = None
) -> dict[str, Any]:
    address = address.strip().lower()
    bare_id, _, place = address.partition("@")
    machine = calls.machine_named(ctx, place)
    ladder.check_may_answer(ctx)
    limits.check_text(reason + "".join(answers or []), "answer")
    with mirror.changing(ctx, place) as kept:
        request = mirror.find(ctx, address)
        _check_open_to(request, choice)
        asked = view.asked_of(ctx, request)
        questions = view.questions_of(request, asked) if asked else []
        decision = {
            "choice": choice,
            "reason": reason,
            "answers": answering.as_offered(questions, answers or []) if choice == "answer" else [],
            "seen": answering.version_of(asked) if asked else "",
            "surface": ctx.dialogue.surface,
        }
        if ctx.dry_run:
            return view.brief(request | {"decision": decision})
        kept[bare_id] |= {"decision": decision, "lost_choice": "", "refusal": ""}
    try:
        # The bot would hear nothing else meanwhile, and its card says how it went.
        if ctx.dialogue.surface != "telegram" and not elsewhere.is_cut_off(ctx, place):
            patience = min(machine.patience, _PATIENCE_SECONDS)
            with suppress(NoAnswer):
                relaying.exchange(ctx, machine, [bare_id], owner_waits=patience)
    except Problem as problem:
        raise Problem(problem.code, f"{problem.message} Your decision stays queued.") from None
    finally:
        journal.record(ctx.store, mirror.CHANGED, {"machine": place})
        ctx.start_keeper()
    request = mirror.find(ctx, address)
    if not (request["is_ours"] or request["decision"]):
        code = "request_refused" if request["state"] == "pending" else "request_settled"
        raise Conflict(code, view.outcome_of(request))
    return view.brief(request)


def _check_open_to(request: Request, choice: str) -> None:
    name, choices = f"Request {request['id']}", view.choices_of(request)
    if request["state"] == "pending" and choice not in choices:
        if request["decision"]:
            raise Conflict("request_decided", f"{name} is decided already. {view.outcome_of(request)}")
        if not request["is_listed"]:
            raise Conflict("request_settled", f"{name} is over. {view.outcome_of(request)}")
        if choices and not request["has_input"] and choice in ("allow", "answer"):
            cause = f"{name} is too large to show here, so only {request['machine']} can approve it."
            raise Problem("not_shown", cause)
    answering.check_open_to(request, choice)
