"""Keeps what belongs to this machine out of the project's commits."""

import os
import re
from contextlib import suppress

from tomville.base.files import write_atomically
from tomville.base.paths import Ville
from tomville.base.repository import find_repository

NOTES = "/notes/"


def exclude_locally(ville: Ville, patterns: tuple[str, ...]) -> None:
    """Has git ignore these paths of the project, on this machine only."""
    repository = find_repository(ville.root)
    if not repository:
        return
    file = repository.common_dir / "info/exclude"
    lines = file.read_bytes().splitlines() if file.exists() else []
    prefix = "".join(f"/{part}" for part in ville.root.relative_to(repository.checkout).parts)
    wanted = [os.fsencode(re.sub(r"([\\*?\[])", r"\\\1", prefix) + pattern) for pattern in patterns]
    if missing := [line for line in wanted if line not in lines]:
        write_atomically(file, b"\n".join([*lines, *missing, b""]))


def exclude_new_notes(ville: Ville) -> None:
    """Call it before making notes/, since a clone lacks the line that `tmv new` wrote.

    A folder that is there already stays as its owner has it, and a sandbox may not write git's files.
    """
    if not os.path.lexists(ville.root / "notes"):
        with suppress(OSError):
            exclude_locally(ville, (NOTES,))
