"""The browser's files. They hold the owner's logins and choose what runs, so none is in the project."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tomville.base import locks
from tomville.base.errors import Conflict, Problem
from tomville.base.paths import Ville

_PATIENCE_SECONDS = 90


class Places:
    def __init__(self, ville: Ville) -> None:
        self.folder = ville.private / "browser"
        self.profile = self.folder / "profile"
        self.choices = self.folder / "choices.json"
        self.log = self.folder / "chromium.log"
        self.patterns = self.folder / "patterns"
        self.screenshots = self.folder / "screenshots"
        # All that is true of one run only.
        self.run = self.folder / "run"
        self.process = self.run / "chromium.json"
        self.tabs = self.run / "tabs.json"

    def check_reach(self) -> None:
        """Nothing works the browser on behalf of a sandbox: that would be a way out of it."""
        try:
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._lock_file.touch()
            socket.socket().close()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            raise Problem(
                "sandboxed",
                "The browser is out of this sandbox's reach. Run the command with escalated permissions, "
                "which the owner is asked to approve, or hand the step to an agent without a sandbox. "
                "`tmv browser request-help TEXT` works from here.",
            ) from None

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One caller at a time has the front tab, which is the only one where input is quick."""
        self.check_reach()
        lock = locks.acquire(self._lock_file, wait=_PATIENCE_SECONDS)
        if not lock:
            raise Conflict("busy", f"The browser stayed busy for {_PATIENCE_SECONDS} seconds. Try again.")
        with lock:
            yield

    @property
    def _lock_file(self) -> Path:
        return self.folder / "turn.lock"
