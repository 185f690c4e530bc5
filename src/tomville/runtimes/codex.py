"""Codex."""

import json
import os

from tomville.base.programs import run
from tomville.runtimes.launch import LONG_HOOK_SECONDS, Launch, hook_command

_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "Stop",
    "Interrupt",
    "SessionEnd",
)


def arguments(launch: Launch) -> list[str]:
    overrides = {f"hooks.{event}": _hook(event) for event in _EVENTS} | {
        "developer_instructions": _toml(launch.instructions),
        # Commands run in a login shell, which would reset PATH.
        "shell_environment_policy.set.PATH": _toml(launch.search_path),
    }
    return [
        *(("fork" if launch.forks else "resume", launch.conversation) if launch.conversation else ()),
        # The shared daemon would run every agent's hooks with the first agent's environment.
        "--no-daemon",
        *(("--model", launch.model) if launch.model else ()),
        *(("--sandbox", launch.sandbox) if launch.sandbox else ()),
        *(word for folder in launch.writable for word in ("--add-dir", str(folder))),
        *(word for key, value in overrides.items() for word in ("-c", f"{key}={value}")),
    ]


def queue(program: str, env: dict[str, str], conversation: str, text: str) -> None:
    """Hands a running Codex its next prompt without pressing a key."""
    run([program, "queue", "--thread", conversation, f"--message={text}"], env=dict(os.environ) | env)


def _hook(event: str) -> str:
    timeout = f",timeout={LONG_HOOK_SECONDS}" if event == "PermissionRequest" else ""
    return f'[{{hooks=[{{type="command",command={_toml(hook_command("codex", event))}{timeout}}}]}}]'


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
