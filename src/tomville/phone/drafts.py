"""A mail that waits for the owner, with buttons to send or discard it."""

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.requests import ladder
from tomville.base.errors import Problem
from tomville.phone import pages, words
from tomville.phone.masking import MASK
from tomville.phone.memory import Note
from tomville.phone.pages import Span
from tomville.runtimes.tool_input import visible

VERB = "draft"


def obey(ctx: Context, rest: str) -> list[Note]:
    waiting = (need["id"] for need in perform(ctx, "status")["needs_you"] if need["kind"] == "draft")
    chosen = rest.strip() or next(waiting, "")
    return shown(ctx, chosen, is_answer=True) if chosen else words.say("No mail waits for you.")


def shown(ctx: Context, draft_id: str, *, is_answer: bool) -> list[Note]:
    """Send is offered only under the whole mail: in one message, with nothing masked."""
    draft = perform(ctx, "email draft show", id=draft_id)
    headers = {"To": ", ".join(draft["to"]), "Cc": ", ".join(draft["cc"]), "Subject": draft["subject"]}
    body: list[Span] = [(f"Not sent: {draft['problem']}\n", "italic")] * bool(draft["problem"])
    for name, value in headers.items():
        body += [(f"{name}: ", "bold"), (f"{visible(value)}\n", "")] * bool(value)
    body.append((visible(draft["body"][: pages.MOST_CHARACTERS]), "pre"))
    heading = f"✉️ {draft['author']} · mail {draft['id']} · {draft['state']}"
    notes = words.notes(heading, body, is_answer=is_answer, agent=draft["author"])
    if draft["state"] not in ("draft", "waiting"):
        return notes
    is_whole = len(notes) == 1 and not any(MASK in text for text, _ in notes[0].page)
    if is_whole and ladder.may_answer(ctx, "telegram"):
        choices = [
            (each.title(), f"{VERB} {draft['id']} {each} {draft['version']}") for each in ("send", "discard")
        ]
        return [notes[0]._replace(buttons=[choices])]
    remark = (f"\nDecide at the computer: tmv email draft show {draft['id']}", "italic")
    return [*notes[:-1], notes[-1]._replace(page=[*notes[-1].page, remark])]


def tap(ctx: Context, draft_id: str, choice: str, version: str) -> str:
    ladder.check_may_answer(ctx)
    seen = {"seen": version} if choice == "send" else {}
    draft = perform(ctx, f"email draft {choice}", id=draft_id, **seen)
    if draft["problem"]:
        raise Problem("not_sent", f"Not sent: {draft['problem']}")
    return f"{draft['id']} is {draft['state']}."
