"""Which bot and which chat are this ville's. They are kept with the owner's settings, never in the ville."""

import json
import os
import re
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tomville.actions.context import Context
from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.files import write_atomically
from tomville.base.paths import config_dir, state_home
from tomville.base.toml_text import table_in
from tomville.config.reading import read_text

TOKEN = re.compile(r"[0-9]{1,20}:[A-Za-z0-9_-]{8,}")

_TELEGRAM = "https://api.telegram.org"


class Pairing(NamedTuple):
    token: str
    chat: int
    server: str

    @property
    def bot(self) -> str:
        return bot_of(self.token)


def bot_of(token: str) -> str:
    """The bot's number, which is no secret and outlasts a change of token."""
    return token.partition(":")[0]


def server(saved: str = "") -> str:
    """The one to pair with. The keeper ignores the variable, since anyone may have started it."""
    return os.environ.get("TOMVILLE_TELEGRAM_API") or saved or _TELEGRAM


def is_on(ctx: Context) -> bool:
    return bool(ctx.settings["telegram.enabled"]) and file_of(ctx).exists()


def file_of(ctx: Context) -> Path:
    return config_dir() / "telegram" / f"{ctx.settings['telegram.id'] or ctx.ville.key}.toml"


def load(ctx: Context) -> Pairing | None:
    """None while Telegram is off."""
    if not is_on(ctx):
        return None
    try:
        saved = table_in(read_text(file_of(ctx)))
        pairing = Pairing(saved["token"].strip(), int(saved["chat_id"]), str(saved.get("server") or server()))
    except (ValueError, KeyError, TypeError, AttributeError):
        pairing = None
    if not pairing or not TOKEN.fullmatch(pairing.token):
        raise Problem(
            "telegram_broken",
            f"{file_of(ctx)} must be TOML with a `token` and a `chat_id`. Run `tmv telegram setup`.",
        )
    return pairing


def require(ctx: Context) -> None:
    ctx.require_ville()
    if not is_on(ctx):
        raise Problem("telegram_off", "This ville has no Telegram chat. `tmv telegram setup` connects one.")


def save(ctx: Context, pairing: Pairing) -> None:
    file = file_of(ctx)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if file.exists():
        file.chmod(0o600)
    values = {"token": pairing.token, "chat_id": pairing.chat, "server": pairing.server}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items()]
    write_atomically(file, "".join(lines).encode(), 0o600)


def claim(token: str, wait: float = 0) -> BinaryIO:
    """The right to poll this bot, until the result is closed. Two pollers would steal each other's mail."""
    if lock := locks.acquire(state_home() / f"telegram-{bot_of(token)}.lock", wait=wait):
        return lock
    raise Problem(
        "telegram_taken",
        "Another ville on this machine is using this Telegram bot. Give each ville a bot of its own, "
        "or run `tmv telegram off` in the other.",
    )
