"""Refuses a store that came with a clone: it is a stranger's, and its queued mail would reach agents."""

import os
from contextlib import suppress
from pathlib import Path

from tomville.base.errors import Problem
from tomville.base.files import read_record, version_of, write_record
from tomville.base.paths import Ville
from tomville.base.repository import find_repository

_SEARCHED_BYTES = 256 * 1024


def refuse_if_tracked(ville: Ville, store: Path) -> None:
    """Starting git would double a command's cost, so it is asked only in doubt, and once for each index."""
    repository = find_repository(ville.root)
    index = repository.git_dir / "index" if repository else None
    if not index or not (version := version_of(index)) or _plainly_lacks(index, store):
        return
    cleared = ville.private / "untracked.json"
    if read_record(cleared) == {"index": version}:
        return
    from tomville.base.programs import git

    if git(ville.root, "ls-files", "--", f":(icase){store.relative_to(ville.root)}*"):
        raise Problem(
            "store_tracked",
            f"{store} is tracked by git, so it may be somebody else's. If it is yours, run "
            "`git rm -r --cached .tomville/state`; if not, `git rm -r .tomville/state`.",
        )
    with suppress(OSError):
        write_record(cleared, {"index": version})


def _plainly_lacks(index: Path, store: Path) -> bool:
    with index.open("rb") as file:
        entries = file.read(_SEARCHED_BYTES)
    # Format 4 shortens each path by the one before it, and a split index has a `link` to the rest.
    is_whole = len(entries) < _SEARCHED_BYTES and entries[4:8] != b"\0\0\0\4" and b"link\0" not in entries
    return is_whole and os.fsencode(store.name) not in entries.lower()
