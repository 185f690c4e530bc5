"""What an agent is told when its session starts, and again after /clear or compaction."""

import os
from typing import Any

from tomville.actions.context import Context
from tomville.apps.overview.brief import brief
from tomville.base import environment

# Claude Code cuts a hook's text at 10,000 characters.
_LONGEST = 9500
_CUT = "\n[Cut here. Read all of it with: tmv brief --full]\n\n"


def reply(ctx: Context) -> dict[str, Any]:
    # One that we launched has its soul and the rules in its system prompt, which outlasts both.
    summary = brief.function(ctx, full=environment.SEAT not in os.environ)
    instructions = summary.pop("instructions", "")
    text = f"Your Tomville brief (`tmv brief` gives the latest):\n{brief.text(summary)}"
    room = _LONGEST - len(text) - len(_CUT)
    opening = instructions[:room] + _CUT if len(instructions) > room else f"{instructions}\n"
    context = (opening + text).lstrip()
    return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}
