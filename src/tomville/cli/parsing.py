"""Turns a command line into an action and its arguments. Only the called command's module is loaded."""

import json
import sys
from typing import Any, NamedTuple

from tomville.actions import registry
from tomville.actions.declare import REQUIRED, Action, Param
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.paths import find_ville
from tomville.base.text import one_line, suggestion
from tomville.cli.options import GLOBAL, OFFICE, SETTING_OF, Option
from tomville.cli.scanning import Scanned, looks_like_option, scan
from tomville.config import reading
from tomville.config.settings import typed_value

_REPEATABLE = ("--pet", "--params")
# After a command that has no verbs. With any other word on the line, `schema` is an argument.
_SCHEMA_REQUESTS = (["schema"], ["schema", "--json"], ["--json", "schema"])


class Call(NamedTuple):
    # Empty for the office; a group's name when none of its actions was named.
    command: str
    action: Action | None
    arguments: dict[str, Any]
    options: dict[str, Any]
    settings: dict[str, Any]


def parse(argv: list[str]) -> Call:
    split = argv.index("--") if "--" in argv else len(argv)
    words, literal = argv[:split], argv[split + 1 :]
    command, action = take_command(words, has_text=bool(literal))
    params = action.params if action else []
    common = GLOBAL if command else GLOBAL + OFFICE
    own = {param: option_for(param) for param in params if not param.positional}
    scanned = scan(words, [*common, *own.values()])
    options = _common_options(scanned, common)
    if options["help"] or options["version"]:
        return Call(command, action, {}, options, {})
    if not action and command:
        verbs = ", ".join(name.removeprefix(f"{command} ") for name in registry.actions_under(command))
        raise WrongUsage(f"`tmv {command}` needs one of: {verbs}. See `tmv {command} --help`.")
    positional = [param for param in params if param.positional]
    program = f"tmv {command}".strip()
    # A list that may be empty holds arguments for another program, whose options are not ours to know.
    if not any(param.kind is list and param.default is not REQUIRED for param in positional):
        _refuse_unknown_options(program, scanned, [*common, *own.values()])
    arguments = {
        param.name: _argument(param, values) for param in own if (values := scanned.options.get(param.flag))
    }
    arguments |= _positionals(program, positional, scanned.rest, literal)
    return Call(
        command, action, _with_json(arguments, options), options, {} if command else _settings(options)
    )


def take_command(words: list[str], *, has_text: bool) -> tuple[str, Action | None]:
    """Removes the command's own words, wherever the options leave them."""
    before = list(words)
    first = _take_word(words)
    if first == "help":
        words.append("--help")
        first = _take_word(words)
    if not first:
        return "", None
    word = registry.ALIASES.get(first, first)
    if word not in registry.COMMANDS and _is_agent(word, words):
        words.insert(0, word)
        word = "run"
    elif word not in registry.COMMANDS:
        # In `tmv --fsp 15`, the mistake is the option and not the word after it.
        known = [*GLOBAL, *OFFICE]
        _refuse_unknown_options("tmv", scan(before[: before.index(first)], known), known)
    actions = registry.actions_of(word)
    if word in actions and (has_text or words not in _SCHEMA_REQUESTS):
        return word, actions[word]
    return _take_verbs(word, words)


def _take_verbs(group: str, words: list[str]) -> tuple[str, Action | None]:
    verb = _take_word(words)
    if verb == "schema":
        # No command has more than three words.
        words.insert(0, " ".join(filter(None, [group, _take_word(words), _take_word(words)])))
        return verb, registry.find(verb)
    if not verb:
        return group, None
    if registry.actions_under(f"{group} {verb}"):
        return _take_verbs(f"{group} {verb}", words)
    action = registry.find(f"{group} {verb}")
    return action.name, action


def _take_word(words: list[str]) -> str:
    rest = scan(words, GLOBAL + OFFICE).rest
    places = (at for at, word in rest.items() if word in registry.ALIASES or not looks_like_option(word))
    place = next(places, None)
    return "" if place is None else words.pop(place)


def _is_agent(name: str, words: list[str]) -> bool:
    """`tmv NAME` is short for `tmv run NAME`."""
    file = find_ville(_common_options(scan(words, GLOBAL), GLOBAL)["project"]).settings_file
    return name in reading.parse(file, reading.read_text(file)).agents


def option_for(param: Param) -> Option:
    flags = (*param.short_flags, param.flag)
    return Option(flags, "" if param.kind is bool else param.name, param.meaning, bool(param.bare))


def _common_options(scanned: Scanned, known: tuple[Option, ...]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for option in known:
        flag = option.flags[-1]
        values = scanned.options.get(flag, [])
        last = values[-1] if values else None
        name = flag.removeprefix("--").replace("-", "_")
        options[name] = values if flag in _REPEATABLE else last if option.value else bool(values)
    return options


def _refuse_unknown_options(program: str, scanned: Scanned, known: list[Option]) -> None:
    for word in filter(looks_like_option, scanned.rest.values()):
        flag = word.partition("=")[0]
        if any(flag in option.flags for option in OFFICE):
            hint = " It is an option of the office, which `tmv` opens with no command."
        else:
            hint = suggestion(flag, [option.flags[-1] for option in known])
        hint = hint or f" See `{program} --help`, or put -- before text that starts with a dash."
        raise WrongUsage(f"`{program}` has no option {one_line(flag, 60)}.{hint}")


def _argument(param: Param, values: list[str | None]) -> object:
    if param.kind is list:
        return values
    if values[-1] is None:
        return param.bare.value if param.bare else True
    try:
        return param.kind(values[-1])
    except ValueError:
        # Refused later, in the same words as a wrong value from --params.
        return values[-1]


def _positionals(
    program: str, params: list[Param], rest: dict[int, str], literal: list[str]
) -> dict[str, Any]:
    values: list[Any] = [*rest.values(), *literal]
    last = len(params) - 1
    if params and len(values) > last:
        if params[last].kind is list:
            values[last:] = [values[last:]]
        elif params[last].takes_words:
            places = list(rest)[last:]
            # In `tmv send ann run pytest -q again`, taking out the -q, or a --, would change the text.
            if places and (literal or places[-1] - places[0] >= len(places)):
                raise WrongUsage(
                    f"There is an option amid the words of {params[last].label}. Put it in quotes."
                )
            values[last:] = [" ".join(values[last:])]
    if len(values) > len(params):
        extra = one_line(values[len(params)], 60)
        raise WrongUsage(f"`{extra}` is one argument too many. See `{program} --help`.")
    return {param.name: value for param, value in zip(params, values, strict=False)}


def _with_json(arguments: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    sources: list[tuple[str, str | bytes]] = [("--params", given) for given in options["params"]]
    if options["stdin_json"]:
        content = sys.stdin.buffer.read(limits.STDIN_BYTES + 1)
        if len(content) > limits.STDIN_BYTES:
            raise Problem("too_large", f"stdin is over the limit of {limits.STDIN_BYTES // 2**20} MiB.")
        sources.append(("--stdin-json", content))
    for flag, source in sources:
        try:
            given = json.loads(source)
        except (ValueError, RecursionError) as error:
            raise WrongUsage(f"{flag} is not valid JSON: {error}.") from None
        if not isinstance(given, dict):
            raise WrongUsage(f"{flag} must be a JSON object. `tmv schema` describes each command's.")
        if twice := [name for name in given if arguments.get(name, given[name]) != given[name]]:
            raise WrongUsage(f"`{twice[0]}` is given twice, with different values.")
        arguments = arguments | given
    return arguments


def _settings(options: dict[str, Any]) -> dict[str, Any]:
    chosen = {key: options[name] for name, key in SETTING_OF.items() if options[name]}
    for pair in options["pet"]:
        agent, _, pet = pair.partition("=")
        if not agent or not pet:
            raise WrongUsage(f"--pet takes AGENT=PET, such as codex1=fox, not `{pair}`.")
        chosen[f"pets.{agent}.sprite"] = pet
    return {key: typed_value(key, value) for key, value in chosen.items()}
