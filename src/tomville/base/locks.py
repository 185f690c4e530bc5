"""File locks, which the kernel releases when their holder dies."""

import fcntl
import os
import time
from pathlib import Path
from typing import BinaryIO


def acquire(path: Path, *, shared: bool = False, wait: float = 0) -> BinaryIO | None:
    """The lock, held until it is closed; None if it stayed taken for `wait` seconds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # An agent may write some of these folders, so a link planted there is not followed.
    # NFS gives an exclusive lock only on a file that is open for writing.
    flags = (os.O_RDONLY if shared else os.O_RDWR) | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK
    lock = open(os.open(path, flags, 0o600), "rb", buffering=0)  # noqa: SIM115
    deadline = time.monotonic() + wait
    while True:
        try:
            fcntl.flock(lock, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                lock.close()
                return None
            time.sleep(0.01)
        else:
            return lock


def is_held(path: Path, *, by_readers: bool = False) -> bool:
    """Whether someone holds the lock exclusively or, with `by_readers`, at all."""
    if not path.exists():
        return False
    # A shared probe cannot be mistaken for the holder by another probe.
    probe = acquire(path, shared=not by_readers)
    if probe:
        probe.close()
    return probe is None
