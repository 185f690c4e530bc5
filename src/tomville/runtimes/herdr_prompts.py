"""Finds each `herdr agent prompt TARGET TEXT` in a shell command that an agent is about to run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tomville.runtimes.shell_commands import simple_commands

_SHELLS_IN_SHELLS = 4

_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{")
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")
# Programs that run the rest of their arguments, each with those of its options that take a value.
_RUNNERS = {
    "command": (),
    "env": ("-u", "--unset", "-C", "--chdir"),
    "exec": ("-a",),
    "nice": ("-n",),
    "nohup": (),
    "setsid": (),
    "time": (),
    "timeout": ("-s", "--signal", "-k", "--kill-after"),
}
_OPTIONS_WITH_VALUE = ("--session", "--until", "--timeout")

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_HERDR = re.compile(r"herdr|\$HERDR_BIN_PATH|\$\{HERDR_BIN_PATH(:?-herdr)?\}")
_OPTION = re.compile(r"--[a-z][a-z-]*(=\S*)?|-[a-zA-Z]")


class Prompt(NamedTuple):
    target: str
    text: str


def prompts_in(script: str, depth: int = 0) -> Iterator[Prompt]:
    for words in simple_commands(script):
        program, arguments = _program_of(words)
        if _HERDR.fullmatch(program):
            match _operands(arguments):
                case ["agent", "prompt", target, text]:
                    yield Prompt(target, text)
        elif program in _SHELLS and depth < _SHELLS_IN_SHELLS:
            yield from prompts_in(_script_given(arguments), depth + 1)


def _program_of(words: list[str]) -> tuple[str, list[str]]:
    """The name of the program that runs in the end, and its arguments."""
    rest, runner = iter(words), ""
    for word in rest:
        name = word.rpartition("/")[2]
        if runner == "command" and word in ("-v", "-V"):
            break
        if word in _KEYWORDS or _ASSIGNMENT.match(word) or (runner == "timeout" and word[:1].isdigit()):
            continue
        if runner and word.startswith("-"):
            if word in _RUNNERS[runner]:
                next(rest, None)
        elif name in _RUNNERS:
            runner = name
        else:
            return name, list(rest)
    return "", []


def _operands(arguments: list[str]) -> list[str]:
    rest, operands = iter(arguments), []
    for word in rest:
        if word in ("-h", "--help"):
            return []
        if word == "--":
            operands += list(rest)
        elif word in _OPTIONS_WITH_VALUE:
            next(rest, None)
        elif not _OPTION.fullmatch(word):
            operands.append(word)
    return operands


def _script_given(arguments: list[str]) -> str:
    """What follows a shell's -c. After the name of a script file, a -c is that script's own."""
    rest, has_script = iter(arguments), False
    for word in rest:
        if not word.startswith(("-", "+")):
            return word if has_script else ""
        if not word.startswith("--"):
            has_script = has_script or "c" in word
            if word.endswith(("o", "O")):
                next(rest, None)
    return ""
