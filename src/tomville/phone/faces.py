"""How a card's sheets look at this moment: the foot that says how its request stands, and the buttons."""

from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.requests import ladder, view
from tomville.apps.requests.ledger import Request
from tomville.base import clock
from tomville.base.text import one_line
from tomville.phone import cards, pages
from tomville.phone.cards import Card, Sheet
from tomville.phone.memory import Buttons
from tomville.phone.pages import Page, Span

_CHOICE_MARKS = {"allow": "✅", "deny": "❌", "answer": "📨", "handback": "⌨️"}
_OUTCOME_MARKS = {"allowed": "✅", "answered": "✅", "denied": "❌", "timed_out": "⌛", "cancelled": "🚫"}
_HINTS = {
    "permission": "Reply to deny with a reason.",
    "plan": "Reply to send it back with your reason.",
    "safety": "Reply to leave it, and tell the agent why.",
    "question": "Reply to answer in your own words.",
}
_NOTE_CHARACTERS = 150


class Face(NamedTuple):
    page: Page
    buttons: Buttons


def of_sheet(ctx: Context, card: Card, index: int, request: Request | None) -> Face:
    """How one sheet should look now. `request` is None if the store no longer has it."""
    sheet, is_last = card["sheets"][index], index == len(card["sheets"]) - 1
    page: Page = list(sheet["page"])
    if not request or request["state"] != "pending":
        return Face(page + _outcome(request) if is_last else page, [])
    choices = view.choices_of(request) if ladder.may_answer(ctx, "telegram") else {}
    buttons: list[list[tuple[str, str]]] = []
    if "answer" in choices and card["is_whole"] and sheet["has_options"]:
        field = card["form"][sheet["question"]]
        buttons += _options(cards.tag_of(card["id"]), sheet["question"], field)
        if field["typed"]:
            page.append((f"\n\n✏️ {_brief(field['typed'])}", ""))
    if is_last:
        page += _standing(card, sheet, request, may_answer=bool(choices))
        buttons += _choices(card, sheet, choices) + _switch(ctx, request)
    return Face(page, buttons)


def _options(tag: str, question: int, field: dict[str, Any]) -> list[list[tuple[str, str]]]:
    marks = "☐☑" if field["multi"] else "○◉"
    return [
        [(f"{marks[pick in field['picks']]} {_brief(label, 60)}", f"pick {tag} {question} {pick}")]
        for pick, label in enumerate(field["labels"])
    ]


def _choices(card: Card, last: Sheet, choices: dict[str, str]) -> list[list[tuple[str, str]]]:
    tag, labels = cards.tag_of(card["id"]), choices | {"answer": "Submit answers"}
    # A question in words is answered by a reply, and what was not shown whole cannot be approved.
    may_agree = cards.may_agree(card, last)
    is_offered = {"allow": may_agree, "answer": may_agree and bool(card["form"])}
    buttons = {
        choice: (f"{_CHOICE_MARKS[choice]} {labels[choice]}", f"{choice} {tag}")
        for choice in choices
        if is_offered.get(choice, True)
    }
    alone = [buttons.pop("handback")] if "handback" in buttons else []
    may_uncover = "allow" in choices and last["hides_words"]
    uncover = [("👁 Show the masked words", f"uncover {tag}")] if may_uncover else []
    return [row for row in (uncover, list(buttons.values()), alone) if row]


def _switch(ctx: Context, request: Request) -> list[list[tuple[str, str]]]:
    """One tap changes how the next request of this sort is treated."""
    if not request["withheld"] or request["kind"] != "permission" or not ladder.may_answer(ctx, "telegram"):
        return []
    whose = "sub-agents" if request["subagent"] else "Codex and sub-agents"
    mode, tag = ladder.of_machine(ctx, request.get("machine")), cards.tag_of(request["id"])
    if mode == "all" and request["held"]:
        return [[(f"Stop holding {whose}", f"switch {tag} full")]]
    if mode == "full" and not request["held"]:
        return [[(f"Hold {whose} from now on", f"switch {tag} all")]]
    return []


def _standing(card: Card, last: Sheet, request: Request, *, may_answer: bool) -> list[Span]:
    if view.queued_choice(request):
        return [("\n\n", ""), (f"⏳ {_waiting(request)}", "bold")]
    lines = []
    if not card["is_whole"]:
        lines.append(f"Too long to show whole, so not to be approved here: tmv request show {card['id']}")
    if may_answer and last["hides_words"]:
        lines.append(
            "A masked word could change what this does. To approve it, first have the words sent here. "
            f"Or read it at the computer: tmv request show {card['id']}"
        )
    if may_answer:
        until = request["expires"] and f" Held until {clock.local(clock.stamp(request['expires']))}."
        lines += [_waiting(request) + (until or ""), _HINTS[request["kind"]]]
    elif not request["tool"]:
        lines.append("Reply to answer.")
    elif view.choices_of(request):
        lines.append("Waiting for you at the computer. Approvals from the phone are off.")
    else:
        lines.append(_waiting(request))
    return [("\n\n", ""), ("\n".join(lines), "italic")]


def _waiting(request: Request) -> str:
    return _brief(view.outcome_of(request), 2 * _NOTE_CHARACTERS)


def _outcome(request: Request | None) -> list[Span]:
    if not request:
        return [("\n\n", ""), ("🚫 Cancelled.", "bold")]
    mark = _OUTCOME_MARKS.get(request["state"], "⌨️")
    return [("\n\n", ""), (f"{mark} {_brief(view.outcome_of(request))}", "bold")]


def _brief(text: str, limit: int = _NOTE_CHARACTERS) -> str:
    return one_line(pages.safe(text), limit)
