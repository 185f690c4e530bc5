"""Everything that the command line prints: data on stdout, and the rest on stderr."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

from tomville.actions.declare import Action, Art
from tomville.actions.dialogue import Dialogue
from tomville.base.errors import Problem
from tomville.base.text import as_json, clean

_CLEAR_SCREEN = "\x1b[H\x1b[2J"


class Output(Dialogue):
    can_become = True

    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.quiet = self.verbose = False
        self.can_ask = os.isatty(0) and os.isatty(2)

    def configure(self, options: dict[str, Any]) -> None:
        self.as_json, self.quiet, self.verbose = options["json"], options["quiet"], options["verbose"]
        self.can_ask = self.can_ask and not options["stdin_json"]
        if options["no_color"]:
            os.environ["NO_COLOR"] = "1"

    def show(self, action: Action, result: Any, *, dry_run: bool) -> int:
        if isinstance(result, Iterator):
            gc.enable()
            for item in result:
                self._show_item(action, item)
            return 0
        if dry_run and action.writes:
            self.tell("Dry run: nothing was changed.")
            result = result | {"dry_run": True} if isinstance(result, dict) else result
        failed = bool(action.failed and action.failed(result))
        is_hushed = self.quiet and action.writes and not (self.as_json or failed or action.informs)
        if action.art and not (is_hushed or self.as_json) and os.isatty(1):
            for piece in action.art(result):
                _print(piece, sys.stdout, end="")
        elif not is_hushed and (text := self._rendered(action, result)):
            self.write(text)
        return int(failed)

    def fail(self, problem: Problem) -> int:
        if self.as_json:
            # The problem may be stdout itself.
            with suppress(OSError):
                self.write(as_json({"error": {"code": problem.code, "message": problem.message}}))
        _remark(f"tmv: {problem.message}")
        return problem.exit_code

    def write(self, text: str) -> None:
        _print(text, sys.stdout)

    def tell(self, text: str) -> None:
        if not self.quiet:
            _remark(text)

    def warn(self, text: str) -> None:
        _remark(text)

    def ask(self, question: str, default: str) -> str:
        return self._answer(f"{question} [{default}]" if default else question) or default

    def confirm(self, question: str, *, default: bool) -> bool:
        while True:
            answer = self._answer(f"{question} [{'Y/n' if default else 'y/N'}]").lower()
            if answer in ("", "y", "yes", "n", "no"):
                return answer.startswith("y") if answer else default

    def _answer(self, prompt: str) -> str:
        if not self.can_ask:
            return ""
        _print(clean(prompt), sys.stderr, end=" ")
        line = sys.stdin.buffer.readline()
        if not line:
            raise KeyboardInterrupt
        return clean(line.decode(errors="replace")).strip()

    def _show_item(self, action: Action, item: Any) -> None:
        text = self._rendered(action, item)
        replaces_last = "\n" in text and sys.stdout.isatty()
        self.write(_CLEAR_SCREEN + text if replaces_last else text)

    def _rendered(self, action: Action, result: Any) -> str:
        return as_json(result) if self.as_json else clean(action.text(result))


def _remark(text: str) -> None:
    """A closed stderr must neither stop a command halfway nor change its exit code."""
    with suppress(OSError):
        _print(text if isinstance(text, Art) else clean(text), sys.stderr)


def _print(text: str, stream: TextIO | None, end: str = "\n") -> None:
    if stream:
        stream.buffer.write((text + end).encode("utf-8", "replace"))
        stream.buffer.flush()
