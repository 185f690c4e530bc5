"""Starts and finds a ville's keeper, and tells it who is watching."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

from tomville.base import environment, locks
from tomville.base.files import read_record
from tomville.base.paths import Ville
from tomville.base.processes import Process, identify

_LOG_BYTES = 1024 * 1024


def python_argv() -> list[str]:
    """This Python, deaf to PYTHONPATH and the current folder: an agent's files must not shadow ours."""
    return [sys.executable, "-E", "-P"]


def keeper_lock(ville: Ville) -> Path:
    return ville.state / "keeper.lock"


def keeper_record(ville: Ville) -> Path:
    return ville.private / "keeper.json"


def keeper_log(ville: Ville) -> Path:
    return ville.private / "keeper.log"


def keeper_runs(ville: Ville) -> bool:
    return locks.is_held(keeper_lock(ville))


def keeper_pid(ville: Ville) -> int | None:
    """None also in the moment between a keeper's taking the lock and signing its record."""
    record = read_record(keeper_record(ville))
    return record["pid"] if record and keeper_runs(ville) and Process(**record).is_alive() else None


def stop_keeper(ville: Ville) -> None:
    if pid := keeper_pid(ville):
        identify(pid).end(patience=15)


def start_keeper(ville: Ville, settings_file: Path) -> None:
    """Starts a keeper, detached, unless one runs. Of two that start at once, one exits."""
    if keeper_runs(ville):
        return
    ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    log = keeper_log(ville)
    if log.exists() and log.stat().st_size > _LOG_BYTES:
        log.replace(log.with_suffix(".old"))
    env = environment.without_identity() | {"TOMVILLE_CONFIG": str(settings_file)}
    for name in environment.PANE_IDS:
        env.pop(name, None)
    # The shell exits at once, so the keeper is nobody's child and outlives a hook's process tree.
    argv = ["sh", "-c", '"$@" &', "sh", *python_argv(), "-m", "tomville.keeper", str(ville.root)]
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, str(log), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    os.waitpid(os.posix_spawn("/bin/sh", argv, env, file_actions=streams, setpgroup=0), 0)


def register_viewer(ville: Ville) -> BinaryIO | None:
    """Keeps the keeper from exiting, until the result is closed."""
    return locks.acquire(ville.state / "viewers.lock", shared=True, wait=1)


def has_viewer(ville: Ville) -> bool:
    return locks.is_held(ville.state / "viewers.lock", by_readers=True)
