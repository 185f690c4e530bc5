"""Claude Code."""

from pathlib import Path
from typing import Any

from tomville.base.files import read_record, write_record
from tomville.runtimes.launch import LONG_HOOK_SECONDS, Launch, hook_command, wake_command

# A suggested reply in the input box could be taken for something that was typed.
ENVIRONMENT = {"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false"}

_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PermissionDenied",
    "PostToolUse",
    "PostToolUseFailure",
    "Notification",
    "SubagentStart",
    "SubagentStop",
    "Stop",
    "StopFailure",
    "SessionEnd",
)


def arguments(launch: Launch) -> list[str]:
    file = launch.seat_folder / "claude-settings.json"
    write_record(file, _settings(launch))
    return [
        *("--settings", str(file), "--append-system-prompt", launch.instructions),
        *(("--model", launch.model) if launch.model else ()),
        *(("--resume", launch.conversation) if launch.conversation else ()),
    ]


def hooks() -> dict[str, list[dict[str, Any]]]:
    """As they stand under "hooks" in a settings file."""
    commands: dict[str, list[dict[str, Any]]] = {
        event: [{"type": "command", "command": hook_command("claude", event)}] for event in _EVENTS
    }
    commands["PermissionRequest"][0]["timeout"] = LONG_HOOK_SECONDS
    for event in ("SessionStart", "Stop"):
        commands[event].append(
            {
                "type": "command",
                "command": wake_command("claude"),
                "asyncRewake": True,
                "timeout": LONG_HOOK_SECONDS,
            }
        )
    return {event: [{"hooks": each}] for event, each in commands.items()}


def _settings(launch: Launch) -> dict[str, Any]:
    return {
        "hooks": hooks(),
        "permissions": {"allow": [f"Bash(tmv {word} *)" for word in launch.everyday_commands]},
        # Only read when the user has turned Claude's own sandbox on.
        "sandbox": {"filesystem": {"allowWrite": [str(folder) for folder in launch.writable]}},
    }


def own_status(config_folder: str, pid: int) -> str:
    """What Claude says of itself: busy, waiting or idle. The file is not documented, so "" is no surprise."""
    folder = Path(config_folder) if config_folder else Path.home() / ".claude"
    return str(read_record(folder / f"sessions/{pid}.json").get("status", ""))
