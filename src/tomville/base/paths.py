"""Where a ville's files are, and how the ville is found."""

import os
import re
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
        slug = re.sub(r"[^a-z0-9]+", "-", root.name.lower()).strip("-")[:32] or "ville"
        self.key = f"{slug}-{zlib.crc32(os.fsencode(root)):08x}"
        # What an agent in a sandbox must not be able to change.
        self.private = private or state_home() / "villes" / self.key
        self.seats = self.private / "seats"

    def exists(self) -> bool:
        return self.settings_file.exists()

    def holds(self, path: Path) -> bool:
        """Whether the path stays inside the project once its links are followed."""
        return path.resolve().is_relative_to(self.root)


def find_ville(named: str | None = None) -> Ville:
    """The nearest ville at or above the folder, or else the one that `tmv new` would make there."""
    given = named or os.environ.get("TOMVILLE_PROJECT")
    start = Path(given).expanduser().resolve() if given else Path.cwd()
    if not start.is_dir():
        source = "-C" if named else "TOMVILLE_PROJECT"
        raise Problem("no_folder", f"{start} is not a folder. Check {source}.")
    if repository := find_repository(start):
        # A worktree holds its own copy of a committed ville.toml, but the ville is the main checkout's.
        start = repository.main_checkout / start.relative_to(repository.checkout)
    for folder in (start, *start.parents):
        if os.path.exists(f"{folder}/.tomville/ville.toml"):
            return Ville(folder)
    return Ville(start)
