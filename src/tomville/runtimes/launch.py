"""What every launch has: the seat's hook script, its `tmv`, and the hook commands."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from tomville.base import environment
from tomville.base.background import python_argv
from tomville.base.files import write_atomically
from tomville.runtimes.events import WAKE_EXIT

# Longer than any wait of ours, so that it is Tomville that ends a hook and says so.
LONG_HOOK_SECONDS = 7 * 86400

_MOMENTS = {"PreToolUse": "before-tool", "PostToolUse": "after-tool", "PostToolUseFailure": "after-tool"}


class Launch(NamedTuple):
    """What an agent is to be started with. Each runtime turns it into its CLI's arguments."""

    # Where it works.
    folder: Path
    seat_folder: Path
    search_path: str
    instructions: str
    model: str
    # The conversation to resume; empty for a new one.
    conversation: str
    # `tmv` commands that need no approval.
    everyday_commands: tuple[str, ...]
    # Folders outside its own that a sandboxed agent must be able to write.
    writable: list[Path]
    sandbox: str
    # Whether to go on in a copy of the conversation, because the original is locked.
    forks: bool = False


def hook_command(kind: str, event: str) -> str:
    """Never change these lines: Codex asks its user to trust a hook again when one byte differs.

    An exit code of 2 would block the agent, so every failure, a missing script too, becomes 0.
    """
    return f'sh "${environment.SEAT}/hook" {kind} {_MOMENTS.get(event, "event")} 2>/dev/null || true'


def wake_command(kind: str) -> str:
    return f'sh "${environment.SEAT}/hook" {kind} wake; [ $? != {WAKE_EXIT} ] || exit 2'


def tmv_argv() -> list[str]:
    """Runs this very Tomville, whatever PATH holds."""
    return [*python_argv(), "-c", "from tomville.__main__ import main; main()"]


def _hook_argv() -> list[str]:
    """The same, but told where its packages are: finding them out is a thirtieth of a hook's cost."""
    folders = [str(Path(__file__).parents[2]), *(each for each in sys.path if each.endswith("-packages"))]
    *python, _, code = tmv_argv()
    return [*python, "-S", "-c", f"import sys; sys.path += {list(dict.fromkeys(folders))!r}; {code}"]


def furnish(seat_folder: Path) -> Path:
    """Writes the hook script and this Tomville's `tmv` into the seat. Returns the folder for PATH."""
    for file, content in _scripts(seat_folder).items():
        write_atomically(file, content, 0o700)
    for leftover in ("tool", "waiting"):
        (seat_folder / leftover).unlink(missing_ok=True)
    return seat_folder / "bin"


def refurnish(seat_folder: Path) -> None:
    """After an update, under a running agent. A seat that another copy of Tomville serves is left to it."""
    try:
        python = Path(shlex.split((seat_folder / "bin/tmv").read_text("utf-8").splitlines()[-1])[1])
    except (OSError, ValueError, IndexError):
        return
    if python.parent == Path(sys.executable).parent or (python.is_absolute() and not python.exists()):
        for file, content in _scripts(seat_folder).items():
            if file.exists() and file.read_bytes() != content:
                write_atomically(file, content)


def _scripts(seat_folder: Path) -> dict[Path, bytes]:
    shim = (
        f'#!/bin/sh\n[ "$1" = hook ] && exec {shlex.join(_hook_argv())} "$@"\n'
        f'exec {shlex.join(tmv_argv())} "$@"\n'
    )
    hook = {seat_folder / "hook": (Path(__file__).parent / "data/hook.sh").read_bytes()}
    return hook | {seat_folder / "bin" / name: shim.encode() for name in ("tmv", "tomville")}
