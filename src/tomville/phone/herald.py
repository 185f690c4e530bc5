"""Decides what is news for the phone, and when."""

import time
from typing import Any

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.requests import ladder, ledger, view
from tomville.apps.requests.ledger import Request
from tomville.apps.telegram import news, routing, switches
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.phone import cards, docs, drafts, words
from tomville.phone.memory import Memory, Note
from tomville.store import journal

# A message becomes stuck by waiting, with no event to say so.
_REST_SECONDS = 30
# An agent still looks blocked for an instant after its request was answered at the terminal.
_FLICKER_SECONDS = 1
_PINGED_NEEDS = ("blocked", "crashed", "undelivered", "draft", "help", "elsewhere")
# All the cards that have moved make one ping, which has this key.
_MOVES = "moves"


class Herald:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        # When each thing that may become a ping was first seen.
        self._noticed: dict[str, float] = {}
        self._delays: list[float] = []

    def gather(self, ctx: Context, *, shows_all: bool, has_backlog: bool) -> float:
        """Adds cards and notes to the memory, and returns the seconds until more may be due."""
        switched = switches.current(ctx)
        self._delays = [_REST_SECONDS]
        if not switched["paused"]:
            seq = journal.last_seq(ctx.store)
            self._add_cards(ctx, is_muted=switched["muted"], shows_all=shows_all)
            if not has_backlog:
                self._add_message(ctx, seq, is_muted=switched["muted"])
            self._add_pings(ctx, seq, is_muted=switched["muted"])
            self._add_doc_pings(ctx, is_muted=switched["muted"])
            self._offer_full(ctx)
        return min(self._delays)

    def _add_cards(self, ctx: Context, *, is_muted: bool, shows_all: bool) -> None:
        for request in [*ledger.pending(ctx), *ledger.on_machines(ctx)]:
            if not request["is_genuine"] or request["id"] in self._memory.cards:
                continue
            is_wanted = not is_muted or (cards.is_urgent(request) and ladder.may_answer(ctx, "telegram"))
            if "machine" in request:
                is_wanted &= not view.queued_choice(request) and ladder.announces(ctx, request["machine"])
            if shows_all or (is_wanted and self._is_due(ctx, request)):
                card = cards.make(ctx, request)
                with self._memory.changing():
                    self._memory.cards[card["id"]] = card

    def _is_due(self, ctx: Context, request: Request) -> bool:
        # With no dialog at the terminal, nobody is about to answer it there.
        return ledger.hides_dialog(request) or self._has_waited(ctx, clock.since(request["opened"]))

    def _has_waited(self, ctx: Context, seconds: float, at_least: float = 0) -> bool:
        left: float = max(ctx.settings["grace_seconds"], at_least) - seconds
        if left > 0:
            self._delays.append(left)
        return left <= 0

    def _add_message(self, ctx: Context, seq: int, *, is_muted: bool) -> None:
        """One at a time, so that a backlog stays in the store, where it can still be read first."""
        memory = self._memory
        # The store may have been replaced by an older or an empty one.
        reached, message = news.next_message(ctx, min(memory.messages_seq, seq), seq)
        if not message:
            memory.messages_seq = reached
            return
        if routing.may_post(ctx, message["from"]):
            notes = words.letter(message, is_answer=False)
        else:
            notes = [] if is_muted else words.mention(message)
        with memory.changing():
            memory.messages_seq = reached
            memory.outbox = memory.outbox + notes
        self._delays.append(0)

    def _add_pings(self, ctx: Context, seq: int, *, is_muted: bool) -> None:
        memory, snapshot = self._memory, perform(ctx, "status")
        needs = {
            f"{need['kind']} {need['agent']} {need['since']} {need.get('id', '')}": need
            for need in snapshot["needs_you"]
            if need["kind"] in _PINGED_NEEDS
            and (need["kind"] != "blocked" or ladder.announces(ctx, need.get("machine")))
        }
        moved = news.moved_cards(ctx, min(memory.moves_seq, seq), seq)
        now = time.monotonic()
        keys = [*needs, _MOVES] if moved else list(needs)
        self._noticed = {key: self._noticed.get(key, now) for key in keys}
        due = [
            key
            for key, noticed in self._noticed.items()
            if key not in memory.pinged and self._has_waited(ctx, now - noticed, _FLICKER_SECONDS)
        ]
        if not moved:
            memory.moves_seq = seq
        if not due:
            return
        notes = [note for key in due if key in needs for note in _ping(ctx, needs[key])]
        if has_moves := _MOVES in due:
            notes += words.say(words.listed(list(map(words.move_line, moved))), is_answer=False)
            del self._noticed[_MOVES]
        with memory.changing():
            memory.pinged = [key for key in needs if key in due or key in memory.pinged]
            memory.moves_seq = seq if has_moves else memory.moves_seq
            memory.outbox = memory.outbox + ([] if is_muted else notes)

    def _add_doc_pings(self, ctx: Context, *, is_muted: bool) -> None:
        memory = self._memory
        reached, notes = docs.pings(ctx, memory.docs_number)
        if reached != memory.docs_number:
            with memory.changing():
                memory.docs_number = reached
                memory.outbox = memory.outbox + ([] if is_muted else notes)

    def _offer_full(self, ctx: Context) -> None:
        memory, is_on, mode = self._memory, ctx.settings["telegram.approvals"], ladder.current(ctx.ville)
        if is_on != memory.knew_of_approvals:
            with memory.changing():
                memory.knew_of_approvals = is_on
                if is_on and not ladder.holds_any(mode):
                    memory.outbox = memory.outbox + words.offer_of_full(mode)


def _ping(ctx: Context, need: dict[str, Any]) -> list[Note]:
    if need["kind"] == "draft":
        try:
            return drafts.shown(ctx, need["id"], is_answer=False)
        except Problem as problem:
            # An agent can write any row, and one that cannot be shown must not silence the phone.
            if problem.code != "unknown_draft":
                raise
    return words.say(words.need_line(need), is_answer=False, agent=need["agent"])
