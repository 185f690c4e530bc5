"""The hooks of a Claude Code that its user starts: one shared script, and the commands that run it."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from tomville.base import environment
from tomville.base.paths import state_home
from tomville.runtimes import claude, launch

Hooks = dict[str, list[dict[str, Any]]]

# The same on every machine, so that the file may be committed, and Claude runs it once if two files have it.
_SCRIPT = '"${XDG_STATE_HOME:-$HOME/.local/state}/tomville/by-hand/hook"'
_LAUNCHED = re.compile(rf'"\${environment.SEAT}/hook"( \S+ [\w-]+)')
# Tomville 0.2 put the second form into ~/.claude/settings.json.
_OURS = re.compile(
    r'/tomville/by-hand/hook" '
    r"|\btmv hook (claude-pre-tool-use|ask-user-question|permission-request|permission-denied|stop)\b"
)


def folder() -> Path:
    return state_home() / "by-hand"


def hooks() -> Hooks:
    """A launched Claude's hooks, pointed at the shared script."""
    by_event = claude.hooks()
    for hook in (hook for groups in by_event.values() for group in groups for hook in group["hooks"]):
        hook["command"] = _LAUNCHED.sub(rf"{_SCRIPT}\1 by-hand", hook["command"])
    return by_event


def is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and _OURS.search(str(hook.get("command"))) is not None


def furnish() -> None:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    launch.furnish(folder())


def is_furnished() -> bool:
    """Whether the shared script is this version's, and runs this very Tomville."""
    try:
        script, shim = ((folder() / name).read_bytes() for name in ("hook", "bin/tmv"))
    except FileNotFoundError:
        return False
    is_current = script == (Path(__file__).parent / "data/hook.sh").read_bytes()
    return is_current and os.fsencode(shlex.join(launch.tmv_argv())) in shim
