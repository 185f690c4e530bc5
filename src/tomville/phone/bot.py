"""Starts and ends the bot inside the keeper."""

import os

from tomville.actions.context import Context
from tomville.apps.telegram import health, pairing
from tomville.apps.telegram.api import BotApi
from tomville.apps.telegram.pairing import Pairing
from tomville.phone import commands
from tomville.phone.flashes import Flashes
from tomville.phone.lane import Lane
from tomville.phone.listener import Listener
from tomville.phone.memory import Memory
from tomville.phone.sender import Sender
from tomville.store import journal, troubles

_running: list["Bot"] = []


def tend(ctx: Context) -> None:
    """Sees that the paired bot runs, and no other, and tells it when there may be news."""
    paired = pairing.load(ctx)
    if _running and _running[0].paired != paired:
        _running.pop().end(ctx)
    if paired and not _running:
        _running.append(Bot(ctx, paired))
    for bot in _running:
        bot.look(ctx)


class Bot:
    def __init__(self, ctx: Context, paired: Pairing) -> None:
        self.paired = paired
        self._claim = pairing.claim(paired.token)
        api, self._memory = BotApi(paired.server, paired.token), Memory(ctx, paired)
        if self._memory.is_new:
            self._memory.post(commands.obey(ctx, "help", ""))
        # Every button carries it, so that one from before a restart is known for that.
        run = os.urandom(4).hex()
        self._sender, self._flashes = Sender(paired.chat, api, self._memory, run), Flashes(api)
        listener = Listener(paired, api, self._memory, run, self._flashes, self._wake_sender)
        self._sending = Lane(ctx, "sending", self._sender.step)
        self._polling = Lane(ctx, "polling", listener.step)
        self._last_look: object = None
        for thread in (self._flashes, self._sending, self._polling):
            thread.start()

    def look(self, ctx: Context) -> None:
        troubles.report(ctx.store, f"{health.WORK} refusals", self._sender.refusal())
        if (look := (journal.last_seq(ctx.store), ctx.settings)) != self._last_look:
            self._last_look = look
            self._sending.ring()

    def end(self, ctx: Context) -> None:
        for thread in (self._flashes, self._sending, self._polling):
            thread.end()
        self._memory.close()
        self._claim.close()
        for source in (self._sending.name, self._polling.name, f"{health.WORK} refusals"):
            troubles.report(ctx.store, source, "")

    def _wake_sender(self, shows_all: bool) -> None:
        if shows_all:
            self._sender.shows_all = True
        self._sending.ring()
