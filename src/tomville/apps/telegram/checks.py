"""What the doctor says of the phone."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.requests import ladder
from tomville.apps.telegram import health, pairing
from tomville.base import background

_SECTION = "Phone"


def check(ctx: Context) -> Iterator[Finding]:
    if not pairing.load(ctx):
        if ctx.settings["telegram.enabled"]:
            text = f"Telegram is enabled, but {pairing.file_of(ctx)} is missing"
            yield Finding(_SECTION, "warning", text, "tmv telegram setup")
        else:
            yield Finding(_SECTION, "ok", "Telegram: not set up (optional)")
        return
    yield _connection(ctx)
    if (file := pairing.file_of(ctx)).stat().st_mode & 0o077:
        yield Finding(_SECTION, "problem", "other users can read the bot's token", f"chmod 600 {file}")
    mode = ladder.current(ctx.ville)
    if ctx.settings["telegram.approvals"] and not ladder.holds_any(mode):
        text = f"the phone may answer requests, but the mode `{mode}` holds none for it"
        yield Finding(_SECTION, "warning", text, "tmv mode full")


def _connection(ctx: Context) -> Finding:
    state = health.report(ctx)
    bot, polled = f"@{state['bot']}", f"last successful poll: {health.last_poll_text(state)}"
    if not state["running"]:
        return Finding(_SECTION, "warning", f"{bot} is not running ({polled})", "tmv keeper start")
    if state["errors"]:
        text = f"{bot}: {' '.join(state['errors'])} ({polled})"
        return Finding(
            _SECTION, "warning", text, "it keeps trying; `tmv telegram status` shows how that goes"
        )
    if not state["connected"]:
        fix = f"read {background.keeper_log(ctx.ville)}, then: tmv keeper stop; tmv keeper start"
        return Finding(_SECTION, "warning", f"{bot} is not hearing from Telegram ({polled})", fix)
    if state["paused"]:
        return Finding(_SECTION, "warning", f"{bot} is paused", "tmv telegram resume")
    return Finding(_SECTION, "ok", f"{bot} is connected ({polled})")
