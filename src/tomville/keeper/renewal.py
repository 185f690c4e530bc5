"""Has the keeper start over once Tomville has been updated, by whatever means."""

import os
import sys
import time
from contextlib import suppress
from typing import BinaryIO, NoReturn

from tomville.actions.providers import log
from tomville.base import background, code, locks
from tomville.base.files import write_record
from tomville.base.paths import Ville
from tomville.runtimes import by_hand, launch

# An installer writes one file after another.
_SETTLE_SECONDS = 2
_RETRY_SECONDS = 60


class Renewal:
    def __init__(self, ville: Ville) -> None:
        self.is_due = False
        self._ville = ville
        self._running = self._seen = code.stamp()
        self._look_at = 0.0
        self._failures = 0

    def take_office(self) -> None:
        """Brings the running agents' hook scripts up to this Tomville, and says which one this is."""
        with suppress(OSError):
            for folder in (*self._ville.seats.glob("*"), by_hand.folder()):
                launch.refurnish(folder)
            facts = {"root": str(self._ville.root), "environment": sys.prefix, "code": self._running}
            write_record(background.keeper_origin(self._ville), facts)

    def must_leave(self) -> bool:
        """For new code that is known to run, or because Tomville was removed."""
        now, stamp = time.monotonic(), code.stamp()
        if stamp != self._seen:
            self._seen, self._look_at, self._failures = stamp, now + _SETTLE_SECONDS, 0
        if stamp == self._running or now < self._look_at or locks.is_held(code.update_lock()):
            return False
        fault = code.fault()
        self.is_due = not fault
        if fault and not self._failures:
            log(f"Tomville has changed on disk, and does not run: {fault}")
        self._look_at, self._failures = now + _RETRY_SECONDS, self._failures + 1
        return self.is_due or (self._failures > 2 and not code.PACKAGE.exists())

    def start_over(self, lock: BinaryIO) -> NoReturn:
        """In this very process and with its lock, so that the ville is never without a keeper."""
        log("Tomville was updated, so the keeper starts over.")
        os.set_inheritable(lock.fileno(), True)
        argv = [*background.keeper_argv(self._ville), str(lock.fileno())]
        os.execv(argv[0], argv)
