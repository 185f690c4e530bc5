"""Runs an action, the same way for every front end."""

from collections.abc import Mapping
from keyword import iskeyword
from typing import Any

from tomville.actions import callers, gating, registry
from tomville.actions.context import Context
from tomville.actions.declare import REQUIRED, Action, Param
from tomville.base.errors import WrongUsage
from tomville.base.text import clean
from tomville.store.database import LARGEST_INTEGER

_WANTED = {
    str: "text",
    int: "a whole number, 0 or more",
    float: "a number, 0 or more",
    bool: "true or false",
    list: "a list of strings",
}


def perform(ctx: Context, name: str, /, **arguments: object) -> Any:
    return perform_action(ctx, registry.find(name), arguments)


def perform_action(ctx: Context, action: Action, arguments: Mapping[str, object]) -> Any:
    gating.check(ctx, action.name)
    checked = _checked_arguments(action, arguments)
    values = {name + "_" * iskeyword(name): value for name, value in checked.items()}
    callers.check_allowed(ctx, action.who, f"run `tmv {action.name}`")
    if ctx.dry_run and action.writes == "store":
        with ctx.store.transaction(keep=False):
            return action.function(ctx, **values)
    return action.function(ctx, **values)


def _checked_arguments(action: Action, arguments: Mapping[str, object]) -> dict[str, object]:
    params = {param.name: param for param in action.params}
    if unknown := [name for name in arguments if name not in params]:
        takes = ", ".join(params) or "none"
        raise WrongUsage(f"`tmv {action.name}` has no parameter `{unknown[0]}`. It takes: {takes}.")
    given = {name: _checked(params[name], value) for name, value in arguments.items() if value is not None}
    if missing := [
        param.label for param in params.values() if param.default is REQUIRED and param.name not in given
    ]:
        raise WrongUsage(
            f"`tmv {action.name}` needs {' and '.join(missing)}. For example: {action.examples[0]}"
        )
    return given


def _checked(param: Param, value: Any) -> object:
    if param.kind is str and type(value) is int:
        value = str(value)
    if param.kind in (int, float):
        fits = type(value) in (int, param.kind) and 0 <= value <= LARGEST_INTEGER
    elif param.kind is list:
        fits = isinstance(value, list) and all(isinstance(item, str) and "\0" not in item for item in value)
    else:
        fits = type(value) is param.kind
    if not fits or (param.choices and value not in param.choices):
        wanted = "one of " + ", ".join(param.choices) if param.choices else _WANTED[param.kind]
        raise WrongUsage(f"{param.label} must be {wanted}.")
    if param.kind is list:
        # These may be another program's arguments, so only what no file or store can hold is replaced.
        return [item.encode("utf-8", "replace").decode() for item in value]
    return clean(value) if param.kind is str else value
