"""An action's contract as data, with JSON Schema for its parameters."""

from typing import Any

from tomville.actions.declare import REQUIRED, Action, Param
from tomville.actions.registry import ALIASES

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array"}


def aliases_of(action: Action) -> list[str]:
    return [alias for alias, name in ALIASES.items() if name == action.name]


def usage_of(action: Action) -> str:
    words = ["tmv", action.name]
    for param in action.params:
        if param.positional:
            label = param.label + ("..." if param.kind is list else "")
            words.append(label if param.default is REQUIRED else f"[{label}]")
    return " ".join(words)


def contract_of(action: Action) -> dict[str, Any]:
    return {
        "name": action.name,
        "summary": action.summary,
        "usage": usage_of(action),
        "aliases": aliases_of(action),
        "who": action.who,
        "writes": bool(action.writes),
        "params": {
            "type": "object",
            "properties": {param.name: property_of(param) for param in action.params},
            "required": [param.name for param in action.params if param.default is REQUIRED],
            "additionalProperties": False,
        },
        "examples": list(action.examples),
    }


def property_of(param: Param) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _JSON_TYPES[param.kind], "description": param.meaning}
    if param.kind is list:
        schema["items"] = {"type": "string"}
    if param.kind in (int, float):
        schema["minimum"] = 0
    if param.choices:
        schema["enum"] = list(param.choices)
    if param.default not in (REQUIRED, None):
        schema["default"] = param.default
    return schema
