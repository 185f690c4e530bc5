"""Starts and finds a ville's keeper, and tells it who is watching."""

import os
import sys
import time
from pathlib import Path
from typing import BinaryIO

from tomville.base import environment, locks
from tomville.base.errors import Problem
from tomville.base.files import read_record, trim_log
from tomville.base.paths import Ville

LOG_BYTES = 1024 * 1024
_PATIENCE_SECONDS = 15


def python_argv() -> list[str]:
    """This Python, deaf to PYTHONPATH and the current folder: an agent's files must not shadow ours."""
    return [sys.executable, "-E", "-P"]


def keeper_lock(ville: Ville) -> Path:
    return ville.state / "keeper.lock"


def keeper_record(ville: Ville) -> Path:
    return ville.private / "keeper.json"


def keeper_origin(ville: Ville) -> Path:
    """Says which project the private folder is for, and which Tomville its keeper runs."""
    return ville.private / "keeper-origin.json"


def keeper_options(ville: Ville) -> Path:
    return ville.private / "keeper-options.json"


def keeper_log(ville: Ville) -> Path:
    return ville.private / "keeper.log"


def keeper_runs(ville: Ville) -> bool:
    return locks.is_held(keeper_lock(ville))


def take_keeper_lock(ville: Ville) -> BinaryIO | None:
    # A command that merely asks whether a keeper runs holds the lock for an instant.
    return locks.acquire(keeper_lock(ville), wait=0.3)


def keeper_pid(ville: Ville) -> int | None:
    """None also while a keeper is starting."""
    from tomville.base.processes import Process

    record = read_record(keeper_record(ville))
    return record["pid"] if record and keeper_runs(ville) and Process(**record).is_alive() else None


def await_keeper(ville: Ville) -> int | None:
    """The keeper's process id, once one that is starting has signed its record."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (pid := keeper_pid(ville)) and keeper_runs(ville):
        if time.monotonic() > deadline:
            raise Problem("keeper_failed", f"Another program holds {keeper_lock(ville)}. Delete that file.")
        time.sleep(0.05)
    return pid


def stop_keeper(ville: Ville) -> None:
    from tomville.base.processes import identify

    if pid := await_keeper(ville):
        identify(pid).end(_PATIENCE_SECONDS)


def start_keeper(ville: Ville, settings_file: Path) -> None:
    """Starts a keeper, detached, unless one runs. It is born with its lock, so it counts from now on."""
    if not keeper_runs(ville) and (lock := take_keeper_lock(ville)):
        with lock:
            _spawn_keeper(ville, settings_file, lock.fileno())


def keeper_argv(ville: Ville) -> list[str]:
    return [*python_argv(), "-m", "tomville.keeper", str(ville.root)]


def keeper_command(ville: Ville, settings_file: Path) -> tuple[list[str], dict[str, str]]:
    """Its arguments and environment. It is no agent, and in no pane."""
    env = environment.without_identity() | {"TOMVILLE_CONFIG": str(settings_file)}
    for name in environment.PANE_IDS:
        env.pop(name, None)
    return keeper_argv(ville), env


def _spawn_keeper(ville: Ville, settings_file: Path, lock: int) -> None:
    ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    log = keeper_log(ville)
    trim_log(log, LOG_BYTES)
    keeper, env = keeper_command(ville, settings_file)
    # Another number than ours, because only a copy stays open in a new program.
    inherited = lock + 3
    # The shell exits at once, so the keeper is nobody's child and outlives a hook's process tree.
    argv = ["sh", "-c", '"$@" &', "sh", *keeper, str(inherited)]
    streams = [
        (os.POSIX_SPAWN_DUP2, lock, inherited),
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
