"""Works out the owner's name when no setting gives it."""

import os
from pathlib import Path

from tomville.base.names import TOMVILLE, is_name
from tomville.base.repository import find_repository

FALLBACK = "owner"

_DEEPEST_INCLUDE = 3


def name_from_git(project: Path) -> str:
    """The first word of git's user.name, read from git's files because starting git is too slow."""
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    chosen = os.environ.get("GIT_CONFIG_GLOBAL")
    files = [Path(chosen)] if chosen else [Path.home() / ".gitconfig", config_home / "git/config"]
    if repository := find_repository(project):
        files.insert(0, repository.common_dir / "config")
    for file in files:
        own, included = _first_names(file)
        # Whether an include applies is git's to say, but that matters only if it has another name.
        if set(included) - set(own[-1:]):
            return _as_name(_asked_of_git(project))
        if own:
            return _as_name(own[-1])
    return FALLBACK


def _first_names(file: Path, depth: int = 0) -> tuple[list[str], list[str]]:
    """Those in this file, and those in the files that it may include."""
    is_readable = depth <= _DEEPEST_INCLUDE and os.path.isfile(file) and os.access(file, os.R_OK)
    text = file.read_text("utf-8", "replace").removeprefix("\ufeff") if is_readable else ""
    own = [name.split()[0] for name in _values(text, "user", "name")]
    included = []
    for path in _values(text, "include", "path"):
        for names in _first_names(file.parent / os.path.expanduser(path), depth + 1):
            included += names
    return own, included


def _values(text: str, section: str, key: str) -> list[str]:
    """`include` also stands for `includeIf`."""
    values, current = [], ""
    for line in text.splitlines():
        entry = line.strip()
        if entry.startswith("["):
            heading, _, entry = entry[1:].rpartition("]")
            current = heading.lower().partition(" ")[0].removesuffix("if")
        name, _, rest = entry.partition("=")
        value = rest.partition("#")[0].partition(";")[0].replace('"', "").strip()
        if current == section and name.strip().lower() == key and value:
            values.append(value)
    return values


def _asked_of_git(project: Path) -> str:
    from tomville.base.errors import Problem
    from tomville.base.programs import git

    try:
        return git(project, "config", "user.name").partition(" ")[0]
    except Problem:
        return ""


def _as_name(word: str) -> str:
    if not word.isascii():
        from unicodedata import normalize

        word = normalize("NFKD", word).encode("ascii", "ignore").decode()
    name = "".join(letter for letter in word.lower() if letter.isalnum() or letter in "_-")[:32]
    return name if is_name(name) and name != TOMVILLE else FALLBACK
