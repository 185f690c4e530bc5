"""A pattern is a file of steps, each written as its command is, with {name} for a parameter.

A line is split into its arguments before any parameter is filled in, so a value can add no argument or step.
"""

import re
import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from tomville.actions.declare import REQUIRED, Action
from tomville.apps.browser import addresses
from tomville.apps.browser.step_actions import STEPS, type_text
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import clean, suggestion

MOST_STEPS = 100

_PARAMETER = re.compile(r"\{([A-Za-z_][\w-]*)\}")
_COMMAND = re.compile(r"^(\$\s+)?(tmv\s+)?(browser\s+)?")
_CURLY_QUOTE = re.compile(r"(^|\s)[“‘„]")


class Line(NamedTuple):
    text: str
    action: Action
    arguments: dict[str, Any]

    def filled(self, values: Mapping[str, str]) -> dict[str, Any]:
        return {
            name: _filled(name, given, values) if isinstance(given, str) else given
            for name, given in self.arguments.items()
        }


class Pattern(NamedTuple):
    about: str
    lines: list[Line]

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(name for line in self.lines for name in _PARAMETER.findall(line.text)))

    def as_file(self) -> str:
        heading = f"# {self.about}\n" if self.about else ""
        return heading + "".join(f"{line.text}\n" for line in self.lines)


def parse(source: str) -> Pattern:
    """A line that starts with # is a comment, and the first says what the pattern is for."""
    rows = [row.strip() for row in clean(source).split("\n")]
    lines = []
    for number, row in enumerate(rows, 1):
        try:
            if row and not row.startswith("#"):
                lines.append(_line(_COMMAND.sub("", row)))
        except WrongUsage as problem:
            raise Problem("bad_pattern", f"Line {number} of the pattern: {problem.message}") from None
    if not 0 < len(lines) <= MOST_STEPS:
        raise Problem("bad_pattern", f"A pattern has 1 to {MOST_STEPS} steps, and this has {len(lines)}.")
    return Pattern(next((row.lstrip("# ") for row in rows if row.startswith("#")), ""), lines)


def _line(text: str) -> Line:
    if _CURLY_QUOTE.search(text):
        raise WrongUsage("use straight quotes.")
    try:
        verb, *words = shlex.split(re.sub(r"[^\S\t]", " ", text))
    except ValueError as error:
        raise WrongUsage(f"{str(error).lower()}.") from None
    if not (action := STEPS.get(verb.lower())):
        raise WrongUsage(f"`{verb}` is no step.{suggestion(verb, list(STEPS))} Steps: {', '.join(STEPS)}.")
    arguments = _arguments(action, words)
    if action is type_text and ("text" in arguments) == ("from_env" in arguments):
        raise WrongUsage("give either the text to type or --from-env.")
    # Nothing tells a password from other text before the page is open.
    if "text" in arguments and not _PARAMETER.search(arguments["text"]):
        raise WrongUsage(
            "fixed text could be a password, so type a parameter such as {query}, or --from-env."
        )
    if "url" in arguments:
        addresses.checked(_PARAMETER.sub("1", arguments["url"]))
    return Line(text, action, arguments)


def _arguments(action: Action, words: list[str]) -> dict[str, Any]:
    options = {param.flag: param for param in action.params if not param.positional and param.name != "tab"}
    positional = [param for param in action.params if param.positional]
    arguments: dict[str, Any] = {}
    plain = []
    rest = iter(words)
    for word in rest:
        flag, has_value, value = word.partition("=")
        if not word.startswith("--"):
            plain.append(word)
        elif not (param := options.get(flag)):
            raise WrongUsage(f"this step takes no {flag}. It takes: {', '.join(options) or 'no option'}.")
        elif param.kind is bool and not has_value:
            arguments[param.name] = True
        else:
            value = value if has_value else next(rest, "")
            if not value or param.kind is bool or (param.kind is int and not value.isdecimal()):
                raise WrongUsage(f"{flag} lacks its value, or has a wrong one.")
            arguments[param.name] = param.kind(value)
    if len(plain) > len(positional):
        raise WrongUsage("there are too many words. Put quotes round a text or selector with spaces.")
    arguments |= {param.name: word for param, word in zip(positional, plain, strict=False)}
    if missing := [
        each.label for each in positional if each.default is REQUIRED and each.name not in arguments
    ]:
        raise WrongUsage(f"this step needs {' and '.join(missing)}.")
    return arguments


def _filled(argument: str, given: str, values: Mapping[str, str]) -> str:
    """Within an address or a selector a value is escaped. As all of one, it is taken as it is."""
    if whole := _PARAMETER.fullmatch(given):
        return values[whole[1]]
    return _PARAMETER.sub(lambda found: _escaped(argument, values[found[1]]), given)


def _escaped(argument: str, value: str) -> str:
    if argument == "url":
        return quote(value, safe="")
    if argument in ("selector", "into"):
        return re.sub(r"[^\w-]", lambda found: f"\\{ord(found[0]):06x}", value)
    return value
