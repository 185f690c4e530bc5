"""What a pet is seen doing, by the tool that its agent has in hand."""

from typing import Literal

# `running` is running a command.
Pose = Literal["standing", "walking", "typing", "reading", "running", "jumping", "sleeping"]
AT_WORK: dict[Pose, str] = {"typing": "editing", "reading": "reading", "running": "running"}

_TOOLS: dict[Pose, set[str]] = {
    "typing": {"Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch"},
    "reading": {"Read", "Grep", "Glob", "WebFetch", "WebSearch", "web_search", "view_image"},
    "running": {"Bash", "BashOutput", "shell", "exec_command", "write_stdin"},
}
_ACTIVITIES = {
    **{tool: AT_WORK[pose] for pose, tools in _TOOLS.items() for tool in tools},
    **dict.fromkeys(("Agent", "Task", "spawn_agent", "wait_agent", "send_input"), "delegating"),
    **dict.fromkeys(("TodoWrite", "TaskCreate", "TaskUpdate", "update_plan"), "planning"),
    **dict.fromkeys(("EnterPlanMode", "ExitPlanMode"), "planning"),
    **dict.fromkeys(("AskUserQuestion", "request_user_input"), "asking"),
    "Skill": "using a skill",
}


def pose_at_work(tool: str) -> Pose:
    return next((pose for pose, tools in _TOOLS.items() if tool in tools), "typing")


def activity(tool: str) -> str:
    """What an agent with this tool in hand is doing, in a word or two."""
    if tool.startswith("mcp__"):
        return f"using {tool.split('__')[1]}"
    return _ACTIVITIES.get(tool, tool and f"using {tool}")
