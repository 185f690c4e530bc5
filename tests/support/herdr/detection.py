"""Which agent a job is, and what its screen says that it is doing."""

import re
from collections.abc import Collection
from pathlib import PurePath

from tests.support.herdr.foreground import Job, Program, variable_of
from tests.support.herdr.protocol import Status

_KINDS = """pi claude codex gemini cursor devin agy cline omp mastracode opencode copilot kimi kiro droid amp
grok hermes kilo qodercli qwen letta maki muse"""
COMMANDS = {kind: kind for kind in _KINDS.split()} | {"cursor": "cursor-agent", "kiro": "kiro-cli"}

_KIND_OF_COMMAND = {command: kind for kind, command in COMMANDS.items()}
_INTERPRETER = re.compile(r"(da|ba)?sh|node|python[\d.]*")
_FAKE_AGENT = "import tests.support.fake_agent"
_BOTTOM_ROWS = 12
# Codex's trust question is missing on purpose: herdr has been seen to read it as idle.
_BLOCKED = {
    "claude": re.compile(r"Esc to cancel|Would you like to proceed\?"),
    "codex": re.compile(r"Press enter to confirm or esc to cancel|enter to submit answer"),
}
_WORKING = "esc to interrupt"
_DRAWN = re.compile("─{10}|›")


def agent_in(job: Job, unrecognised: Collection[str]) -> tuple[str | None, int]:
    """The kind and the pid. The job's leader counts first."""
    for program in sorted(job.programs, key=lambda program: program.pid != job.group):
        if (hint := variable_of(program.pid, "HERDR_AGENT")) in COMMANDS:
            return hint, program.pid
        if (kind := _kind_by_name(program)) and kind not in unrecognised:
            return kind, program.pid
    return None, 0


def status_on(screen: str, kind: str) -> Status:
    """Whatever no rule matches is idle, an unknown dialog too."""
    if kind not in _BLOCKED:
        return "idle"
    bottom = "\n".join([row for row in screen.splitlines() if row.strip()][-_BOTTOM_ROWS:])
    if _BLOCKED[kind].search(bottom):
        return "blocked"
    return "working" if _WORKING in bottom else "idle"


def is_still_loading(screen: str, kind: str) -> bool:
    return kind in _BLOCKED and not _DRAWN.search(screen)


def is_at_prompt(job: Job, shell_pid: int) -> bool:
    return job.programs == [Program(shell_pid, ["/bin/sh"])]


def _kind_by_name(program: Program) -> str | None:
    command, *arguments = program.argv
    if _INTERPRETER.fullmatch(PurePath(command).name.lower()) and arguments:
        if _FAKE_AGENT in " ".join(arguments):
            return "claude"
        command = arguments[0]
    return _KIND_OF_COMMAND.get(PurePath(command).stem)
