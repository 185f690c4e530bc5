"""`python -m tomville.keeper FOLDER [LOCK]`. `base.background` gives it the open lock's number."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from tomville.actions.context import Context
from tomville.base import clock
from tomville.base.errors import Problem, describe
from tomville.base.paths import Ville
from tomville.keeper.loop import Keeper


def _inherited_lock(number: int) -> BinaryIO:
    """Closes all else that was inherited: a script may be waiting for one of its pipes or locks to end."""
    os.closerange(3, number)
    os.closerange(number + 1, 1024)
    os.set_inheritable(number, False)
    return open(number, "rb", buffering=0)


def main() -> None:
    lock = _inherited_lock(int(sys.argv[2])) if sys.argv[2:] else None
    with suppress(PermissionError):
        os.setsid()
    os.chdir("/")
    keeper = Keeper(Context(Ville(Path(sys.argv[1]))))
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, lambda *_: keeper.stop())
    try:
        keeper.run(lock)
    except Problem as problem:
        sys.exit(f"{clock.stamp()} {problem.message}")
    except OSError as error:
        sys.exit(f"{clock.stamp()} {describe(error)}")


main()
