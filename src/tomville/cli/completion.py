"""`tmv __complete LINE`, which the shells' scripts call: what the line's last word could become.

It prints a word, a tab and its meaning on each line. Exit code 1 asks the shell for file names instead.
"""

import re
import shlex
from contextlib import closing, suppress

from tomville.actions import gating, registry
from tomville.actions.context import Context
from tomville.actions.declare import Action
from tomville.base.errors import Problem
from tomville.base.paths import find_ville
from tomville.base.text import one_line
from tomville.cli import candidates, help, parsing
from tomville.cli.candidates import Place, Words
from tomville.cli.options import GLOBAL, OFFICE, Option
from tomville.cli.output import Output
from tomville.cli.scanning import scan
from tomville.config.settings import user_settings_file

# Names come from the store and from files. Only those that mean nothing to any shell are offered.
_PLAIN = re.compile(r"[\w-][\w@:.,/=+-]*")
_MEANING_LENGTH = 70


def run(argv: list[str]) -> int:
    found: Words | None = {}
    # Whatever is wrong, the prompt is no place for an error.
    with suppress(Exception):
        *before, word = _split(argv[1])[1:]
        with closing(_context(before)) as ctx:
            found = _complete(ctx, before, word)
    for name, meaning in (found or {}).items():
        if _PLAIN.fullmatch(name):
            Output(as_json=False).write(f"{name}\t{one_line(meaning, _MEANING_LENGTH)}")
    return int(found is None)


def _split(line: str) -> list[str]:
    """The last word may be empty, or inside a quote."""
    for quote in ("", '"', "'"):
        with suppress(ValueError):
            *words, last = shlex.split(f"{line}\0{quote}")
            return [*words, last.removesuffix("\0")]
    return []


def _context(before: list[str]) -> Context:
    given = scan([*before, ""], GLOBAL).options
    folder, file = (given.get(flag, [None])[-1] for flag in ("--project", "--config"))
    ctx = Context(find_ville(folder), settings_file=user_settings_file(file))
    ctx.dry_run = True
    return ctx


def _complete(ctx: Context, before: list[str], word: str) -> Words | None:
    has_ended_options = "--" in before
    lacks_value = before and _taking_value(before[-1], [*GLOBAL, *OFFICE])
    command, action = parsing.take_command(before[:-1] if lacks_value else before[:], has_text=True)
    own = [parsing.option_for(param) for param in (action.params if action else ()) if not param.positional]
    options = [*own, *GLOBAL, *(() if command else OFFICE)]
    flag, equals, value = word.partition("=")
    if word.startswith("-") and not has_ended_options:
        if not equals:
            return _starting(word, {option.flags[-1]: option.meaning for option in options})
        found = _value_of(ctx, action, _taking_value(flag, options), value)
        return found and {f"{flag}={name}": meaning for name, meaning in found.items()}
    if before and (option := _taking_value(before[-1], options)):
        return _value_of(ctx, action, option, word)
    plain = [each for each in scan(before, options).rest.values() if each not in ("--", "help")]
    if not action:
        return _verbs(command, word) if command else _commands(ctx, word)
    earlier = plain[len(command.split()) :]
    params = [param for param in action.params if param.positional]
    if len(earlier) >= len(params):
        return {}
    return _named(ctx, Place(action.name, params[len(earlier)].name, earlier, word), action)


def _taking_value(flag: str, options: list[Option]) -> Option | None:
    return next((option for option in options if flag in option.flags and option.value), None)


def _value_of(ctx: Context, action: Action | None, option: Option | None, word: str) -> Words | None:
    if not option:
        return {}
    name = option.flags[-1].removeprefix("--").replace("-", "_")
    return _named(ctx, Place(action.name if action else "", name, [], word), action)


def _named(ctx: Context, place: Place, action: Action | None) -> Words | None:
    declared = next(
        (each.choices for each in (action.params if action else ()) if each.name == place.param), ()
    )
    found = dict.fromkeys(declared, "") or candidates.at(ctx, place)
    return found and _starting(place.word, found)


def _commands(ctx: Context, word: str) -> Words:
    hidden = gating.hidden_commands(ctx)
    names = [name for name in registry.COMMANDS if name.startswith(word) and name not in hidden]
    found = {name: help.summary_of(name) for name in names}
    with suppress(Problem):
        found = _starting(word, dict.fromkeys(ctx.settings.agents, "Run this agent here")) | found
    return found


def _verbs(group: str, word: str) -> Words:
    found = {}
    for name, action in registry.actions_under(group).items():
        verb, _, more = name.removeprefix(f"{group} ").partition(" ")
        found[verb] = "" if more else action.summary.removesuffix(".")
    return _starting(word, found)


def _starting(word: str, found: Words) -> Words:
    return {name: meaning for name, meaning in found.items() if name.startswith(word)}
