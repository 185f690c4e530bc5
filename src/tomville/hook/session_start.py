"""Seats an agent whose session starts, and briefs it: at first, and again after /clear or compaction."""

import json
import os

from tomville.actions.context import Context
from tomville.apps.agents import arrivals, reports
from tomville.apps.overview.brief import brief
from tomville.base import environment
from tomville.runtimes.events import HookEvent

# Claude Code cuts a hook's text at 10,000 characters.
_LONGEST = 9500
_CUT = "\n[Cut here. Read all of it with: tmv brief --full]\n\n"


def handle(ctx: Context, kind: str, event: HookEvent) -> int:
    if name := arrivals.speaker(ctx, kind, event):
        ctx.caller = name
        reports.observe(ctx, name, event)
        ctx.start_keeper()
        if not event.subagent:
            reply = {"hookEventName": event.name, "additionalContext": _briefing(ctx)}
            print(json.dumps({"hookSpecificOutput": reply}), flush=True)
    return 0


def _briefing(ctx: Context) -> str:
    # One that we launched has its soul and the rules in its system prompt, which outlasts both.
    summary = brief.function(ctx, full=environment.SEAT not in os.environ)
    instructions = summary.pop("instructions", "")
    text = f"Your Tomville brief (`tmv brief` gives the latest):\n{brief.text(summary)}"
    room = _LONGEST - len(text) - len(_CUT)
    opening = instructions[:room] + _CUT if len(instructions) > room else f"{instructions}\n"
    return (opening + text).lstrip()
