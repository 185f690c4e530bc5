"""Where a ville's files are, and how the ville is found."""

import os
import zlib
from pathlib import Path

from tomville.base.errors import Problem
from tomville.base.repository import find_repository


def config_dir() -> Path:
    return _xdg("XDG_CONFIG_HOME", ".config")


def state_home() -> Path:
    return _xdg("XDG_STATE_HOME", ".local/state")


def data_home() -> Path:
    return _xdg("XDG_DATA_HOME", ".local/share")


def _xdg(variable: str, default: str) -> Path:
    chosen = os.environ.get(variable, "")
    return (Path(chosen) if os.path.isabs(chosen) else Path.home() / default) / "tomville"


class Ville:
    """The paths of one ville, which need not exist yet."""

    def __init__(self, root: Path, private: Path | None = None) -> None:
        self.root = root
        self.folder = root / ".tomville"
        self.settings_file = self.folder / "ville.toml"
        self.state = self.folder / "state"
        plain = "".join(each if each.isascii() and each.isalnum() else " " for each in root.name.lower())
        slug = "-".join(plain.split())[:32] or "ville"
        self.key = f"{slug}-{zlib.crc32(os.fsencode(root)):08x}"
        # What an agent in a sandbox must not be able to change.
        self.private = private or state_home() / "villes" / self.key
        self.seats = self.private / "seats"

    def exists(self) -> bool:
        return os.path.lexists(self.settings_file)

    def holds(self, path: Path) -> bool:
        """Whether the path stays inside the project once its links are followed."""
        return Path(os.path.realpath(path)).is_relative_to(self.root)


def find_ville(named: str | None = None) -> Ville:
    """The nearest ville at or above the folder, or else the one that `tmv new` would make there."""
    given = named or os.environ.get("TOMVILLE_PROJECT") or "."
    try:
        start = Path(os.path.realpath(os.path.expanduser(given)))
    except FileNotFoundError:
        raise Problem("no_folder", "The current folder has been deleted. Change to the project's.") from None
    if not start.is_dir():
        source = "-C" if named else "TOMVILLE_PROJECT"
        raise Problem("no_folder", f"{start} is not a folder. Check {source}.")
    if repository := find_repository(start):
        # A worktree holds its own copy of a committed ville.toml, but the ville is the main checkout's.
        start = repository.main_checkout / start.relative_to(repository.checkout)
    for folder in (start, *start.parents):
        if os.path.lexists(f"{folder}/.tomville/ville.toml"):
            return Ville(folder)
    return Ville(start)
