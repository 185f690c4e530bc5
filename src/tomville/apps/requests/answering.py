"""Carries out the owner's decision on a request."""

import json
from typing import Any

from tomville.actions.context import Context
from tomville.apps.messages import addresses, mailbox
from tomville.apps.requests import ladder, ledger, terminal, vault, view
from tomville.apps.requests.ledger import Outcome, Request
from tomville.base import limits
from tomville.base.errors import Conflict, Problem, WrongUsage
from tomville.base.text import clean, counted
from tomville.runtimes.asking import Asked

_STATES: dict[str, Outcome] = {
    "allow": "allowed",
    "deny": "denied",
    "answer": "answered",
    "handback": "handed_back",
}
_INPUT_IN_RETRY = 4000


def decide(
    ctx: Context, request_id: str, choice: str, *, reason: str = "", answers: list[str] | None = None
) -> dict[str, Any]:
    ladder.check_may_answer(ctx)
    limits.check_text(reason + "".join(answers or []), "answer")
    if not ctx.dry_run:
        # The terminal may have answered a moment ago, and the keeper not have noticed yet.
        terminal.review(ctx, ledger.find(ctx, request_id)["agent"])
    with ctx.store.transaction():
        request = ledger.find(ctx, request_id)
        _check_open_to(ctx, request, choice)
        asked = view.asked_of(ctx, request) or Asked(request["kind"], request["tool"], {})
        chosen = _as_offered(view.questions_of(request, asked), answers or []) if choice == "answer" else []
        state = _STATES[choice]
        ledger.settle(ctx, request, state, reason.strip() or "; ".join(chosen), surface=ctx.dialogue.surface)
        if not ledger.has_dialog(request):
            _write_back(ctx, request, asked, choice, reason.strip() or "".join(chosen))
        elif choice in ("allow", "answer") and not ctx.dry_run:
            vault.sign(ctx.ville, request["id"], state, chosen)
        elif not ctx.dry_run:
            # An earlier allow may have been signed and then failed to commit.
            vault.revoke(ctx.ville, request["id"])
        settled = view.brief(ledger.find(ctx, request_id))
    if not ctx.dry_run:
        mailbox.write_copy(ctx)
    return settled


def _check_open_to(ctx: Context, request: Request, choice: str) -> None:
    name, agent = f"Request {request['id']}", request["agent"]
    if request["state"] != "pending":
        raise Conflict("request_settled", f"{name} is settled already. {view.outcome_of(request)}")
    if request["held"] and not vault.is_awaited(ctx.ville, request["id"]):
        raise Conflict(
            "request_settled", f"{name} is over: {agent} has stopped waiting for an answer from here."
        )
    choices = view.choices_of(request)
    if not choices:
        raise Problem(
            "not_held",
            f"{name} is not held, so only its terminal can answer it: tmv open {agent}. See `tmv mode`.",
        )
    # Its dialog is open already, but the hold can be given up all the same.
    if choice not in choices and not (choice == "handback" and request["held"]):
        offered = " or ".join(f"`tmv request {action}`" for action in choices)
        raise Problem("wrong_answer", f"{name} is a {request['kind']}, which takes {offered}.")


def _as_offered(questions: list[dict[str, Any]], answers: list[str]) -> list[str]:
    """One answer for each question, with options spelled as the agent spelled them."""
    answers = [clean(answer).strip() for answer in answers]
    if len(questions) == 1 and answers:
        answers = [(", " if questions[0]["multi"] else " ").join(answers)]
    if len(answers) != len(questions) or not all(answers) or not questions:
        asked = " ".join(question["question"] for question in questions)
        raise WrongUsage(f"Give {counted(len(questions), 'answer')}, in order, to: {asked}")
    return [_spelled(question, answer) for question, answer in zip(questions, answers, strict=True)]


def _spelled(question: dict[str, Any], answer: str) -> str:
    labels = [option["label"] for option in question["options"]]
    spelling = {label.casefold(): label for label in labels} | {label: label for label in labels}
    for picks in ([answer], answer.split(",") if question["multi"] else []):
        found = [spelling.get(pick.strip()) or spelling.get(pick.strip().casefold()) for pick in picks]
        if found and all(found):
            return ", ".join(filter(None, found))
    return answer


def _write_back(ctx: Context, request: Request, asked: Asked, choice: str, text: str) -> None:
    """No hook waits for these, so the decision goes to the agent as a message."""
    if choice == "allow":
        given = json.dumps(asked.input, ensure_ascii=False)
        what = f"{asked.tool} {given}" if len(given) <= _INPUT_IN_RETRY else request["summary"]
        text = f"I approve the action that the safety check blocked. Please retry it, unchanged: {what}"
    if text:
        mailbox.post(ctx, addresses.OWNER, request["agent"], clean(text), ctx.dialogue.surface)
