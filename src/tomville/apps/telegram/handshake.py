"""Finds the owner's chat, by a code that only the person at this terminal has seen."""

import re
import secrets
import time
from typing import Any

from tomville.actions.dialogue import Dialogue
from tomville.apps.telegram.api import BotApi, Failed
from tomville.base.errors import Problem
from tomville.base.text import counted, one_line

_TRIES = 5
_POLL_SECONDS = 20
_RETRY_SECONDS = 2
# As typed, perhaps with a gap, or as the link sends it.
_CODE = re.compile(r"(?:/start\s+)?(\d{3})[\s-]?(\d{3})\.?")


def find_chat(dialogue: Dialogue, api: BotApi, username: str, seconds: float) -> tuple[int, int]:
    """The chat, and the update that brought the code."""
    # What was sent before there was a code is no try.
    offset = max((update["update_id"] + 1 for update in api.updates(-1, 0)), default=0)
    code = f"{secrets.randbelow(10**6):06}"
    dialogue.tell(
        f"From your phone, send this code to @{username}: {code}\n"
        f"Or open https://t.me/{username}?start={code}\n"
        f"Waiting up to {seconds:g} seconds ..."
    )
    deadline, tries_left = time.monotonic() + seconds, _TRIES
    while (left := deadline - time.monotonic()) > 0:
        for update in _poll(dialogue, api, offset, min(_POLL_SECONDS, int(left) + 1)):
            offset = update["update_id"] + 1
            message = update.get("message", {})
            guess = _CODE.fullmatch(message.get("text", "").strip())
            if not guess or message["chat"]["type"] != "private" or time.monotonic() > deadline:
                continue
            if int(guess[1] + guess[2]) == int(code):
                # Confirmed, or the bot would pass on what was sent just before the code.
                _poll(dialogue, api, offset, 0)
                dialogue.tell(f"Paired with {_name_of(message['chat'])}.")
                return message["chat"]["id"], update["update_id"]
            if not (tries_left := tries_left - 1):
                raise _not_paired(f"The bot was sent {_TRIES} wrong codes")
            dialogue.tell(
                f"{_name_of(message['chat'])} sent a wrong code. {counted(tries_left, 'attempt')} left."
            )
    raise _not_paired("The code has expired")


def _poll(dialogue: Dialogue, api: BotApi, offset: int, seconds: int) -> list[dict[str, Any]]:
    try:
        return api.updates(offset, seconds)
    except Failed as failure:
        if 400 <= failure.status < 500 and not failure.retry_after:
            raise
        dialogue.tell(f"{failure.message} Trying again ...")
        time.sleep(failure.retry_after or _RETRY_SECONDS)
        return []


def _name_of(chat: dict[str, Any]) -> str:
    username = f" (@{chat['username']})" if "username" in chat else ""
    return one_line(chat.get("first_name", "Somebody") + username, 100)


def _not_paired(cause: str) -> Problem:
    return Problem("not_paired", f"{cause}, so nothing was changed. `tmv telegram setup` gives a new one.")
