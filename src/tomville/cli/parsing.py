"""Turns a command line into an action and its arguments. Only the called command's parser is built."""

import argparse
import json
import sys
from typing import Any, NamedTuple, NoReturn

from tomville.actions import registry
from tomville.actions.declare import Action, Param
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.cli.options import GLOBAL, OFFICE, SETTING_OF, Option
from tomville.config.settings import typed_value

_TAKES_VALUE = {flag for option in (*GLOBAL, *OFFICE) if option.value for flag in option.flags}


class Call(NamedTuple):
    # Empty for the office; a group's name when none of its actions was named.
    command: str
    action: Action | None
    arguments: dict[str, Any]
    options: dict[str, Any]
    settings: dict[str, Any]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise WrongUsage(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")

    def _get_formatter(self) -> argparse.HelpFormatter:
        # The default asks shutil for the terminal's width, which imports three compression libraries.
        return argparse.HelpFormatter(self.prog, width=100)


def parse(argv: list[str]) -> Call:
    split = argv.index("--") if "--" in argv else len(argv)
    words, literal = argv[:split], argv[split + 1 :]
    command, action = _take_command(words)
    params = action.params if action else []
    parser = _Parser(f"tmv {command}".strip(), add_help=False, allow_abbrev=False)
    _add_options(parser, GLOBAL if command else GLOBAL + OFFICE)
    for param in params:
        if not param.positional:
            _add_param(parser, param)
    parsed, rest = parser.parse_known_args(words)
    options = vars(parsed)
    if options["help"] or options["version"]:
        return Call(command, action, {}, options, {})
    if not action and command:
        verbs = ", ".join(name.partition(" ")[2] for name in registry.actions_of(command))
        raise WrongUsage(f"`tmv {command}` needs one of: {verbs}. See `tmv {command} --help`.")
    arguments = {param.name: options[param.flag] for param in params if options.get(param.flag) is not None}
    arguments |= _positionals(parser, [param for param in params if param.positional], rest, literal)
    return Call(
        command, action, _with_json(arguments, options), options, {} if command else _settings(options)
    )


def _take_command(words: list[str]) -> tuple[str, Action | None]:
    """Removes the command's own words, wherever the options leave them."""
    first = _take_word(words)
    if first == "help":
        words.append("--help")
        first = _take_word(words)
    if not first:
        return "", None
    word = registry.ALIASES.get(first, first)
    actions = registry.actions_of(word)
    if word in actions:
        return word, actions[word]
    verb = _take_word(words)
    if verb == "schema":
        words.insert(0, f"{word} {_take_word(words)}".strip())
        return verb, registry.find(verb)
    if not verb:
        return word, None
    action = registry.find(f"{word} {verb}")
    return action.name, action


def _take_word(words: list[str]) -> str:
    index = 0
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in _TAKES_VALUE else 1
    return words.pop(index) if index < len(words) else ""


def _add_options(parser: _Parser, options: tuple[Option, ...]) -> None:
    for option in options:
        kind = "append" if option.flags == ("--pet",) else "store" if option.value else "store_true"
        parser.add_argument(*option.flags, action=kind)


def _add_param(parser: _Parser, param: Param) -> None:
    if param.kind is bool:
        parser.add_argument(param.flag, dest=param.flag, action="store_true", default=None)
    elif param.kind is list:
        parser.add_argument(param.flag, dest=param.flag, action="append")
    elif param.bare:
        parser.add_argument(param.flag, dest=param.flag, type=param.kind, nargs="?", const=param.bare.value)
    else:
        parser.add_argument(param.flag, dest=param.flag, type=param.kind)


def _positionals(parser: _Parser, params: list[Param], rest: list[str], literal: list[str]) -> dict[str, Any]:
    takes_list = bool(params) and params[-1].kind is list
    for word in rest:
        if (
            word.startswith("-")
            and word[1:2] not in "0123456789."
            and len(word.split()) == 1
            and not takes_list
        ):
            parser.error(f"there is no option {word} (put -- before text that starts with a dash)")
    values: list[Any] = rest + literal
    last = len(params) - 1
    if params and len(values) > last and (takes_list or params[last].takes_words):
        values[last:] = [values[last:] if takes_list else " ".join(values[last:])]
    if len(values) > len(params):
        parser.error(f"`{values[len(params)]}` is one argument too many")
    return {param.name: value for param, value in zip(params, values, strict=False)}


def _with_json(arguments: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    sources: list[tuple[str, str | bytes]] = []
    if options["params"] is not None:
        sources.append(("--params", options["params"]))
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
    for pair in options["pet"] or []:
        agent, _, pet = pair.partition("=")
        if not agent or not pet:
            raise WrongUsage(f"--pet takes AGENT=PET, such as codex1=fox, not `{pair}`.")
        chosen[f"pets.{agent}.sprite"] = pet
    return {key: typed_value(key, value) for key, value in chosen.items()}
