"""Reads one settings file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tomville.base import limits
from tomville.base.errors import Problem
from tomville.base.names import NAME_RULE, TOMVILLE, is_name
from tomville.config.declared import Setting, declaration
from tomville.config.values import checked


class SettingsFile(NamedTuple):
    values: dict[str, Any]
    agents: list[str]
    # Left alone, since a later Tomville may know them. `doctor` lists them.
    unknown_keys: list[str]


def read_text(path: Path) -> str:
    """The file's text, or "" if there is none."""
    if not os.path.lexists(path):
        return ""
    try:
        # Not a pipe, which would hang every command.
        if not path.is_file():
            raise _broken(path, "it is not a file, or is a link to none", "Put the file there")
        with path.open("rb") as file:
            content = file.read(limits.SETTINGS_FILE_BYTES + 1)
        if len(content) > limits.SETTINGS_FILE_BYTES:
            raise _broken(path, "it is over the limit of 1 MiB")
        return content.decode().removeprefix("\ufeff")
    except OSError as error:
        raise _broken(path, str(error.strerror), "Make it readable") from None
    except UnicodeDecodeError:
        raise _broken(path, "it is not UTF-8 text", "Save it as UTF-8") from None


def parse(path: Path, text: str) -> SettingsFile:
    return interpret(path, document_of(path, text))


def document_of(path: Path, text: str) -> dict[str, Any]:
    from tomville.base.toml_text import table_in

    try:
        return table_in(text)
    except ValueError as error:
        raise _broken(path, f"not valid TOML: {error}") from None


def interpret(path: Path, document: dict[str, Any]) -> SettingsFile:
    agents = _agent_names(path, document.get("agents", {}))
    values, unknown_keys = {}, []
    for key, value in flattened(document):
        setting = setting_of(key)
        if not setting:
            unknown_keys.append(key)
            continue
        try:
            values[key] = checked(setting, value)
        except ValueError as error:
            raise _broken(path, f"`{key}` {error}") from None
    if (machines := len(machines_in(values))) > limits.MACHINES:
        raise _broken(path, f"it has {machines} machines, and the limit is {limits.MACHINES}")
    return SettingsFile(values, agents, unknown_keys)


def machines_in(values: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(key.split(".")[1] for key in values if key.startswith("machines.")))


def setting_of(key: str) -> Setting | None:
    """Its declaration, unless the part that stands for an agent's name is not one."""
    parts = key.split(".")
    return declaration(key) if len(parts) != 3 or is_name(parts[1]) else None


def _agent_names(path: Path, tables: object) -> list[str]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise _broken(path, "each agent needs a table of its own, like [agents.codex1]")
    for name in tables:
        if not is_name(name) or name == TOMVILLE:
            raise _broken(path, f"`{name}` cannot be an agent's name", f"Use {NAME_RULE}")
    if len(tables) > limits.AGENTS:
        raise _broken(path, f"it has {len(tables)} agents, and the limit is {limits.AGENTS}")
    return list(tables)


def flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value, by its dotted key."""
    for name, value in table.items():
        key = prefix + name
        if isinstance(value, dict) and key.count(".") < 2 and not declaration(key):
            yield from flattened(value, f"{key}.")
        else:
            yield key, value


def _broken(path: Path, cause: str, fix: str = "Correct it in an editor") -> Problem:
    return Problem("settings_broken", f"{path}: {cause}. {fix}; Tomville has left the file as it is.")
