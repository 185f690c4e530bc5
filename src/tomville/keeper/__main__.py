"""`python -m tomville.keeper FOLDER`, as `base.background` starts it."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from tomville.actions.context import Context
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.paths import Ville
from tomville.keeper.loop import Keeper


def main() -> None:
    with suppress(PermissionError):
        os.setsid()
    os.chdir("/")
    keeper = Keeper(Context(Ville(Path(sys.argv[1]))))
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, lambda *_: keeper.stop())
    try:
        keeper.run()
    except Problem as problem:
        sys.exit(f"{clock.stamp()} {problem.message}")


main()
