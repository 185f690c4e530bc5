"""Hook payloads and screens captured from Claude Code 2.1.328 and Codex 0.169.0 in tmux 3.3a."""

import json
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_PANE_HEADER = "# title=["


def payload(kind: str, name: str, /, **changes: Any) -> dict[str, Any]:
    """For example `payload("claude", "PreToolUse.Bash", cwd=str(project))`."""
    return json.loads((_FOLDER / kind / "payloads" / f"{name}.json").read_bytes()) | changes


def screen(kind: str, name: str) -> str:
    """What the pane showed, as plain text."""
    text = _screen_file(kind, name)
    return text.partition("\n")[2] if text.startswith(_PANE_HEADER) else text


def pane_title(kind: str, name: str) -> str | None:
    """The pane's title beside a screen. Only Codex's captures have one."""
    header = _screen_file(kind, name).partition("\n")[0]
    if not header.startswith(_PANE_HEADER):
        return None
    return header.removeprefix(_PANE_HEADER).rpartition("] cmd=")[0]


def payload_names(kind: str) -> list[str]:
    return sorted(path.stem for path in (_FOLDER / kind / "payloads").glob("*.json"))


def screen_names(kind: str) -> list[str]:
    return sorted(path.stem for path in (_FOLDER / kind / "screens").glob("*.txt"))


def _screen_file(kind: str, name: str) -> str:
    return (_FOLDER / kind / "screens" / f"{name}.txt").read_text(encoding="utf-8")
