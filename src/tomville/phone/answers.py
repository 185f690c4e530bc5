"""Taps on buttons, and replies to cards."""

from contextlib import suppress
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.requests import ladder, ledger, view
from tomville.apps.requests.ledger import Request
from tomville.base.errors import Conflict, Problem
from tomville.phone import cards, commands, drafts, words
from tomville.phone.cards import Card
from tomville.phone.memory import Memory, Note

_STALE = "That button is from before a restart, so it does nothing."


class Tapped(NamedTuple):
    # Shown for a moment above the chat.
    flash: str
    notes: list[Note]


def tap(ctx: Context, memory: Memory, message: int, verb: str, *given: str) -> Tapped:
    """A button's words were written by this very run of the bot, and came back through Telegram alone."""
    if verb == "mode":
        return _change_mode(ctx, *given, ladder_message=message)
    commands.check_not_paused(ctx)
    if verb == drafts.VERB:
        outcome = drafts.tap(ctx, *given)
        return Tapped(outcome, words.say(outcome))
    card = _open_card(ctx, memory, _request_id(memory, given[0]))
    if verb == "switch":
        return _change_mode(ctx, given[1], card["id"].partition("@")[2])
    if verb == "pick":
        _pick(memory, card, int(given[1]), int(given[2]))
        return Tapped("", [])
    if verb == "uncover":
        _uncover(ctx, memory, card)
        return Tapped("It comes again below, with those words.", [])
    if verb in ("allow", "answer") and not (card["sheets"] and cards.may_agree(card, card["sheets"][-1])):
        raise Problem("not_shown", "This was not shown whole, so it cannot be approved from here.")
    answers = cards.answers_of(card) if verb == "answer" else None
    if answers and "" in answers:
        raise Problem("unanswered", f"Question {answers.index('') + 1} has no answer yet.")
    given_answers = {"answers": answers} if answers else {}
    return Tapped(perform(ctx, f"request {verb}", id=card["id"], **given_answers)["outcome"], [])


def _request_id(memory: Memory, tag: str) -> str:
    return next((each for each in list(memory.cards) if cards.tag_of(each) == tag), tag)


def stale(ctx: Context, memory: Memory, said: list[str]) -> str:
    """For a button of an earlier run. That run may have obeyed this very tap, and died before it said so."""
    if said[:1] == [drafts.VERB]:
        return f"{_STALE} /draft shows the mail again, if it still waits."
    if said[:1] == ["mode"] and said[2:]:
        return f"{_STALE} /mode {said[2]} has new buttons."
    with suppress(Problem, IndexError):
        if (request := ledger.find(ctx, _request_id(memory, said[1])))["state"] != "pending":
            return _settled(request).message
        if view.queued_choice(request):
            return view.outcome_of(request)
        return f"{_STALE} Its card gets new buttons in a moment."
    return f"{_STALE} The mode is {ladder.current(ctx.ville)}; /mode has new buttons."


def reply(ctx: Context, memory: Memory, message: int, request_id: str, text: str) -> list[Note] | None:
    """None if the text is simply a message to the card's agent."""
    commands.check_not_paused(ctx)
    request = ledger.find(ctx, request_id)
    if not request["tool"] and not (view.choices_of(request) and ladder.may_answer(ctx, "telegram")):
        return None
    card = _open_card(ctx, memory, request_id)
    if view.queued_choice(request) == "deny":
        raise Conflict("request_decided", view.outcome_of(request))
    if not view.choices_of(request):
        raise Problem("not_held", "That request is not held, so only its terminal can answer it. See /mode.")
    question = next((sheet["question"] for sheet in card["sheets"] if sheet["message"] == message), None)
    if not request["tool"]:
        settled = perform(ctx, "request answer", id=request_id, answers=[text])
    elif not card["form"] or not card["is_whole"]:
        settled = perform(ctx, "request deny", id=request_id, reason=text)
    elif question is None:
        raise Problem("which_question", "Reply to the one question that this answers.")
    else:
        return _type(memory, card, question, text)
    return words.say(f"{settled['title']}: {settled['outcome']}", agent=settled["agent"])


def _settled(request: Request) -> Conflict:
    return Conflict("request_settled", f"That is settled already. {view.outcome_of(request)}")


def _open_card(ctx: Context, memory: Memory, request_id: str) -> Card:
    request = ledger.find(ctx, request_id)
    if request["state"] != "pending":
        raise _settled(request)
    ladder.check_may_answer(ctx)
    if not (card := memory.cards.get(request_id)):
        raise Conflict("card_replaced", "That card is out of date, and a new one is coming.")
    return card


def _uncover(ctx: Context, memory: Memory, card: Card) -> None:
    """The new sheets follow the old, so Allow comes only with the last of them."""
    request = ledger.find(ctx, card["id"])
    if request["is_genuine"] and card["is_whole"] and card["sheets"][-1]["hides_words"]:
        sheets = cards.uncovered(ctx, request)
        with memory.changing():
            card["sheets"] = card["sheets"] + sheets


def _pick(memory: Memory, card: Card, question: int, option: int) -> None:
    field = card["form"][question]
    with memory.changing():
        if field["multi"]:
            field["picks"] = sorted({*field["picks"]} ^ {option})
        else:
            field.update(picks=[option], typed="")


def _type(memory: Memory, card: Card, question: int, text: str) -> list[Note]:
    field = card["form"][question]
    with memory.changing():
        field.update(picks=field["picks"] if field["multi"] else [], typed=text)
    rest = "Answer the rest, then tap" if "" in cards.answers_of(card) else "Now tap"
    return words.say(f"Noted. {rest} Submit answers.")


def _change_mode(ctx: Context, mode: str, machine: str = "", *, ladder_message: int = 0) -> Tapped:
    report = perform(ctx, "mode", mode=mode, machine=machine or None)
    whose = f"The mode on {machine}" if machine else "The mode"
    if report["previous"] != mode:
        return Tapped(f"{whose} is now {mode}.", words.ladder(report, ladder_message))
    # The ladder that was tapped may be out of date.
    redrawn = words.ladder(report, ladder_message) if ladder_message else []
    return Tapped(f"{whose} is {mode} already.", redrawn)
