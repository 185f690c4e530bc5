"""Codex."""

import json
import os

from tomville.base.programs import run
from tomville.runtimes import codex_config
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
        *_writable_folders(launch),
        *(word for key, value in overrides.items() for word in ("-c", f"{key}={value}")),
    ]


def queue(program: str, env: dict[str, str], conversation: str, text: str) -> None:
    """Hands a running Codex its next prompt without pressing a key."""
    run([program, "queue", "--thread", conversation, f"--message={text}"], env=dict(os.environ) | env)


def _writable_folders(launch: Launch) -> list[str]:
    """A read-only Codex exits on `--add-dir`, and it is read-only until the folder is trusted.

    The setting is always accepted, but it replaces the user's list and permission profiles ignore it.
    """
    folders = [str(folder) for folder in launch.writable]
    own = codex_config.sandbox_in(launch.folder)
    if launch.sandbox or own.may_write:
        return [word for folder in folders for word in ("--add-dir", folder)]
    return ["-c", f"sandbox_workspace_write.writable_roots={_toml([*own.writable_roots, *folders])}"]


def _hook(event: str) -> str:
    timeout = f",timeout={LONG_HOOK_SECONDS}" if event == "PermissionRequest" else ""
    return f'[{{hooks=[{{type="command",command={_toml(hook_command("codex", event))}{timeout}}}]}}]'


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
