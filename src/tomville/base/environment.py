"""The environment variables that say whose process this is."""

import os

AGENT = "TOMVILLE_AGENT"
PROJECT = "TOMVILLE_PROJECT"
SEAT = "TOMVILLE_SEAT"
# Set by a host in each of its panes.
PANE_IDS = ("TMUX_PANE", "HERDR_PANE_ID")

_MARKS = {"CLAUDECODE": "claude", "CODEX_THREAD_ID": "codex"}
# Set by us for an agent, or by its CLI for the commands that it runs. They describe that one session.
PERSONAL = (
    AGENT,
    PROJECT,
    SEAT,
    *_MARKS,
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_ENV_FILE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_SESSION_ID",
    "CODEX_CI",
)


def surrounding_kind() -> str:
    """The kind of agent CLI that started this process, or "" in a person's own shell."""
    return next((kind for mark, kind in _MARKS.items() if os.environ.get(mark)), "")


def is_in_agent() -> bool:
    return bool(surrounding_kind() or os.environ.get(AGENT))


def surrounding_conversation() -> str:
    """That CLI's id for its conversation."""
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or os.environ.get("CODEX_THREAD_ID", "")


def is_in_pane() -> bool:
    return any(os.environ.get(name) for name in PANE_IDS)


def claude_pid() -> int | None:
    text = os.environ.get("CLAUDE_PID", "")
    return int(text) if text.isdecimal() and 1 < int(text) < 2**31 else None


def without_identity() -> dict[str, str]:
    """This environment, for a process that must not be taken for the agent that started it."""
    return {name: value for name, value in os.environ.items() if name not in PERSONAL}
