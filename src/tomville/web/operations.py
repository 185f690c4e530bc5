"""The API's routes, as the actions' declarations give them."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

from tomville.actions import gating, registry
from tomville.actions.declare import Action, Param

ROOT = "/api/v1"


class Operation(NamedTuple):
    action: Action
    method: Literal["GET", "POST"]
    path: str
    # What a caller may choose.
    params: dict[str, Param]
    # What makes an action that could write only read.
    fixed: Mapping[str, object]


@cache
def operations() -> list[Operation]:
    found = [each for action in registry.all_actions() if action.remote for each in _operations_of(action)]
    return [Operation(registry.find("status"), "GET", f"{ROOT}/state", {}, {}), *found]


def offered(apps: list[str], *, only_watches: bool) -> dict[str, str]:
    """The actions that a visitor may call, each with its method: POST if it may use both."""
    return {
        each.action.name: each.method
        for each in operations()
        if is_on(each, apps) and not (only_watches and (each.method == "POST" or each.action.private))
    }


def is_on(operation: Operation, apps: list[str]) -> bool:
    return gating.is_offered(operation.action.name, apps)


def _operations_of(action: Action) -> list[Operation]:
    path = f"{ROOT}/{action.name.replace(' ', '/')}"
    params = {param.name: param for param in action.params if not param.is_local}
    fixed = action.looks_with or {}
    free = {name: param for name, param in params.items() if name not in fixed}
    reading = Operation(action, "GET", path, free, fixed)
    writing = Operation(action, "POST", path, params, {})
    if action.writes and not fixed:
        return [writing]
    # Where only `LOCAL` parameters make it write, a POST could do no more than the GET.
    return [reading] if free == params else [reading, writing]
