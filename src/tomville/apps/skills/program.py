"""Runs the `skills` program."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.text import clean
from tomville.config.reading import read_text

INSTALL_NODE = "sudo apt install npm (on macOS: brew install node)"
LOCK_FILE = "skills-lock.json"

_PATIENCE_SECONDS = 300
_ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_FRAME = " │┌└├╭╮╯─◇◆●■◒◐◓◑"


def is_installed() -> bool:
    return bool(shutil.which("skills") or shutil.which("npx"))


def run(folder: Path, *arguments: str) -> str:
    """What it printed, without its colours and frames."""
    if not is_installed():
        raise Problem("not_installed", f"This needs Node.js, for `npx skills`. Run: {INSTALL_NODE}")
    env = environment.without_identity() | {"DISABLE_TELEMETRY": "1", "GIT_TERMINAL_PROMPT": "0"}
    with tempfile.TemporaryDirectory() as empty:
        # With the project as its prefix, npx would run whatever the project's files call `skills`.
        program = ["skills"] if shutil.which("skills") else ["npx", "--yes", "--prefix", empty, "skills"]
        try:
            done = subprocess.run(
                [*program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=folder,
                env=env,
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Problem("timeout", f"`skills` did not finish within {_PATIENCE_SECONDS} seconds.") from None
    lines = clean(_ESCAPE_CODE.sub("", done.stdout.decode(errors="replace"))).split("\n")
    said = [words for line in lines if re.search(r"\w", words := line.strip(_FRAME))]
    # Its greeting, and its advice on flags that are ours to give.
    said = [line for line in said if line != "skills" and not line.startswith("Tip: ")]
    # It reports some failures only in words.
    if done.returncode or any(line.lstrip("✗ ").startswith("Failed to") for line in said):
        raise Problem("program_failed", "\n".join(["`skills` failed:", *said[-8:]]))
    return "\n".join(said)


def outdated(project: Path) -> list[str]:
    """Its `check` updates what it finds, so it gets a copy of the lock file in an empty folder."""
    if not (before := _locked(project)):
        return []
    with tempfile.TemporaryDirectory() as trial:
        shutil.copy(project / LOCK_FILE, trial)
        run(Path(trial), "check", "--project", "--yes")
        after = _locked(Path(trial))
    return [name for name, digest in before.items() if after.get(name) != digest]


def _locked(folder: Path) -> dict[str, Any]:
    try:
        skills = json.loads(read_text(folder / LOCK_FILE) or '{"skills": {}}')["skills"]
        return {name: entry["computedHash"] for name, entry in skills.items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Problem("bad_lock", f"{folder / LOCK_FILE} is damaged, perhaps by a merge. Mend it.") from None
