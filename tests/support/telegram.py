"""The owner's phone: what it shows of a fake Bot API, and what can be typed and tapped on it."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tests.support.sandbox import Sandbox
from tests.support.telegram_api import TOKEN, FakeBotApi
from tests.support.waiting import PATIENCE_SECONDS, wait_for

Message = dict[str, Any]

OWNER = 5001


def labels(message: Message) -> list[str]:
    return [button["text"] for button in _buttons(message)]


def styled(message: Message, kind: str) -> list[str]:
    """The pieces of the text that have this style."""
    wide = message["text"].encode("utf-16-le")
    return [
        wide[2 * entity["offset"] :][: 2 * entity["length"]].decode("utf-16-le")
        for entity in message["entities"]
        if entity["type"] == kind
    ]


def _buttons(message: Message) -> list[dict[str, str]]:
    return [button for row in message["reply_markup"]["inline_keyboard"] for button in row]


_READING_SECONDS = 0.2


class Phone:
    def __init__(self, api: FakeBotApi, user: int = OWNER, group: int | None = None) -> None:
        self.api = api
        self._user = {"id": user, "is_bot": False, "first_name": "Robin"}
        self._chat = {"id": group, "type": "group"} if group else self._user | {"type": "private"}

    def messages(self, after: int = 0) -> list[Message]:
        """What the bot has written here, as it is now."""
        return [
            message
            for number, message in list(self.api.messages.items())
            if message["chat_id"] == self._chat["id"] and number > after
        ]

    def transcript(self, after: int = 0) -> str:
        return "\n\n".join(f"{message['text']}\n{labels(message)}" for message in self.messages(after))

    def sees(self, *texts: str, after: int = 0, timeout: float = PATIENCE_SECONDS) -> Message:
        """Waits for the newest message that has all these in its text or on its buttons."""
        __tracebackhide__ = True

        def found() -> Message | str:
            for message in reversed(self.messages(after)):
                if all(text in "\n".join([message["text"], *labels(message)]) for text in texts):
                    return message
            return self.transcript()

        message = wait_for(found, timeout, f"{texts} on the phone", until=lambda it: isinstance(it, dict))
        # Nobody answers before the bot has even heard that its message went out.
        time.sleep(_READING_SECONDS)
        return message

    def send(
        self, text: str | None, reply_to: Message | None = None, kind: str = "message"
    ) -> dict[str, Any]:
        """Returns the update. With no text it is a sticker."""
        message = {"message_id": next(self.api.message_ids), "chat": self._chat, "from": self._user}
        message |= {"sticker": {}} if text is None else {"text": text}
        return self.api.push(kind, message | ({"reply_to_message": reply_to} if reply_to else {}))

    def ask(self, text: str | None, expected: str, reply_to: Message | None = None) -> Message:
        """Sends the text, and waits for the answer that holds `expected`."""
        __tracebackhide__ = True
        return self.sees(expected, after=self.send(text, reply_to)["message"]["message_id"])

    def press(self, message: Message, label: str) -> str:
        """Taps a button of the message as it was when it was seen. Returns the tap's id."""
        (button,) = (button for button in _buttons(message) if label in button["text"])
        tap = f"tap{len(self.api.answers_to_taps)}"
        self.api.answers_to_taps[tap] = None
        shown = {"message_id": message["message_id"], "chat": self._chat}
        self.api.push(
            "callback_query",
            {"id": tap, "from": self._user, "message": shown, "data": button["callback_data"]},
        )
        return tap

    def tap(self, message: Message, label: str) -> str:
        """Taps, and returns what the bot flashes in answer."""
        __tracebackhide__ = True
        tap = self.press(message, label)
        return wait_for(lambda: self.api.answers_to_taps[tap], what=f"an answer to {label}")["text"]


def start_setup(sandbox: Sandbox, *options: str, token: str = TOKEN) -> tuple[subprocess.Popen[str], str]:
    """`tmv telegram setup` with the token on stdin, and the code that it shows."""
    file = sandbox.root / "token.txt"
    file.write_text(token)
    with file.open() as stdin:
        setup = sandbox.spawn(sandbox.scripts / "tmv", "telegram", "setup", *options, stdin=stdin)
    said = []
    for line in setup.stderr or []:
        said.append(line)
        if code := re.search(r": (\d{6})$", line):
            return setup, code[1]
    raise AssertionError(f"The setup showed no code: {said}")


@contextmanager
def fake_telegram(sandbox: Sandbox) -> Iterator[FakeBotApi]:
    with FakeBotApi() as api:
        sandbox.env["TOMVILLE_TELEGRAM_API"] = api.url
        yield api
    assert not api.mistakes, f"Telegram would refuse these: {api.mistakes}"


def pair(sandbox: Sandbox, api: FakeBotApi, *options: str) -> Phone:
    """Pairs the sandbox's ville, and waits for the bot's greeting."""
    phone = Phone(api)
    setup, code = start_setup(sandbox, *options)
    phone.send(code)
    assert setup.wait(PATIENCE_SECONDS) == 0, setup.communicate()
    phone.sees("/status")
    return phone
