"""Answers taps. Until then the phone shows a spinner, so these wait behind no message."""

import queue
import threading
from contextlib import suppress
from typing import Any

from tomville.apps.telegram.api import BotApi, Failed
from tomville.base.text import one_line
from tomville.phone import pages

_MOST_CHARACTERS = 190


class Flashes(threading.Thread):
    def __init__(self, api: BotApi) -> None:
        super().__init__(name="telegram taps", daemon=True)
        self._api = api
        self._waiting: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()

    def show(self, tap: str, text: str, *, is_alert: bool) -> None:
        line = one_line(pages.safe(text), _MOST_CHARACTERS)
        line = line if pages.units(line) <= _MOST_CHARACTERS else one_line(line, _MOST_CHARACTERS // 2)
        self._waiting.put({"callback_query_id": tap, "text": line, "show_alert": is_alert})

    def end(self) -> None:
        self._waiting.put(None)

    def run(self) -> None:
        while flash := self._waiting.get():
            # Telegram soon forgets a tap, so there is no use in trying again. The card shows the outcome.
            with suppress(Failed):
                self._api.call("answerCallbackQuery", **flash)
