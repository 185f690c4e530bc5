"""herdr's vocabulary, and how it checks a request's params."""

import inspect
import types
from collections.abc import Callable
from typing import Any, Literal, Union, get_args, get_origin

PROTOCOL = 22
TICK_SECONDS = 0.1

Json = dict[str, Any]
Status = Literal["idle", "working", "blocked", "done", "unknown"]


class Refusal(Exception):
    """An error reply."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


def present(**fields: Any) -> Json:
    """herdr leaves out an optional field that is empty or false."""
    return {name: value for name, value in fields.items() if value}


def arguments_for(function: Callable[..., Any], params: Json) -> Json:
    """Check `params` against a function's keyword-only parameters. As in herdr, unknown ones are dropped."""
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is not parameter.KEYWORD_ONLY:
            continue
        if name in params:
            if not _fits(params[name], parameter.annotation):
                raise Refusal("invalid_request", f"invalid value for `{name}`: {params[name]!r}")
            arguments[name] = params[name]
        elif parameter.default is parameter.empty:
            raise Refusal("invalid_request", f"missing field `{name}`")
    return arguments


def _fits(value: Any, annotation: Any) -> bool:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, types.UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is list:
        return isinstance(value, list) and all(_fits(item, parts[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(_fits(item, parts[1]) for item in value.values())
    if annotation is int:
        # Every integer in a request is unsigned.
        return type(value) is int and value >= 0
    return annotation is Any or type(value) is annotation
