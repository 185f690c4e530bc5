"""Passes one hook event to the apps that care about it."""

import json
import os
import sys
from typing import Any, TextIO

from tomville.actions.context import Context
from tomville.apps.agents import arrivals, reports
from tomville.apps.requests import reports as requests
from tomville.runtimes import asking
from tomville.runtimes.events import WAKE_EXIT, HookEvent, continuation


def handle(ctx: Context, kind: str, event: HookEvent) -> int:
    name = arrivals.speaker(ctx, kind, event)
    if not name:
        return 0
    ctx.caller = name
    asked = requests.asked_by(event)
    goes_on = event.name == "Stop" and not event.subagent and _hand_over_mail(ctx, name)
    # Together, so that nobody sees a delivered message or a settled request beside a stale status.
    with ctx.store.transaction():
        is_asking = requests.observe(ctx, name, event) or asking.opens_dialog(event)
        if goes_on:
            reports.begin_turn(ctx, name)
        else:
            reports.observe(ctx, name, event, is_asking=is_asking)
        if event.name == "UserPromptSubmit":
            from tomville.apps.messages import keyless

            keyless.confirm(ctx, name, event.prompt)
    if event.name == "PreToolUse" and "prompt" in event.command:
        from tomville.apps.messages import overheard

        overheard.log_prompts(ctx, name, event.command)
    if event.name != "SessionEnd":
        ctx.start_keeper()
    if asked:
        _ask(ctx, name, asked)
    return 0


def _hand_over_mail(ctx: Context, name: str) -> bool:
    from tomville.apps.messages import keyless

    return keyless.hand_over_at_stop(ctx, name, lambda text: _reply(continuation(text)))


def _ask(ctx: Context, name: str, asked: asking.Asked) -> None:
    from tomville.apps.requests import holding

    parent = os.getppid()
    # A CLI that is killed, or that ends only the shell in front of us, leaves us an orphan.
    if reply := holding.ask(ctx, name, asked, lambda: os.getppid() != parent).reply:
        _reply(reply)


def wake(ctx: Context, kind: str, event: HookEvent) -> int:
    """Runs in the background for as long as the session, and ends when it has mail to wake the agent with."""
    import gc

    from tomville.apps.messages import keyless

    gc.enable()
    name = arrivals.speaker(ctx, kind, event)
    text = keyless.wait_to_wake(ctx, name) if name else ""
    if not text:
        return 0
    _write(sys.stderr, text)
    return WAKE_EXIT


def _reply(reply: dict[str, Any]) -> None:
    _write(sys.stdout, json.dumps(reply))


def _write(stream: TextIO, text: str) -> None:
    stream.buffer.write(text.encode())
    stream.buffer.flush()
