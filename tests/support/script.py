"""What a scripted model does: steps, the rules that trigger them, and which step comes next."""

import re
import threading
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple


class Say(NamedTuple):
    text: str


class Shell(NamedTuple):
    command: str
    escalate: bool


class Tool(NamedTuple):
    name: str
    arguments: dict[str, Any]


class Fail(NamedTuple):
    status: int


class Pause(NamedTuple):
    seconds: float | None
    until: threading.Event


Reply = Say | Shell | Tool | Fail
Step = Reply | Pause

SHORT_REPLY = Say("Noted.")


def say(text: str) -> Say:
    """Answer in words, which ends the turn."""
    return Say(text)


def shell(command: str, *, escalate: bool = False) -> Shell:
    """Run a command with the CLI's shell tool. With `escalate`, Codex asks to leave its sandbox."""
    return Shell(command, escalate)


def tool(name: str, /, **arguments: Any) -> Tool:
    return Tool(name, arguments)


def fail(status: int = 400) -> Fail:
    """Answer with an HTTP error."""
    return Fail(status)


def pause(seconds: float | None = None, *, until: threading.Event | None = None) -> Pause:
    """Think before the next step: for some seconds, or until the test sets an event."""
    return Pause(seconds, until or threading.Event())


class Entry(NamedTuple):
    """One piece of a conversation, in terms that fit both CLIs."""

    kind: Literal["system", "user", "interrupt", "call", "result", "answer"]
    text: str


class Turn(NamedTuple):
    pauses: tuple[Pause, ...]
    reply: Reply


class Rule(NamedTuple):
    pattern: re.Pattern[str]
    steps: tuple[Step, ...]

    def turns(self) -> list[Turn]:
        turns: list[Turn] = []
        pauses: list[Pause] = []
        for step in self.steps:
            if isinstance(step, Pause):
                pauses.append(step)
            else:
                turns.append(Turn(tuple(pauses), step))
                pauses = []
        return [*turns, Turn(tuple(pauses), SHORT_REPLY)] if pauses else turns


def next_turn(conversation: Sequence[Entry], rules: Sequence[Rule]) -> Turn:
    """Replay a conversation against the rules.

    Keeping no state lets many agents share one model, and lets a CLI retry or resume. Of the texts that
    arrive together, the newest one that matches counts. If that is in the middle of a script, the script's
    tool calls are finished first.
    """
    planned: list[Turn] = []
    triggered: list[Turn] = []
    for kind, text in conversation:
        if kind == "user" and (rule := next((rule for rule in rules if rule.pattern.search(text)), None)):
            triggered = rule.turns()
        elif kind == "call":
            planned, triggered = _joined(planned, triggered)[1:], []
        elif kind in ("answer", "interrupt"):
            planned, triggered = [], []
    return next(iter(_joined(planned, triggered)), Turn((), SHORT_REPLY))


def _joined(planned: list[Turn], triggered: list[Turn]) -> list[Turn]:
    if not triggered:
        return planned
    return [turn for turn in planned if not isinstance(turn.reply, Say)] + triggered
