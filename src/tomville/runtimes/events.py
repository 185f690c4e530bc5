"""Reads a hook's payload, and words the replies. Claude Code and Codex use the same format."""

import re
from pathlib import Path
from typing import Any, NamedTuple

# The wake hook's exit code when it has a message. The shell line turns it, and nothing else, into 2.
WAKE_EXIT = 75
# Why an agent is blocked, when nothing says what it wants.
AT_A_DIALOG = "is waiting at a dialog"

# For what is kept of a payload beside its texts: a name, an id, a path or a reason.
_LONGEST_FIELD = 4096
# Whatever shows or stores a tool's input walks it by recursion.
_DEEPEST_INPUT = 100


class HookEvent(NamedTuple):
    name: str
    conversation: str
    folder: str
    # The sub-agent's id; empty for the main session.
    subagent: str
    subagent_type: str
    # A session's source or its reason to end, a notification's type, or a safety check's reason.
    variant: str
    prompt: str
    last_message: str
    tool: str
    tool_input: dict[str, Any] | None
    # What a Stop or SubagentStop leaves running: the sub-agents' ids, and how many shells.
    running_subagents: list[str]
    running_shells: int

    @property
    def command(self) -> str:
        """The shell command that the tool runs; empty for any other tool."""
        command = (self.tool_input or {}).get("command")
        return command if self.tool == "Bash" and isinstance(command, str) else ""


def read_event(payload: dict[str, Any]) -> HookEvent:
    def text(*keys: str) -> str:
        return next((payload[key] for key in keys if isinstance(payload.get(key), str)), "")

    def field(*keys: str) -> str:
        return text(*keys)[:_LONGEST_FIELD]

    given, listed = payload.get("tool_input"), payload.get("background_tasks")
    tasks = [task for task in listed if isinstance(task, dict)] if isinstance(listed, list) else []
    running = [task for task in tasks if task.get("status", "running") in ("running", "pending")]
    subagents = [
        str(task.get("id"))[:_LONGEST_FIELD]
        for task in running
        if task.get("type") in ("subagent", "workflow")
    ]
    return HookEvent(
        name=field("hook_event_name"),
        conversation=as_conversation(text("session_id")),
        folder=field("cwd"),
        subagent=field("agent_id"),
        subagent_type=field("agent_type"),
        variant=field("source", "notification_type", "reason"),
        prompt=text("prompt"),
        last_message=text("last_assistant_message"),
        tool=field("tool_name"),
        tool_input=given if isinstance(given, dict) and _is_shallow(given) else None,
        running_subagents=subagents,
        running_shells=len(running) - len(subagents),
    )


def _is_shallow(tool_input: dict[str, Any]) -> bool:
    level: list[Any] = [tool_input]
    for _ in range(_DEEPEST_INPUT):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [item for items in inside for item in items if isinstance(item, (dict, list))]):
            return True
    return False


def as_conversation(text: str) -> str:
    """The id if it is fit to be passed back to the CLI as an argument, else ""."""
    is_plain = text.isascii() and text.replace("-", "").replace("_", "").isalnum()
    return text if is_plain and text[0].isalnum() and len(text) <= 128 else ""


def what_is_wanted(tool: str) -> str:
    """Why an agent that asks about this tool is blocked."""
    if tool in ("AskUserQuestion", "request_user_input"):
        return "has a question"
    return "has a plan to approve" if tool == "ExitPlanMode" else "needs approval"


def continuation(text: str) -> dict[str, str]:
    """The reply to Stop that keeps the turn going with this text."""
    return {"decision": "block", "reason": text}


def noted_tool(note: Path) -> str:
    """The tool in the start of a payload, as `data/hook.sh` saves it."""
    found = re.search(rb'"tool_name":\s*"([\w.:-]{1,80})', note.read_bytes())
    return found[1].decode() if found else ""
