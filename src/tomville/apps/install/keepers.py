"""The keepers of all of this user's villes."""

import sys
import time
from pathlib import Path

from tomville.base import background, code
from tomville.base.files import read_record
from tomville.base.paths import Ville, state_home

_PATIENCE_SECONDS = 60


def known_villes() -> list[Ville]:
    """Those that have had a keeper, whether or not their project is still there."""
    folders = sorted((state_home() / "villes").glob("*/"))
    roots = {
        folder: read_record(background.keeper_origin(Ville(folder, folder))).get("root") for folder in folders
    }
    return [Ville(Path(root), folder) for folder, root in roots.items() if root]


def environment_of(ville: Ville) -> str:
    """That of the Tomville which its keeper runs; empty with no keeper."""
    origin = read_record(background.keeper_origin(ville)) if background.keeper_pid(ville) else {}
    return str(origin.get("environment", ""))


def await_restarts() -> list[dict[str, object]]:
    """Each keeper notices an update by itself."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    villes = [ville for ville in known_villes() if environment_of(ville) == sys.prefix]
    while any(map(_is_outdated, villes)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return [{"project": str(ville.root), "restarted": not _is_outdated(ville)} for ville in villes]


def _is_outdated(ville: Ville) -> bool:
    is_old = read_record(background.keeper_origin(ville)).get("code") != code.stamp()
    return is_old and background.keeper_runs(ville)
