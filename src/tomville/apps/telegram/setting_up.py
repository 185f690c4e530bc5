"""Walks the owner from a bot's token to a paired chat."""

import getpass
import re
import sys
from contextlib import suppress
from typing import Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.agents import shapes
from tomville.apps.requests import ladder
from tomville.apps.telegram import handshake, health, news, pairing, switches
from tomville.apps.telegram.api import BotApi, Failed
from tomville.apps.telegram.pairing import Pairing
from tomville.base.errors import Problem, WrongUsage
from tomville.config import writing
from tomville.store import journal

# The default names these, whether or not the team has them.
_ROLES = ("lead", "secretary")
_TOKEN_TRIES = 3
_MOST_PASTED = 4096
# A keeper that was just told to let go of the bot needs a moment.
_CLAIM_SECONDS = 5


def run(ctx: Context, senders: list[str] | None, approvals: bool | None, seconds: float) -> None:
    """Nothing is saved until the chat is found."""
    chosen: dict[str, Any] = {}
    if senders is not None:
        chosen["telegram.from"] = _checked_senders(ctx, senders)
    if approvals is not None:
        chosen["telegram.approvals"] = approvals
    present = None
    with suppress(Problem):
        present = pairing.load(ctx)
    server = pairing.server(present.server if present else "")
    token, username = _get_bot(ctx, server, present)
    if present and present.bot == pairing.bot_of(token):
        _save(ctx, present._replace(token=token, server=server), username, chosen, {})
    else:
        with pairing.claim(token, _CLAIM_SECONDS):
            chat, update = handshake.find_chat(ctx.dialogue, BotApi(server, token), username, seconds)
            # Should Telegram send the code again, it must not go to an agent.
            with ctx.store.transaction():
                news.is_first_sight(ctx, pairing.bot_of(token), update)
        if present and present.chat != chat:
            # The right to approve was given to the last chat.
            chosen.setdefault("telegram.approvals", False)
        health.forget_polls(ctx)
        afresh = {"paused": False, "muted": False, "since": journal.last_seq(ctx.store)}
        _save(ctx, Pairing(token, chat, server), username, chosen, afresh)
    if ctx.dialogue.can_ask:
        _ask_choices(ctx, senders is None, approvals is None)
    _offer_full(ctx)


def _get_bot(ctx: Context, server: str, present: Pairing | None) -> tuple[str, str]:
    """The token, and the bot's username."""
    name = ctx.settings["name"] or f"{ctx.ville.root.name} ville"
    if present:
        ctx.dialogue.tell(
            f"This ville is paired with @{ctx.settings['telegram.bot']}. Enter keeps its token."
        )
    elif ctx.dialogue.can_ask:
        ctx.dialogue.tell(
            f'In Telegram, send /newbot to @BotFather. Name the bot, say "{name}", and give it a '
            "username that ends in `bot`. You get a token."
        )
    tries_left = _TOKEN_TRIES if ctx.dialogue.can_ask else 1
    while True:
        try:
            token = _read_token(ctx, present.token if present else "")
            username = str(BotApi(server, token).call("getMe")["username"])
        except Problem as problem:
            tries_left -= 1
            if not tries_left or (isinstance(problem, Failed) and problem.status not in (401, 404)):
                raise
            ctx.dialogue.tell(problem.message)
        else:
            ctx.dialogue.tell(f"That is @{username}.")
            return token, username


def _read_token(ctx: Context, default: str) -> str:
    """Never from an argument, which any user can see in the list of processes."""
    if ctx.dialogue.can_ask:
        try:
            pasted = getpass.getpass("The bot's token (hidden): ")
        except EOFError:
            raise KeyboardInterrupt from None
    else:
        pasted = sys.stdin.buffer.read(_MOST_PASTED).decode(errors="replace")
    if found := pairing.TOKEN.search(pasted.strip() or default):
        return found[0]
    how = "" if ctx.dialogue.can_ask else " With no terminal, give it on stdin."
    raise Problem("bad_token", f"That is no bot token. One looks like 123456789:AAF0x-example.{how}")


def _save(
    ctx: Context, paired: Pairing, username: str, choices: dict[str, Any], switched: dict[str, Any]
) -> None:
    # First, since the keeper may notice the settings at any moment.
    switches.flip(ctx, "being paired", **switched)
    pairing.save(ctx, paired)
    identity = {"telegram.enabled": True, "telegram.bot": username, "telegram.id": pairing.file_of(ctx).stem}
    _choose(ctx, identity | choices)
    switches.flip(ctx, "paired")
    ctx.start_keeper()


def _choose(ctx: Context, values: dict[str, Any]) -> None:
    writing.save(ctx.ville, ctx.ville.settings_file, values)
    ctx.refresh_settings()


def _ask_choices(ctx: Context, asks_senders: bool, asks_approvals: bool) -> None:
    while asks_senders:
        question = "Who may write to your phone (agents or roles)?"
        typed = ctx.dialogue.ask(question, ", ".join(ctx.settings["telegram.from"]))
        try:
            _choose(ctx, {"telegram.from": _checked_senders(ctx, [typed])})
            break
        except WrongUsage as mistake:
            ctx.dialogue.tell(mistake.message)
    if asks_approvals:
        question = "Answer requests from the phone? Whoever holds it could then let an agent run commands."
        wanted = ctx.dialogue.confirm(question, default=ctx.settings["telegram.approvals"])
        _choose(ctx, {"telegram.approvals": wanted})


def _checked_senders(ctx: Context, typed: list[str]) -> list[str]:
    members = callers.members(ctx)
    known = list(dict.fromkeys([*_ROLES, *(shapes.role_of(ctx, name) for name in members), *members]))
    names = [name for name in re.findall(r"[^\s,;]+", " ".join(typed).lower()) if name != "and"]
    if unknown := [name for name in names if name not in known]:
        raise WrongUsage(f"`{unknown[0]}` is no agent or role. Choose from: {', '.join(known)}.")
    return list(dict.fromkeys(names))


def _offer_full(ctx: Context) -> None:
    mode = ladder.current(ctx.ville)
    if not ctx.settings["telegram.approvals"] or ladder.holds_any(mode):
        return
    why = f"The mode `{mode}` holds no request for the phone to answer."
    if ctx.dialogue.can_ask and ctx.dialogue.confirm(f"{why} Change to `full`?", default=True):
        perform(ctx, "mode", mode="full")
    else:
        ctx.dialogue.tell(f"{why} `tmv mode full` does.")
