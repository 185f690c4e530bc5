"""The pinned copies of the agent CLIs under `.tools/`. The user's own are never run."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.system import TOOLS, find_program

INSTALL_COMMAND = "scripts/install-agent-clis"
PINNED_VERSIONS = {"claude": "2.1.328", "codex": "0.169.0"}

_PACKAGES = {"claude": "@anthropic-ai/claude-code", "codex": "@openai/codex"}
_PREFIX = TOOLS / "agents"


def executable(name: str) -> Path:
    return _PREFIX / "node_modules" / ".bin" / name


def is_installed(name: str) -> bool:
    manifest = _PREFIX / "node_modules" / _PACKAGES[name] / "package.json"
    return executable(name).exists() and json.loads(manifest.read_bytes())["version"] == PINNED_VERSIONS[name]


def install() -> None:
    if all(map(is_installed, PINNED_VERSIONS)):
        return
    npm = find_program("npm") or sys.exit("The agent CLIs come from npm. Install Node.js, then try again.")
    packages = [f"{_PACKAGES[name]}@{version}" for name, version in PINNED_VERSIONS.items()]
    _PREFIX.mkdir(parents=True, exist_ok=True)
    options = ["--prefix", str(_PREFIX), "--no-save", "--no-package-lock", "--no-audit", "--no-fund"]
    sys.exit(subprocess.run([npm, "install", *options, *packages], stdout=sys.stderr, check=False).returncode)


if __name__ == "__main__":
    install()
