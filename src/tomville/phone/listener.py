"""Polls Telegram and acts on what the paired chat sends. It sends nothing, so no send can hold it up."""

from collections.abc import Callable
from typing import Any

from tomville.actions.context import Context
from tomville.apps.telegram import health, news, pairing
from tomville.apps.telegram.api import BotApi, Failed
from tomville.apps.telegram.pairing import Pairing
from tomville.base.errors import Problem
from tomville.phone import answers, cards, commands, lane, words
from tomville.phone.flashes import Flashes
from tomville.phone.memory import Memory, Note

Update = dict[str, Any]

_POLL_SECONDS = 20
_CONFLICT = 409


class Listener:
    def __init__(
        self,
        paired: Pairing,
        api: BotApi,
        memory: Memory,
        run: str,
        flashes: Flashes,
        wake_sender: Callable[[bool], None],
    ) -> None:
        """`wake_sender` is told whether the owner asked to see everything that waits."""
        self._paired, self._api, self._memory, self._run = paired, api, memory, run
        self._flashes, self._wake_sender = flashes, wake_sender
        self._offset = 0
        # A poll that returns at once shows soonest that the line is up.
        self._seconds = 0

    def step(self, ctx: Context) -> float:
        try:
            updates = self._api.updates(self._offset, self._seconds)
        except Failed as failure:
            # It would succeed beside a rival poller too, and so prove nothing.
            self._seconds = _POLL_SECONDS if failure.status == _CONFLICT else 0
            raise
        # After a quiet week Telegram numbers updates anew, and an old offset could confirm them unseen.
        self._offset, self._seconds = 0, _POLL_SECONDS
        lane.catch_up(ctx)
        if pairing.load(ctx) != self._paired:
            return _POLL_SECONDS
        health.note_poll(ctx)
        for update in updates:
            self._take(ctx, update)
            self._offset = update["update_id"] + 1
        return 0

    def _take(self, ctx: Context, update: Update) -> None:
        tap = update.get("callback_query")
        message = tap.get("message", {}) if tap else update.get("message") or update.get("edited_message", {})
        chat, speaker = message.get("chat", {}), (tap or message).get("from", {})
        # A private chat has the id of its user.
        if chat.get("type") != "private" or not chat.get("id") == speaker.get("id") == self._paired.chat:
            return
        try:
            self._memory.post(self._tapped(ctx, tap) if tap else self._told(ctx, update, message))
        except (Problem, OSError):
            # The store or the disk has failed. The update stays unconfirmed, and comes again.
            raise
        except Exception:
            self._offset = update["update_id"] + 1
            self._memory.post(words.say("That failed, and did nothing. `tmv doctor` names the keeper's log."))
            raise
        finally:
            command = None if tap else commands.split(ctx, message.get("text", ""))
            self._wake_sender(command is not None and command[0] == "pending")

    def _tapped(self, ctx: Context, tap: Update) -> list[Note]:
        """A tap needs no record of having been seen: if it comes again after a restart, it is stale."""
        run, *said = str(tap.get("data")).split(" ")
        if run != self._run:
            refusal = answers.stale(ctx, self._memory, said)
            self._flashes.show(tap["id"], refusal, is_alert=True)
            # It may have waited for the keeper, and Telegram takes no answer to a tap that is old.
            return words.say(refusal)
        try:
            tapped = answers.tap(ctx, self._memory, tap["message"]["message_id"], *said)
        except Problem as problem:
            self._flashes.show(tap["id"], _refusal(problem), is_alert=True)
            return []
        self._flashes.show(tap["id"], tapped.flash, is_alert=False)
        return tapped.notes

    def _told(self, ctx: Context, update: Update, message: Update) -> list[Note]:
        memory = self._memory
        # Whoever writes in the chat has seen what stands above.
        read = [letter for letter, shown in dict(memory.shown).items() if shown < message["message_id"]]
        with ctx.store.transaction():
            if not news.is_first_sight(ctx, self._paired.bot, update["update_id"]):
                return []
            news.mark_read(ctx, read)
            try:
                with ctx.store.transaction():
                    notes = self._obey(ctx, message, is_edit="message" not in update)
            except Problem as problem:
                notes = words.say(_refusal(problem))
        with memory.changing():
            memory.shown = {letter: shown for letter, shown in memory.shown.items() if letter not in read}
            # A reply to one's own message goes where that went.
            if notes and notes[0].agent:
                memory.threads[str(message["message_id"])] = [notes[0].agent, ""]
        return notes

    def _obey(self, ctx: Context, message: Update, *, is_edit: bool) -> list[Note]:
        text = message.get("text", "").strip()
        if is_edit:
            return words.say("An edit is not passed on. Send it as a new message.")
        if not text:
            return words.say("Only text is passed on, so nothing was sent.")
        if command := commands.split(ctx, text):
            return commands.obey(ctx, *command)
        quoted = message.get("reply_to_message", {})
        agent, request = self._thread_of(quoted)
        if request:
            try:
                if notes := answers.reply(ctx, self._memory, quoted["message_id"], request, text):
                    return notes
            except Problem as problem:
                offer = f"Your words were not passed on. Reply to this to write to {agent}."
                return words.say(f"{_refusal(problem)}\n{offer}", agent=agent)
        return commands.send(ctx, agent, text) if agent else commands.send_plain(ctx, text)

    def _thread_of(self, quoted: Update) -> list[str]:
        """The agent and the request that a message of the chat is about, each empty if there is none."""
        if thread := self._memory.threads.get(str(quoted.get("message_id"))):
            return thread
        # Telegram may show a card before, or without, telling us its number. Its buttons say whose it is.
        rows = quoted.get("reply_markup", {}).get("inline_keyboard", [])
        said = {word for row in rows for button in row for word in button.get("callback_data", "").split()}
        for card in list(self._memory.cards.values()):
            if cards.tag_of(card["id"]) in said:
                return [card["agent"], card["id"]]
        return ["", ""]


def _refusal(problem: Problem) -> str:
    """The words for the owner, unless it is the store that failed."""
    if problem.code.startswith("store_"):
        raise problem
    return problem.message
