"""The command line and environment that start an agent of any kind."""

import os
import shutil

from tomville.base.errors import Problem
from tomville.runtimes import claude, codex
from tomville.runtimes.kinds import PROGRAMS
from tomville.runtimes.launch import Launch
from tomville.runtimes.versions import TESTED

# Where a CLI keeps its sessions, and how its launcher finds Node.
_LOCATORS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "PATH")


def is_installed(kind: str) -> bool:
    return shutil.which(PROGRAMS.get(kind, kind)) is not None


def program_of(kind: str) -> str:
    program = PROGRAMS.get(kind, kind)
    if path := shutil.which(program):
        return os.path.abspath(path)
    fix = f" Install it: npm install -g {TESTED[kind].package}" if kind in TESTED else ""
    raise Problem("not_installed", f"{program} is not installed, or not on PATH.{fix}")


def arguments(kind: str, launch: Launch) -> list[str]:
    if kind == "claude":
        return claude.arguments(launch)
    if kind == "codex":
        return codex.arguments(launch)
    return ["--model", launch.model] if launch.model else []


def extra_environment(kind: str) -> dict[str, str]:
    return claude.ENVIRONMENT if kind == "claude" else {}


def locating_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _LOCATORS if name in os.environ}
