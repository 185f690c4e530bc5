"""Reads a hook's payload, and words the replies. Claude Code and Codex use the same format."""

import re
from pathlib import Path
from typing import Any, NamedTuple

# The wake hook's exit code when it has a message. The shell line turns it, and nothing else, into 2.
WAKE_EXIT = 75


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

    listed = payload.get("background_tasks")
    tasks = [task for task in listed if isinstance(task, dict)] if isinstance(listed, list) else []
    running = [task for task in tasks if task.get("status", "running") in ("running", "pending")]
    subagents = [str(task.get("id")) for task in running if task.get("type") in ("subagent", "workflow")]
    return HookEvent(
        name=text("hook_event_name"),
        conversation=as_conversation(text("session_id")),
        folder=text("cwd"),
        subagent=text("agent_id"),
        subagent_type=text("agent_type"),
        variant=text("source", "notification_type", "reason"),
        prompt=text("prompt"),
        last_message=text("last_assistant_message"),
        tool=text("tool_name"),
        tool_input=payload["tool_input"] if isinstance(payload.get("tool_input"), dict) else None,
        running_subagents=subagents,
        running_shells=len(running) - len(subagents),
    )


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
