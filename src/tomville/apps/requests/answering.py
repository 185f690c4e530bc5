"""Carries out the owner's decision on a request."""

import json
from typing import Any

from tomville.actions.context import Context
from tomville.apps.messages import addresses, mailbox
from tomville.apps.requests import holding, ladder, ledger, terminal, vault, view
from tomville.apps.requests.ledger import Outcome, Request
from tomville.base import limits
from tomville.base.errors import Conflict, Problem, WrongUsage
from tomville.base.text import clean, counted
from tomville.runtimes.asking import Asked

STATES: dict[str, Outcome] = {
    "allow": "allowed",
    "deny": "denied",
    "answer": "answered",
    "handback": "handed_back",
}
_INPUT_IN_RETRY = 4000


def decide(
    ctx: Context,
    request_id: str,
    choice: str,
    *,
    reason: str = "",
    answers: list[str] | None = None,
    seen: str | None = None,
    surface: str = "",
) -> dict[str, Any]:
    """`seen` is the version of it that the owner was shown on another machine."""
    surface = surface or ctx.dialogue.surface
    ladder.check_may_answer(ctx)
    limits.check_text(reason + "".join(answers or []), "answer")
    if not ctx.dry_run:
        # The terminal may have answered a moment ago, and the keeper not have noticed yet.
        terminal.review(ctx, ledger.find(ctx, request_id)["agent"])
    with ctx.store.transaction():
        request = ledger.find(ctx, request_id)
        _check_is_awaited(ctx, request)
        check_open_to(request, choice)
        asked = view.asked_of(ctx, request) or Asked(request["kind"], request["tool"], {})
        if choice in ("allow", "answer") and seen not in (None, version_of(asked)):
            raise Conflict("request_differs", f"Request {request['id']} is not what you were shown.")
        chosen = as_offered(view.questions_of(request, asked), answers or []) if choice == "answer" else []
        state = STATES[choice]
        ledger.settle(ctx, request, state, reason.strip() or "; ".join(chosen), surface=surface)
        if not ledger.has_dialog(request):
            _write_back(ctx, request, asked, choice, reason.strip() or "".join(chosen), surface)
        elif choice in ("allow", "answer") and not ctx.dry_run:
            vault.sign(ctx.ville, request["id"], state, chosen)
        elif not ctx.dry_run:
            # An earlier allow may have been signed and then failed to commit.
            vault.revoke(ctx.ville, request["id"])
        if ledger.has_dialog(request) and choice != "handback":
            # Its hook takes a moment to notice, in which the agent would be back in Needs you as blocked.
            holding.release_agent(ctx, request["agent"], goes_on=True)
        settled = view.brief(ledger.find(ctx, request_id))
    if not ctx.dry_run:
        mailbox.write_copy(ctx)
    return settled


def version_of(asked: Asked) -> str:
    return vault.digest([asked.kind, asked.tool, asked.folder, asked.input])


def _check_is_awaited(ctx: Context, request: Request) -> None:
    if request["state"] == "pending" and request["held"] and not vault.is_awaited(ctx.ville, request["id"]):
        why = f"{request['agent']} has stopped waiting for an answer from here"
        raise Conflict("request_settled", f"Request {request['id']} is over: {why}.")


def check_open_to(request: Request, choice: str) -> None:
    name, agent = f"Request {request['id']}", request["agent"]
    if request["state"] != "pending":
        raise Conflict("request_settled", f"{name} is settled already. {view.outcome_of(request)}")
    choices = view.choices_of(request)
    if not choices:
        mode = f"tmv mode --machine {request['machine']}" if "machine" in request else "tmv mode"
        raise Problem(
            "not_held",
            f"{name} is not held, so only its terminal can answer it: tmv open {agent}. See `{mode}`.",
        )
    # Its dialog is open already, but the hold can be given up all the same.
    if choice not in choices and not (choice == "handback" and request["held"]):
        offered = " or ".join(f"`tmv request {action}`" for action in choices)
        raise Problem("wrong_answer", f"{name} is a {request['kind']}, which takes {offered}.")


def as_offered(questions: list[dict[str, Any]], answers: list[str]) -> list[str]:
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


def _write_back(ctx: Context, request: Request, asked: Asked, choice: str, text: str, surface: str) -> None:
    """No hook waits for these, so the decision goes to the agent as a message."""
    if choice == "allow":
        given = json.dumps(asked.input, ensure_ascii=False)
        what = f"{asked.tool} {given}" if len(given) <= _INPUT_IN_RETRY else request["summary"]
        text = f"I approve the action that the safety check blocked. Please retry it, unchanged: {what}"
    if text:
        mailbox.post(ctx, addresses.OWNER, request["agent"], clean(text), surface)
