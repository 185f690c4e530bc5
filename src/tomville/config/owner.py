"""Works out the owner's name when no setting gives it."""

import os
import re
from pathlib import Path

from tomville.base.names import TOMVILLE, is_name
from tomville.base.repository import find_repository

FALLBACK = "owner"

_USER_NAME = r'(?ims)^\s*\[user\](?:(?!^\s*\[).)*?^\s*name\s*=\s*"?([^\s"#;]+)'


def name_from_git(project: Path) -> str:
    """The first word of git's user.name, read from git's files because starting git is too slow."""
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    chosen = os.environ.get("GIT_CONFIG_GLOBAL")
    files = [Path(chosen)] if chosen else [Path.home() / ".gitconfig", config_home / "git/config"]
    if repository := find_repository(project):
        files.insert(0, repository.common_dir / "config")
    for file in files:
        text = file.read_text("utf-8", "replace") if os.path.isfile(file) and os.access(file, os.R_OK) else ""
        if "[include" in text:
            return _as_name(_asked_of_git(project))
        if "[user" in text.lower() and (found := re.findall(_USER_NAME, text)):
            return _as_name(found[-1])
    return FALLBACK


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
