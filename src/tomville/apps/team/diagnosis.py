"""Explains a start that failed, from the agent's pane, its process and its last lines."""

import re
from pathlib import Path
from typing import NamedTuple

from tomville.apps.team import codex_sandbox
from tomville.base.processes import command_of
from tomville.base.text import one_line
from tomville.hosts.host import PaneView
from tomville.hosts.looking import job_in
from tomville.hosts.seats import Seat
from tomville.runtimes import screens

_LINES_SEARCHED = 30
_LINES_QUOTED = 4
LOCKED_CONVERSATION = "open in another app"

# What a CLI or its shell prints, the cause, and the fix.
_KNOWN_FAILURES = (
    (
        "unsupported host mount|bwrap: ",
        "Codex's sandbox cannot start here",
        codex_sandbox.command_to_turn_off("{name}"),
    ),
    (
        "Error adding directories",
        "Codex's own settings let it write nothing, so it could not use the ville",
        "tmv config set agents.{name}.sandbox workspace-write",
    ),
    (LOCKED_CONVERSATION, "its conversation is locked by another process", "tmv up {name} --fresh"),
    ("os error 38", "this system lacks a call that {kind} needs, as PRoot does", "update {kind}"),
    (
        "command not found|: not found|No such file or directory",
        "its program, or one that its launcher needs, is missing",
        "check that `{kind} --version` works in a new shell",
    ),
    (
        "unexpected argument|unknown option|unrecognized (option|arguments)",
        "it does not know one of its options",
        "update {kind}, or correct agents.{name}.args in ville.toml",
    ),
    ("Not logged in|/login|codex login", "it is not logged in", "run `{kind}` yourself and log in"),
)


class Diagnosis(NamedTuple):
    text: str
    fix: str


def explain(seat: Seat, view: PaneView) -> Diagnosis:
    """`view` is its pane, with the screen."""
    lines = [line.strip() for line in screens.last_lines(view.screen, _LINES_SEARCHED)]
    # A shell echoes the line that started it.
    lines = [line for line in lines if not line.endswith("&& exit")]
    job = None if view.has_exited else job_in(view)
    command = command_of(job.pid) if job else ()
    running = (
        f"runs {one_line(' '.join(Path(word).name for word in command[:2]), 60)}" if command else "has ended"
    )
    said = one_line(" | ".join(lines[-_LINES_QUOTED:]), 400) or "nothing"
    evidence = f"pane {view.handle} {running}, and says: {said}"
    retry = f"tmv down {seat.name}, then tmv up"
    for pattern, cause, fix in _KNOWN_FAILURES:
        if re.search(pattern, " ".join(lines)):
            words = {"name": seat.name, "kind": seat.kind}
            return Diagnosis(f"{cause.format(**words)}; {evidence}", f"{fix.format(**words)}; {retry}")
    if command and seat.pane and seat.pane.host == "herdr" and not view.kind:
        cause = f"herdr does not see {seat.kind} in it, as when a launcher script stands in front"
        fix = "tmv setup launcher codex" if seat.kind == "codex" else "put its own program first on PATH"
        return Diagnosis(f"{cause}; {evidence}", f"{fix}; {retry}")
    return Diagnosis(evidence, f"look with tmv open {seat.name}; {retry}")
