"""Saves settings, keeping the comments and order of the person who wrote the file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_atomically, write_record
from tomville.base.paths import Ville
from tomville.config.reading import parse, read_text
from tomville.config.settings import confirmations_file, known_setting


def with_values(path: Path, text: str, values: Mapping[str, Any]) -> str:
    """The file's text with these settings in it. A broken file, before or after, is refused."""
    parse(path, text)
    document = tomlkit.parse(text)
    for key, value in values.items():
        *tables, leaf = key.split(".")
        table: Any = document
        for depth, name in enumerate(tables, 1):
            if name not in table:
                is_inline = isinstance(table, InlineTable)
                table[name] = tomlkit.inline_table() if is_inline else tomlkit.table(depth < len(tables))
            table = table[name]
            if not isinstance(table, dict):
                raise Problem("settings_broken", f"{path}: `{name}` must be a table to hold `{key}`.")
        table[leaf] = value
    changed = tomlkit.dumps(document)
    if "\r\n" in text:
        changed = changed.replace("\r\n", "\n").replace("\n", "\r\n")
    parse(path, changed)
    return changed


def without_tables(text: str, tables: tuple[str, ...]) -> str:
    document = tomlkit.parse(text)
    for table in tables:
        document.pop(table, None)
    return tomlkit.dumps(document)


def save(ville: Ville, path: Path, values: Mapping[str, Any], *, start_from: str | None = None) -> None:
    """Writes the owner's choices to ville.toml or settings.toml. `start_from` replaces the file's text."""
    if path == ville.settings_file and not ville.holds(path):
        raise Problem("outside_project", f"{path} is a link to a file outside the project. Edit that file.")
    turn = locks.acquire(ville.private.parent / "settings.lock", wait=10)
    if not turn:
        raise Problem("busy", f"{path} is being saved by another command. Try again.")
    with turn:
        text = read_text(path) if start_from is None else start_from
        write_atomically(path, with_values(path, text, values).encode())
        if path == ville.settings_file:
            confirm(ville, values)


def confirm(ville: Ville, values: Mapping[str, Any]) -> None:
    """Records, out of a sandbox's reach, that the owner wants these values of ville.toml to apply."""
    if guarded := {key: value for key, value in values.items() if known_setting(key).guarded}:
        write_record(confirmations_file(ville), read_record(confirmations_file(ville)) | guarded)
