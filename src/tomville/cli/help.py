"""Help texts, made from the declarations."""

import json
import sys
import textwrap
from collections.abc import Container

from tomville import __version__
from tomville.actions import callers, registry
from tomville.actions.declare import REQUIRED, Action, Param
from tomville.actions.schema import aliases_of, usage_of
from tomville.base.text import aligned
from tomville.cli.options import GLOBAL, OFFICE, Option

_FIRST_STEPS = (
    ("tmv --demo", "Watch a scripted team; nothing else is needed"),
    ("tmv new", "Make a ville for this project"),
    ("tmv up", "Start its team in herdr or tmux"),
    ("tmv", "Open the office"),
)


def version(*, as_json: bool) -> str:
    return json.dumps({"version": __version__}) if as_json else f"tomville {__version__}"


def about(command: str, hidden: Container[str] = ()) -> str:
    """`hidden` are the commands that the caller does not have."""
    if not command:
        return _overview(hidden)
    group = list(registry.actions_under(command).values())
    return _group_help(command, group) if group else _action_help(registry.find(command))


def commands_by_heading() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for app in registry.APPS:
        for word in app.commands:
            groups.setdefault(app.heading, []).append(word)
    return groups


def description(action: Action) -> str:
    sentences = [
        action.summary,
        action.details,
        "" if action.who == "anyone" else f"For {callers.ALLOWED[action.who]}.",
        *(f"Also called `tmv {alias}`." for alias in aliases_of(action)),
    ]
    return textwrap.fill(" ".join(filter(None, sentences)), 100, break_on_hyphens=False)


def _action_help(action: Action) -> str:
    parts = [
        f"Usage: {usage_of(action)} [options]",
        description(action),
        _section("Arguments", [param_row(param) for param in action.params]),
        _section("Examples", [[example] for example in action.examples]),
        "It also takes --json, --dry-run, --params, --stdin-json and the rest of `tmv --help`.",
    ]
    return "\n\n".join(filter(None, parts))


def _overview(hidden: Container[str]) -> str:
    groups = {
        heading: [[f"{word:<12}", summary_of(word)] for word in words if word not in hidden]
        for heading, words in commands_by_heading().items()
    }
    parts = [
        "Tomville runs a team of coding agents, and shows them as pets in an office.",
        _section("First steps", [list(step) for step in _FIRST_STEPS]),
        *(_section(heading, rows) for heading, rows in groups.items()),
        _section("Options of the office", [option_row(option) for option in OFFICE]),
        _section("Options of every command", [option_row(option) for option in GLOBAL]),
        "`tmv COMMAND --help` gives a command's arguments and examples.",
    ]
    return "\n\n".join(parts)


def summary_of(word: str) -> str:
    """A lone command's own summary, or the docstring of a group's module."""
    actions = registry.actions_of(word)
    text = actions[word].summary if word in actions else sys.modules[registry.COMMANDS[word]].__doc__
    return (text or "").removesuffix(".")


def _group_help(group: str, actions: list[Action]) -> str:
    parts = [
        f"{summary_of(group.partition(' ')[0])}.",
        _section("Commands", [[usage_of(action), action.summary] for action in actions]),
        _section("Examples", [[action.examples[0]] for action in actions]),
        f"`tmv {group} COMMAND --help` says more, and `tmv {group} schema --json` gives the contracts.",
    ]
    return "\n\n".join(parts)


def param_row(param: Param) -> list[str]:
    value = "" if param.positional or param.kind is bool else "|".join(param.choices) or param.name.upper()
    has_default = param.default is not REQUIRED and param.default
    names = ", ".join([*param.short_flags, param.label])
    label = f"{names} [{value}]" if param.bare else f"{names} {value}"
    return [label.strip(), f"{param.meaning} (default: {param.default})" if has_default else param.meaning]


def option_row(option: Option) -> list[str]:
    return [f"{', '.join(option.flags)} {option.value}".strip(), option.meaning]


def _section(heading: str, rows: list[list[str]]) -> str:
    return "\n".join([heading, *aligned(rows, "  ")]) if rows else ""
