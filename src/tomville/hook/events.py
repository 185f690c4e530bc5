"""Passes one hook event to the apps that care about it."""

import json
import sys
from typing import Any, TextIO

from tomville.actions.context import Context
from tomville.apps.agents import arrivals, reports
from tomville.apps.messages import keyless
from tomville.runtimes.events import WAKE_EXIT, HookEvent, continuation


def handle(ctx: Context, kind: str, event: HookEvent) -> int:
    name = arrivals.speaker(ctx, kind, event)
    if not name:
        return 0
    ctx.caller = name
    is_turns_end = event.name == "Stop" and not event.subagent
    if is_turns_end and keyless.hand_over_at_stop(ctx, name, lambda text: _reply(continuation(text))):
        reports.begin_turn(ctx, name)
    else:
        # Together, so that nobody sees a delivered message beside an agent that still looks idle.
        with ctx.store.transaction():
            reports.observe(ctx, name, event)
            if event.name == "UserPromptSubmit":
                keyless.confirm(ctx, name, event.prompt)
    if event.name != "SessionEnd":
        ctx.start_keeper()
    return 0


def wake(ctx: Context, kind: str, event: HookEvent) -> int:
    """Runs in the background for as long as the session, and ends when it has mail to wake the agent with."""
    import gc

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
