"""Brings the chat up to date, one call at a time, the most urgent first.

Nothing queues but notes. A card is compared with how it should look now, so its edits collapse.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from tomville.actions.context import Context
from tomville.apps.requests import ledger, vault
from tomville.apps.requests.ledger import Request
from tomville.apps.telegram import switches
from tomville.apps.telegram.api import BotApi, Failed
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.phone import cards, commands, faces, pages
from tomville.phone.cards import Card, Sheet
from tomville.phone.faces import Face
from tomville.phone.herald import Herald
from tomville.phone.memory import Memory, Note

# A name for it, and the doing of it.
Errand = tuple[str, Callable[[], None]]

_REFUSED = 400
_REFUSED_SECONDS = 60
# What Telegram says of an edit that can never succeed.
_GONE = ("message to edit not found", "MESSAGE_ID_INVALID", "message can't be edited")
# An outcome that was forged in the store is put right by the hook, and then on the card.
_WATCHED_SECONDS = 60


class Sender:
    def __init__(self, chat: int, api: BotApi, memory: Memory, run: str) -> None:
        self._chat, self._api, self._memory, self._run = chat, api, memory, run
        self._herald = Herald(memory)
        self._menu: list[dict[str, str]] = []
        # What Telegram refused, when, and why. It is tried again later, and holds up nothing else.
        self._refused: dict[str, tuple[float, Failed]] = {}
        self.shows_all = False

    def step(self, ctx: Context) -> float:
        shows_all, self.shows_all = self.shows_all, False
        has_backlog = any(
            not note.is_answer and vault.digest(note) not in self._refused for note in self._memory.outbox
        )
        rest = self._herald.gather(ctx, shows_all=shows_all, has_backlog=has_backlog)
        requests = self._review_cards(ctx, redraws=shows_all)
        now = time.monotonic()
        self._refused = {name: why for name, why in self._refused.items() if now - why[0] < _REFUSED_SECONDS}
        for name, errand in self._errands(ctx, requests):
            if name not in self._refused:
                try:
                    errand()
                except Failed as failure:
                    if failure.status != _REFUSED:
                        raise
                    self._refused[name] = (now, failure)
                return 0
        return rest

    def refusal(self) -> str:
        return next((failure.message for _, failure in list(self._refused.values())), "")

    def _review_cards(self, ctx: Context, *, redraws: bool) -> dict[str, Request | None]:
        """Each card's request as it is now."""
        requests: dict[str, Request | None] = {}
        for card in list(self._memory.cards.values()):
            try:
                request = ledger.find(ctx, card["id"])
            except Problem as problem:
                if problem.code != "unknown_request":
                    raise
                request = None
            requests[card["id"]] = request
            if request and request["state"] == "pending":
                # Drawing again is the only way to learn that the owner has deleted a message.
                for sheet in card["sheets"] if redraws else []:
                    sheet["drawn"] = ""
            elif "ended" not in card:
                sent = [sheet for sheet in card["sheets"] if sheet["message"]]
                with self._memory.changing():
                    # Should the store reopen it, what was never sent must not count as shown.
                    card["is_whole"] = card["is_whole"] and sent == card["sheets"]
                    card.update(ended=clock.now(), sheets=sent)
            elif clock.since(card["ended"]) > _WATCHED_SECONDS and not any(self._edits(ctx, card, request)):
                self._forget(card)
        return requests

    def _errands(self, ctx: Context, requests: dict[str, Request | None]) -> Iterator[Errand]:
        switched = switches.current(ctx)
        known = [(card, requests[card["id"]]) for card in list(self._memory.cards.values())]

        def new_sheets(*, urgent: bool) -> Iterator[Errand]:
            for card, request in [] if switched["paused"] else known:
                if request and request["state"] == "pending" and cards.is_urgent(request) == urgent:
                    yield from self._next_sheet(ctx, card, request, is_muted=switched["muted"])

        def notes(*, answers: bool) -> Iterator[Errand]:
            for note in self._memory.outbox:
                if note.is_answer == answers and (answers or not switched["paused"]):
                    is_silent = answers or note.continues or switched["muted"]
                    yield vault.digest(note), partial(self._send_note, note, is_silent)

        yield from new_sheets(urgent=True)
        yield from notes(answers=True)
        for card, request in known:
            yield from self._edits(ctx, card, request)
        yield from new_sheets(urgent=False)
        if (menu := commands.menu(ctx)) != self._menu:
            yield "menu", partial(self._set_menu, menu)
        yield from notes(answers=False)

    def _next_sheet(self, ctx: Context, card: Card, request: Request, *, is_muted: bool) -> Iterator[Errand]:
        """Strictly in order, so that the last one's buttons come only after all the rest."""
        for index, sheet in enumerate(card["sheets"]):
            if not sheet["message"]:
                face = faces.of_sheet(ctx, card, index, request)
                yield card["id"], partial(self._draw, card, sheet, face, is_muted or index > 0)
                return

    def _edits(self, ctx: Context, card: Card, request: Request | None) -> Iterator[Errand]:
        for index, sheet in enumerate(card["sheets"]):
            face = faces.of_sheet(ctx, card, index, request)
            if sheet["message"] and sheet["drawn"] != self._digest(face):
                yield f"edit {sheet['message']}", partial(self._draw, card, sheet, face, True)

    def _draw(self, card: Card, sheet: Sheet, face: Face, is_silent: bool) -> None:
        message = self._put(face, sheet["message"], is_silent)
        if not message:
            # The owner has deleted it. If its request is still open, the whole card is sent anew.
            self._forget(card)
            return
        with self._memory.changing():
            sheet.update(message=message, drawn=self._digest(face))
            self._memory.threads[str(message)] = [card["agent"], card["id"]]

    def _send_note(self, note: Note, is_silent: bool) -> None:
        memory, face = self._memory, Face(note.page, note.buttons)
        message = self._put(face, note.replaces, is_silent) or self._put(face, 0, is_silent)
        with memory.changing():
            memory.outbox = [other for other in memory.outbox if other is not note]
            if note.agent:
                memory.threads[str(message)] = [note.agent, ""]
            if note.letter and all(other.letter != note.letter for other in memory.outbox):
                memory.shown[note.letter] = message

    def _set_menu(self, menu: list[dict[str, str]]) -> None:
        self._api.call("setMyCommands", commands=menu, scope={"type": "chat", "chat_id": self._chat})
        self._menu = menu

    def _put(self, face: Face, message: int, is_silent: bool) -> int:
        """Edits the message, or with 0 sends a new one. Returns its number, or 0 if it is gone."""
        keyboard = [
            [{"text": label, "callback_data": f"{self._run} {said}"} for label, said in row]
            for row in face.buttons
        ]
        content = pages.encoded(face.page) | {
            "chat_id": self._chat,
            "reply_markup": {"inline_keyboard": keyboard},
            # For a preview, Telegram would fetch whatever address an agent wrote.
            "link_preview_options": {"is_disabled": True},
            **({"message_id": message} if message else {"disable_notification": is_silent}),
        }
        try:
            return self._call(content)
        except Failed as failure:
            if failure.status != _REFUSED or not content["entities"]:
                raise
        # Whatever it has against the styles, the words and the buttons must get there.
        return self._call(content | {"entities": []})

    def _call(self, content: dict[str, Any]) -> int:
        try:
            sent = self._api.call("editMessageText" if "message_id" in content else "sendMessage", **content)
        except Failed as failure:
            if "message is not modified" in failure.description:
                return int(content["message_id"])
            if "message_id" in content and any(words in failure.description for words in _GONE):
                return 0
            raise
        return int(sent["message_id"])

    def _digest(self, face: Face) -> str:
        """Buttons of an earlier run do nothing, so those are drawn anew."""
        return vault.digest([face, self._run if face.buttons else ""])

    def _forget(self, card: Card) -> None:
        with self._memory.changing():
            del self._memory.cards[card["id"]]
