"""The files through which a test and one fake agent talk."""

import json
import os
from pathlib import Path
from typing import Any, Literal, NamedTuple

# The folder of an agent that was started without `TOMVILLE_AGENT`.
UNNAMED = "unnamed"

Dialog = Literal["permission", "menu"]


class Control(NamedTuple):
    """How a fake agent behaves. A test may change it before the agent starts or while it runs."""

    revision: int = 0
    # Read at start only.
    start_error: str | None = None
    ask_trust: bool = False
    # Each takes effect when its value changes, so that an answered dialog does not come back.
    dialog: tuple[int, Dialog | None] = (0, None)
    interruptions: int = 0
    # Read all the time.
    suggestion: str = ""
    ignore_enter_ms: int = 0
    stay_working: bool = False
    background_tasks: tuple[dict[str, Any], ...] = ()


class AgentFiles:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.keys = folder / "keys"
        self._control = folder / "control.json"
        self._state = folder / "state.json"
        self._log = folder / "log.jsonl"

    def read_control(self) -> Control:
        return Control(**_read(self._control))

    def write_control(self, control: Control) -> None:
        _replace(self._control, control._asdict())

    def read_state(self) -> dict[str, Any]:
        return _read(self._state)

    def write_state(self, **state: Any) -> None:
        _replace(self._state, state)

    def log(self, kind: str, value: Any) -> None:
        with self._log.open("ab", buffering=0) as log:
            log.write(json.dumps([kind, value]).encode() + b"\n")

    def logged(self, wanted: str) -> list[Any]:
        whole_lines = self._log.read_text().split("\n")[:-1] if self._log.exists() else []
        return [value for kind, value in map(json.loads, whole_lines) if kind == wanted]


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _replace(path: Path, value: dict[str, Any]) -> None:
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(value))
    draft.replace(path)
