"""Finds a git repository's folders by reading files: starting git would double a command's cost."""

import os
from pathlib import Path
from typing import NamedTuple


class Repository(NamedTuple):
    checkout: Path
    git_dir: Path
    common_dir: Path

    @property
    def main_checkout(self) -> Path:
        """The checkout that linked worktrees belong to. A bare repository has none, so each is its own."""
        is_linked = self.git_dir != self.common_dir
        return self.common_dir.parent if is_linked and self.common_dir.name == ".git" else self.checkout


def find_repository(folder: Path) -> Repository | None:
    for checkout in (folder, *folder.parents):
        git_dir = checkout / ".git"
        if os.path.isfile(git_dir):
            git_dir = _pointed_to(git_dir, "gitdir:")
        # An empty `.git` is no repository: Codex's sandbox puts one in each folder that it may write.
        if os.path.exists(git_dir / "HEAD"):
            pointer = git_dir / "commondir"
            return Repository(checkout, git_dir, _pointed_to(pointer) if pointer.exists() else git_dir)
    return None


def _pointed_to(pointer: Path, prefix: str = "") -> Path:
    return (pointer.parent / os.fsdecode(pointer.read_bytes()).removeprefix(prefix).strip()).resolve()
