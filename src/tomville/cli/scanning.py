"""Sorts a command line's words into options and the rest.

Not argparse, which adds a tenth to every command's cost and reads a quoted "-v is broken" as an option.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tomville.base.errors import WrongUsage
from tomville.cli.options import Option


class Scanned(NamedTuple):
    # Each given option's values, by its last flag. None stands for no value.
    options: dict[str, list[str | None]]
    # The other words, unknown options among them, by their place on the line.
    rest: dict[int, str]


def looks_like_option(word: str) -> bool:
    """Not `-`, a negative number, or a sentence that starts with a dash."""
    name = word.partition("=")[0]
    return name.startswith("-") and name.lstrip("-")[:1].isalpha() and len(name.split()) == 1


def scan(words: list[str], known: Iterable[Option]) -> Scanned:
    by_flag = {flag: option for option in known for flag in option.flags}
    scanned = Scanned({}, {})
    place = 0
    while place < len(words):
        found = _options_in(words[place], by_flag)
        if not found:
            scanned.rest[place] = words[place]
        place += 1
        for option, attached in found:
            flag, value = option.flags[-1], attached
            if value is not None and not option.value:
                raise WrongUsage(f"{flag} takes no value.")
            if value is None and option.value:
                if place < len(words) and not looks_like_option(words[place]):
                    value, place = words[place], place + 1
                elif not option.value_is_optional:
                    raise WrongUsage(
                        f"{flag} needs a value. One that starts with a dash goes as {flag}=VALUE."
                    )
            scanned.options.setdefault(flag, []).append(value)
    return scanned


def _options_in(word: str, by_flag: dict[str, Option]) -> list[tuple[Option, str | None]]:
    """Reads `--flag`, `--flag=VALUE`, `-f`, `-fVALUE` and `-fg`. Empty for any other word."""
    if not looks_like_option(word):
        return []
    if word.startswith("--"):
        flag, equals, value = word.partition("=")
        return [(by_flag[flag], value if equals else None)] if flag in by_flag else []
    found: list[tuple[Option, str | None]] = []
    for end, letter in enumerate(word[1:], 2):
        if not (option := by_flag.get(f"-{letter}")):
            return []
        if option.value:
            return [*found, (option, word[end:].removeprefix("=") or None)]
        found.append((option, None))
    return found
