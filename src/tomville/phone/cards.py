"""A request as messages in the chat: its sheets, which never change, and their feet and buttons, which do."""

from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.requests import ladder, prose, vault, view
from tomville.apps.requests.ledger import Request
from tomville.base import clock
from tomville.base.text import one_line
from tomville.phone import markdown, pages
from tomville.phone.memory import Buttons
from tomville.phone.pages import Page, Span
from tomville.runtimes.tool_input import visible

Card = dict[str, Any]
Sheet = dict[str, Any]

_ICONS = {"permission": "🔐", "plan": "📋", "question": "❓", "safety": "🛑"}
_CHOICE_MARKS = {"allow": "✅", "deny": "❌", "answer": "📨", "handback": "⌨️"}
_OUTCOME_MARKS = {"allowed": "✅", "answered": "✅", "denied": "❌", "timed_out": "⌛", "cancelled": "🚫"}
_LANGUAGES = {"command": "pre:bash", "diff": "pre:diff", "json": "pre:json", "text": "pre"}
_HINTS = {
    "permission": "Reply to deny with a reason.",
    "plan": "Reply to send it back with your reason.",
    "safety": "Reply to leave it, and tell the agent why.",
    "question": "Reply to answer in your own words.",
}
_MOST_OPTIONS = 20
_NOTE_CHARACTERS = 150
_LONGEST_TAG = 36


class Face(NamedTuple):
    page: Page
    buttons: Buttons


def make(ctx: Context, request: Request) -> Card:
    """`request` must be genuine: then all of this comes from its hook's own record."""
    whole = view.whole(ctx, request)
    sheets = _lay_out(whole, only_keys=False)
    characters = sum(len(part["text"]) for part in whole["parts"])
    is_whole = len(sheets) <= pages.MOST_PAGES and characters <= pages.MOST_CHARACTERS
    if is_whole and whole["kind"] != "question":
        sheets[-1]["hides_words"] = sheets != _lay_out(whole, only_keys=True)
    return {
        "id": request["id"],
        "agent": request["agent"],
        "is_whole": is_whole,
        "sheets": sheets if is_whole else sheets[:1],
        "form": [
            {
                "multi": question["multi"],
                "labels": [option["label"] for option in question["options"]][:_MOST_OPTIONS],
                "picks": [],
                "typed": "",
            }
            for question in _form_of(whole)
        ],
    }


def tag_of(request_id: str) -> str:
    """Its name on a button, which holds only 64 bytes."""
    return request_id if len(request_id) <= _LONGEST_TAG else vault.digest(request_id)[:_LONGEST_TAG]


def uncovered(ctx: Context, request: Request) -> list[Sheet]:
    """The request once more, with masks on nothing but random keys."""
    return _lay_out(view.whole(ctx, request), only_keys=True)


def may_agree(card: Card, last: Sheet) -> bool:
    """Whether the owner has been shown all that they would agree to, once this last sheet is in the chat."""
    return bool(card["is_whole"]) and not last["hides_words"]


def answers_of(card: Card) -> list[str]:
    """One for each question of its form; empty where none is given yet."""
    return [
        ", ".join(filter(None, [*(field["labels"][pick] for pick in field["picks"]), field["typed"]]))
        for field in card["form"]
    ]


def face(ctx: Context, card: Card, index: int, request: Request | None) -> Face:
    """How one sheet should look now. `request` is None if the store no longer has it."""
    sheet, is_last = card["sheets"][index], index == len(card["sheets"]) - 1
    page: Page = list(sheet["page"])
    if not request or request["state"] != "pending":
        return Face(page + _outcome(request) if is_last else page, [])
    choices = view.choices_of(request) if ladder.may_answer(ctx, "telegram") else {}
    buttons: list[list[tuple[str, str]]] = []
    if "answer" in choices and card["is_whole"] and sheet["has_options"]:
        field = card["form"][sheet["question"]]
        buttons += _options(tag_of(card["id"]), sheet["question"], field)
        page += [(f"\n\n✏️ {_brief(field['typed'])}", "")] * bool(field["typed"])
    if is_last:
        page += _standing(card, sheet, request, may_answer=bool(choices))
        buttons += _choices(card, sheet, choices) + _switch(ctx, request)
    return Face(page, buttons)


def _form_of(whole: dict[str, Any]) -> list[dict[str, Any]]:
    return list(whole["questions"]) if whole["tool"] else []


def _lay_out(whole: dict[str, Any], *, only_keys: bool) -> list[Sheet]:
    heading, questions = f"{_ICONS[whole['kind']]} {whole['title']}", _form_of(whole)
    # A form's questions get a sheet each, so that a reply belongs to one of them.
    parts = [part for part in whole["parts"] if not questions or part["format"] != "text"]
    blocks = [_part(part, is_asking=not whole["tool"], only_keys=only_keys) for part in parts]
    if whole["kind"] in ("permission", "safety"):
        blocks.append([("In ", ""), (whole["folder"], "code")])
    body = [span for block in blocks for span in (("\n\n", ""), *block)][1:]
    sheets = _sheets(pages.compose(heading, body, only_keys=only_keys), None) if body else []
    for index, question in enumerate(questions):
        count = f" {index + 1} of {len(questions)}" * (len(questions) > 1)
        sheets += _sheets(pages.compose(heading + count, _question(question)), index)
    return sheets


def _sheets(cut: list[Page], question: int | None) -> list[Sheet]:
    return [
        {
            "page": page,
            "question": question,
            "has_options": question is not None and page is cut[-1],
            # Of the last sheet: a mask, here or before, covers what a reader might have understood.
            "hides_words": False,
            # The chat's message, once it is sent, and a digest of how it was last drawn.
            "message": 0,
            "drawn": "",
        }
        for page in cut
    ]


def _part(part: dict[str, str], *, is_asking: bool, only_keys: bool) -> list[Span]:
    text = part["text"][: pages.MOST_CHARACTERS]
    if is_asking:
        return markdown.styled(text, prose.questions_in(text))
    style = _LANGUAGES.get(part["format"])
    shown = [(text, style)] if style else markdown.styled(text, only_keys=only_keys)
    return [(part["label"], "italic"), ("\n", ""), *shown]


def _question(question: dict[str, Any]) -> list[Span]:
    def shown(text: str) -> str:
        return visible(text[: pages.MOST_CHARACTERS])

    spans = [(shown(question["question"]), "bold"), (" (choose any)" * question["multi"], "")]
    for option in question["options"]:
        described = ": ".join(filter(None, (option["label"], option["description"])))
        spans.append((f"\n• {shown(described)}", ""))
    return spans


def _options(tag: str, question: int, field: dict[str, Any]) -> list[list[tuple[str, str]]]:
    marks = "☐☑" if field["multi"] else "○◉"
    return [
        [(f"{marks[pick in field['picks']]} {_brief(label, 60)}", f"pick {tag} {question} {pick}")]
        for pick, label in enumerate(field["labels"])
    ]


def _choices(card: Card, last: Sheet, choices: dict[str, str]) -> list[list[tuple[str, str]]]:
    # A question in words is answered by a reply, and what was not shown whole cannot be approved.
    withheld = ["answer"] * (not card["form"]) + ["allow", "answer"] * (not may_agree(card, last))
    labels = choices | {"answer": "Submit answers"}
    buttons = {
        choice: (f"{_CHOICE_MARKS[choice]} {labels[choice]}", f"{choice} {tag_of(card['id'])}")
        for choice in choices
        if choice not in withheld
    }
    alone = [buttons.pop("handback")] if "handback" in buttons else []
    uncover = (
        [("👁 Show the masked words", f"uncover {tag_of(card['id'])}")]
        if "allow" in choices and last["hides_words"]
        else []
    )
    return [row for row in (uncover, list(buttons.values()), alone) if row]


def _switch(ctx: Context, request: Request) -> list[list[tuple[str, str]]]:
    """One tap changes how the next request of this sort is treated."""
    if not request["withheld"] or request["kind"] != "permission" or not ladder.may_answer(ctx, "telegram"):
        return []
    whose = "sub-agents" if request["subagent"] else "Codex and sub-agents"
    mode, tag = ladder.of_machine(ctx, request.get("machine")), tag_of(request["id"])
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


def is_urgent(request: Request) -> bool:
    """Whether an agent stands still for an answer that the chat can give."""
    return bool(request["held"])
