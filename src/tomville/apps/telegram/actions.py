"""Connect, inspect and switch the ville's Telegram chat."""

from typing import Annotated, Any, Literal

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.program import Program
from tomville.apps.telegram import health, pairing, switches
from tomville.base import background
from tomville.base.errors import Problem
from tomville.base.text import aligned

State = dict[str, Any]


def _state_text(state: State) -> str:
    if not state["enabled"]:
        return "Telegram is off. `tmv telegram setup` connects a chat."
    if not state["running"]:
        link = "not running: `tmv keeper start` starts it"
    else:
        link = "connected" if state["connected"] else "not connected"
    rows = [
        ["Bot", ", ".join([f"@{state['bot']}", link, *(key for key in ("paused", "muted") if state[key])])],
        ["Last poll", health.last_poll_text(state)],
        ["Approvals", "on" if state["approvals"] else "off"],
        ["From", ", ".join(state["from"]) or "nobody"],
        *(["Problem", error] for error in state["errors"]),
    ]
    return "\n".join(aligned(rows))


@action(
    "telegram setup",
    who="owner",
    writes="outside",
    text=lambda state: f"@{state['bot']} is this ville's bot. Send it /help." if state["enabled"] else "",
    examples=("tmv telegram setup", "tmv telegram setup --senders lead --approvals on < token.txt"),
)
def setup(
    ctx: Context,
    *,
    senders: Annotated[list[str] | None, "An agent or role that may write to the phone"] = None,
    approvals: Annotated[Literal["on", "off"] | None, "Whether the phone may answer requests"] = None,
    timeout: Annotated[float, "Seconds until the pairing code expires"] = 300.0,
) -> State:
    """Pair a Telegram bot and your private chat with this ville.

    It asks for the bot's token, or with no terminal reads it from stdin. A new token for the same bot keeps
    the chat.
    """
    ctx.require_ville()
    if not ctx.dry_run:
        from tomville.apps.telegram import setting_up

        setting_up.run(ctx, senders or None, approvals == "on" if approvals else None, timeout)
    return health.report(ctx)


@action("telegram status", remote=True, private=True, text=_state_text, examples=("tmv telegram status",))
def status(ctx: Context) -> State:
    """Say whether the bot is connected, and when it last heard from Telegram."""
    return health.report(ctx)


@action(
    "telegram run",
    who="owner",
    writes="outside",
    text=lambda state: f"Running the keeper, with @{state['bot']}. Ctrl-C stops it.",
    examples=("tmv telegram run",),
)
def run(ctx: Context) -> State:
    """Run the keeper, and with it the bot, in the foreground.

    It is for a service manager, and takes the place of a keeper in the background.
    """
    pairing.require(ctx)
    if not ctx.dialogue.can_become:
        raise Problem("needs_terminal", "`tmv telegram run` works only on the command line.")
    state = health.report(ctx)
    if not ctx.dry_run:
        background.stop_keeper(ctx.ville)
        ctx.dialogue.successor = Program(*background.keeper_command(ctx.ville, ctx.settings_file), "/")
    return state


@action(
    "telegram pause",
    remote=True,
    who="owner",
    writes="outside",
    text=_state_text,
    examples=("tmv telegram pause",),
)
def pause(ctx: Context) -> State:
    """Stop forwarding, pings and answers, in both directions.

    Messages to you wait for the resume. Held requests still time out.
    """
    return _switch(ctx, "paused", paused=True)


@action(
    "telegram resume",
    remote=True,
    who="owner",
    writes="outside",
    text=_state_text,
    examples=("tmv telegram resume",),
)
def resume(ctx: Context) -> State:
    """End a pause."""
    return _switch(ctx, "resumed", paused=False)


@action(
    "telegram mute",
    remote=True,
    who="owner",
    writes="outside",
    text=_state_text,
    examples=("tmv telegram mute", "tmv telegram mute off"),
)
def mute(ctx: Context, state: Annotated[Literal["on", "off"], "on or off"] = "on") -> State:
    """Stop the pings.

    Messages, and held requests that the phone can answer, still come, without a sound.
    """
    return _switch(ctx, "muted" if state == "on" else "unmuted", muted=state == "on")


@action("telegram off", who="owner", writes="outside", text=_state_text, examples=("tmv telegram off",))
def off(ctx: Context) -> State:
    """Stop the bot, and delete its token from this machine."""
    from tomville.config import writing

    ctx.require_ville()
    if not ctx.dry_run and (ctx.settings["telegram.enabled"] or pairing.file_of(ctx).exists()):
        pairing.file_of(ctx).unlink(missing_ok=True)
        # The next chat must be given the right to approve anew.
        unpaired = {"telegram.enabled": False, "telegram.approvals": False}
        writing.save(ctx.ville, ctx.ville.settings_file, unpaired)
        ctx.refresh_settings()
        switches.flip(ctx, "off", paused=False, muted=False)
    return health.report(ctx)


def _switch(ctx: Context, what: str, **changes: bool) -> State:
    pairing.require(ctx)
    if not ctx.dry_run:
        switches.flip(ctx, what, **changes)
        ctx.start_keeper()
    return health.report(ctx) | changes
