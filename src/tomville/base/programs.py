"""Runs other programs, never through a shell."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from tomville.base.errors import Problem
from tomville.base.text import one_line


class ProgramFailed(Problem):
    """The program ran, and exited with an error."""


def run(
    argv: Sequence[str], *, stdin: str = "", timeout: float = 30, env: Mapping[str, str] | None = None
) -> str:
    """The program's output. Any failure is a Problem that quotes the program's own words."""
    program = Path(argv[0]).name
    try:
        done = subprocess.run(
            argv, input=stdin.encode(), capture_output=True, timeout=timeout, env=env, check=False
        )
    except FileNotFoundError:
        raise Problem("not_installed", f"{program} is not installed, or not on PATH.") from None
    except subprocess.TimeoutExpired:
        raise Problem("timeout", f"{program} did not answer within {timeout:g} seconds.") from None
    if done.returncode:
        said = one_line(done.stderr.decode(errors="replace"), 400) or f"exit code {done.returncode}"
        raise ProgramFailed("program_failed", f"{program} failed: {said}")
    return done.stdout.decode(errors="replace")


def git_argv(folder: Path) -> list[str]:
    # An optional lock would break an agent's rebase, and a monitor is a command taken from the repository.
    return ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(folder)]


def git(folder: Path, *arguments: str, timeout: float = 30) -> str:
    return run([*git_argv(folder), *arguments], timeout=timeout).strip()
