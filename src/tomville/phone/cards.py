"""A request as messages in the chat: its sheets, whose words never change. `faces` adds what does."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.requests import prose, vault, view
from tomville.apps.requests.ledger import Request
from tomville.phone import markdown, pages
from tomville.phone.pages import Page, Span
from tomville.runtimes.tool_input import visible

Card = dict[str, Any]
Sheet = dict[str, Any]

_ICONS = {"permission": "🔐", "plan": "📋", "question": "❓", "safety": "🛑"}
_LANGUAGES = {"command": "pre:bash", "diff": "pre:diff", "json": "pre:json", "text": "pre"}
_MOST_OPTIONS = 20
_LONGEST_TAG = 36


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


def is_urgent(request: Request) -> bool:
    """Whether an agent stands still for an answer that the chat can give."""
    return bool(request["held"])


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
