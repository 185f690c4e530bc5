"""A named pipe in an agent's seat, on which its waiting hook sleeps at no cost until it is rung."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tomville.base.paths import Ville
from tomville.hosts import seats


@contextmanager
def listening(ville: Ville, name: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that sleeps for so many seconds, or until the bell rings."""
    from select import select

    with suppress(FileExistsError):
        os.mkfifo(_pipe_of(ville, name), 0o600)
    # Also open for writing, or it would read as ended once a ringer had closed it.
    with open(os.open(_pipe_of(ville, name), os.O_RDWR | os.O_NONBLOCK), "rb", buffering=0) as pipe:

        def sleep(seconds: float) -> None:
            if select([pipe], [], [], seconds)[0]:
                pipe.read(4096)

        yield sleep


def ring(ville: Ville, name: str) -> None:
    """Does nothing if nobody listens."""
    with (
        suppress(OSError),
        open(os.open(_pipe_of(ville, name), os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as pipe,
    ):
        pipe.write(b"!")


def _pipe_of(ville: Ville, name: str) -> Path:
    return seats.folder_of(ville, name) / "bell"
