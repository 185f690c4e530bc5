"""Calls Telegram's Bot API. The token is a part of every address, so no error may quote one."""

import json
import ssl
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError

from tomville.base.errors import Problem
from tomville.base.text import one_line

_ANSWER_SECONDS = 10
_ADVICE = {
    401: "The token is no longer good. Get one from @BotFather, then run `tmv telegram setup`.",
    403: "Open the bot's chat in Telegram, and unblock or restart it.",
    404: "Check the token, and TOMVILLE_TELEGRAM_API if you have set it.",
    409: "Another program is receiving this bot's messages. Stop it, or give this ville a bot of its own.",
}


class Failed(Problem):
    """`status` is Telegram's error code, or 0 if no answer came."""

    def __init__(self, status: int, description: str, retry_after: float = 0) -> None:
        what = f"Telegram answered {status}" if status else "Telegram cannot be reached"
        super().__init__(
            "telegram_failed", f"{what}: {description.rstrip('.')}. {_ADVICE.get(status, '')}".strip()
        )
        self.status = status
        self.description = description
        self.retry_after = retry_after


class BotApi:
    def __init__(self, server: str, token: str) -> None:
        self._address = f"{server.rstrip('/')}/bot{token}/"
        self._secret = token.partition(":")[2]
        # Made once, since reading the certificates is the dearest part of a call.
        tls = ssl.create_default_context()
        self._opener = urllib.request.build_opener(urllib.request.HTTPSHandler(context=tls))

    def call(self, method: str, /, **parameters: Any) -> Any:
        patience = _ANSWER_SECONDS + parameters.get("timeout", 0)
        try:
            status, body = self._post(method, json.dumps(parameters).encode(), patience)
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise Failed(0, self._quoted(getattr(cause, "strerror", None) or cause)) from None
        try:
            answer = dict(json.loads(body))
        except (ValueError, TypeError):
            answer = {}
        if answer.get("ok") is True:
            return answer.get("result")
        description = answer.get("description", "not an answer of the Bot API")
        raise Failed(status, self._quoted(description), answer.get("parameters", {}).get("retry_after", 0))

    def updates(self, offset: int, seconds: int) -> list[dict[str, Any]]:
        """Waits up to `seconds` for news. An `offset` confirms the updates before it; 0 confirms none."""
        wanted = ["message", "edited_message", "callback_query"]
        return list(self.call("getUpdates", offset=offset, timeout=seconds, allowed_updates=wanted))

    def _post(self, method: str, body: bytes, patience: float) -> tuple[int, bytes]:
        request = urllib.request.Request(self._address + method, body, {"Content-Type": "application/json"})
        try:
            response = self._opener.open(request, timeout=patience)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read()

    def _quoted(self, words: object) -> str:
        return one_line(str(words).replace(self._secret, "…"), 200)
