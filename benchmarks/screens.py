"""The screens for conversations and docs, with a long history and a large doc."""

import json

from benchmarks.board import KEY_MILLISECONDS, NO_PEER
from benchmarks.commands import COPIES
from benchmarks.history import MESSAGES
from benchmarks.installs import Installs
from benchmarks.our_ville import our_ville
from benchmarks.report import Budget, Row
from tests.support.system import CHECKOUT


def measure(installs: Installs) -> list[Row]:
    copies = COPIES[1]
    with our_ville(installs.ours, copies=copies) as ville:
        timed = ville.run(
            ville.scripts / "python", "-m", "benchmarks.screen_keys", ville.project, cwd=CHECKOUT
        )
    return [
        Row(
            f"{len(MESSAGES) * copies:,} messages: {what}",
            f"{milliseconds:.0f} ms",
            NO_PEER,
            # A doc is read off the thread that draws, so keys answer meanwhile.
            None if "MiB" in what else Budget(f"{KEY_MILLISECONDS} ms", milliseconds <= KEY_MILLISECONDS),
        )
        for what, milliseconds in json.loads(timed.stdout).items()
    ]
