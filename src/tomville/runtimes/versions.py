"""Which version of an agent CLI is installed, and which one Tomville is tested with."""

import re
from typing import NamedTuple

from tomville.base.programs import run

Version = tuple[int, ...]


class Release(NamedTuple):
    title: str
    package: str
    # The tested range runs from this version to the end of its minor series.
    version: Version


TESTED = {
    "claude": Release("Claude Code", "@anthropic-ai/claude-code", (2, 1, 328)),
    "codex": Release("Codex", "@openai/codex", (0, 169, 0)),
}


def installed(program: str) -> Version:
    """Empty if the program names none."""
    found = re.search(r"\d+\.\d+\.\d+", run([program, "--version"]), re.ASCII)
    return tuple(map(int, found[0].split("."))) if found else ()


def shown(version: Version) -> str:
    return ".".join(map(str, version))
