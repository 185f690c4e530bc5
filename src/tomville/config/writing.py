"""Saves the owner's choices."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_atomically, write_record
from tomville.base.paths import Ville
from tomville.config.editing import with_values
from tomville.config.reading import read_text
from tomville.config.settings import confirmations_file, known_setting


def save(ville: Ville, path: Path, values: Mapping[str, Any], *, start_from: str | None = None) -> None:
    """Writes the owner's choices to ville.toml or settings.toml. `start_from` replaces the file's text."""
    if path == ville.settings_file and not ville.holds(path):
        raise Problem("outside_project", f"{path} is a link to a file outside the project. Edit that file.")
    turn = locks.acquire(ville.private.parent / "settings.lock", wait=10)
    if not turn:
        raise Problem("busy", f"{path} is being saved by another command. Try again.")
    with turn:
        text = read_text(path) if start_from is None else start_from
        try:
            write_atomically(path, with_values(path, text, values).encode())
        except OSError as error:
            raise Problem(
                "settings_unwritable", f"{path} cannot be saved: {error.strerror}. It was left as it is."
            ) from None
        if path == ville.settings_file:
            confirm(ville, values)


def confirm(ville: Ville, values: Mapping[str, Any]) -> None:
    """Records, out of a sandbox's reach, that the owner wants these values of ville.toml to apply."""
    if guarded := {key: value for key, value in values.items() if known_setting(key).guarded}:
        write_record(confirmations_file(ville), read_record(confirmations_file(ville)) | guarded)
