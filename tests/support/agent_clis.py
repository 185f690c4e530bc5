"""The pinned copies of the agent CLIs and their tools under `.tools/`. The user's own are never run."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.system import TOOLS, find_program

INSTALL_COMMAND = "scripts/install-agent-clis"
PINNED_VERSIONS = {"claude": "2.1.328", "codex": "0.169.0"}

# Later releases of `skills` need Node 22, which Debian does not have.
_VERSIONS = PINNED_VERSIONS | {"agent-browser": "0.41.2", "skills": "1.5.15"}
_PACKAGES = {"claude": "@anthropic-ai/claude-code", "codex": "@openai/codex"}
_AGENTS = TOOLS / "agents"
_REACH = TOOLS / "reach"


def executable(name: str) -> Path:
    return _prefix(name) / "node_modules" / ".bin" / name


def is_installed(name: str) -> bool:
    manifest = _prefix(name) / "node_modules" / _PACKAGES.get(name, name) / "package.json"
    return executable(name).exists() and json.loads(manifest.read_bytes())["version"] == _VERSIONS[name]


def install() -> None:
    for prefix in {_prefix(name) for name in _VERSIONS if not is_installed(name)}:
        npm = find_program("npm") or sys.exit(
            "The agent CLIs come from npm. Install Node.js, then try again."
        )
        names = [name for name in _VERSIONS if _prefix(name) == prefix]
        packages = [f"{_PACKAGES.get(name, name)}@{_VERSIONS[name]}" for name in names]
        prefix.mkdir(parents=True, exist_ok=True)
        options = ["--prefix", str(prefix), "--no-save", "--no-package-lock", "--no-audit", "--no-fund"]
        # agent-browser's script would relink the user's own copy.
        options += ["--ignore-scripts"] * (prefix == _REACH)
        if failure := subprocess.call([npm, "install", *options, *packages], stdout=sys.stderr):
            sys.exit(failure)


def _prefix(name: str) -> Path:
    return _AGENTS if name in _PACKAGES else _REACH


if __name__ == "__main__":
    install()
