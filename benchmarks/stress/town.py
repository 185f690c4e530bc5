"""The ville under test, with a disk, a clock, a GitHub and a phone of its own that can be spoiled."""

import json
import os
import sqlite3
import struct
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.stress.ledger import Outcome
from benchmarks.terminal import Terminal
from tests.support.fake_control import FakeAgents
from tests.support.github import FakeGitHub
from tests.support.sandbox import Sandbox
from tests.support.telegram import fake_telegram, pair
from tests.support.ville import Ville
from tests.support.waiting import wait_for

DOCS = ("notes/plan.md", "notes/findings.md")
PATIENCE_SECONDS = 120
_DISK_MIB = 256
# It never ends if the shift lengthens a wait.
_TIME_AFTER_A_WAIT = "import threading, time; threading.Event().wait(0.01); print(time.time())"
_SETTINGS = {
    "team.open_messaging": "on",
    "approvals.timeout_seconds": "8",
    "grace_seconds": "0",
    "board.source": "github",
    "board.check_seconds": "10",
}
# More than the journal keeps, so that the day begins as one does after weeks of work.
_OLD_EVENTS = """
    WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 103990)
    INSERT INTO journal (time, type, data)
    SELECT '2026-01-01T09:00:00Z', 'agent.tool', '{"agent": "a1", "tool": "Read"}' FROM counter
"""


class Town:
    def __init__(self, stack: ExitStack, team: list[str]) -> None:
        self.team = team
        self.sandbox = sandbox = stack.enter_context(Sandbox())
        self.disk = stack.enter_context(_small_disk(sandbox))
        self._install_clock()
        self.github = stack.enter_context(FakeGitHub(sandbox))
        self.telegram = stack.enter_context(fake_telegram(sandbox))
        self.agents = FakeAgents(sandbox, "benchmarks.stress.agent")
        for name in team:
            for part in ("orders", "taken", "outcomes"):
                (self.agents.folder / name / part).mkdir(parents=True)
        self.ville = Ville(sandbox, *(f"{name}=claude:tab" for name in team))
        self.private = self.ville.private
        self._furnish()
        self.phone = pair(sandbox, self.telegram, "--approvals", "on")
        self.bring_up()
        self.office = Terminal(sandbox, "tmv")
        self.office.first_frame_seconds()

    def _install_clock(self) -> None:
        self._offset, library = self.sandbox.root / "clock-offset", self.sandbox.root / "clock.so"
        self._offset.write_bytes(bytes(8))
        source, define = Path(__file__).with_name("clock.c"), f'-DOFFSET_FILE="{self._offset}"'
        self.sandbox.run("cc", "-shared", "-fPIC", define, "-o", library, source, "-ldl")
        self.sandbox.env["LD_PRELOAD"] = str(library)
        self.shift_clock(86400)
        shifted = self.sandbox.run(self.sandbox.scripts / "python", "-c", _TIME_AFTER_A_WAIT)
        if float(shifted.stdout) - self._offset.stat().st_mtime < 86000:
            raise RuntimeError("This Python's clock cannot be shifted")
        self.shift_clock(0)

    def _furnish(self) -> None:
        for setting in _SETTINGS.items():
            self.sandbox.tmv("config", "set", *setting)
        self.sandbox.tmv("mode", "full")
        self.query(_OLD_EVENTS)
        for doc in DOCS:
            (self.sandbox.project / doc).parent.mkdir(exist_ok=True)
            (self.sandbox.project / doc).write_text("# Notes\n\n## Log\n\n- begun\n")

    def shift_clock(self, seconds: int) -> None:
        with self._offset.open("r+b") as offset:
            offset.write(struct.pack("q", seconds))

    def bring_up(self) -> None:
        def is_up() -> Outcome | bool:
            outcome = self.tmv("up", "--no-office", "--detach")
            return outcome.is_acknowledged or outcome

        wait_for(is_up, PATIENCE_SECONDS, "`tmv up` to succeed", until=lambda result: result is True)

    def tmv(self, *arguments: str) -> Outcome:
        """As the owner."""
        ran = self.sandbox.tmv("--json", *arguments, check=False)
        return Outcome(ran.returncode, ran.stdout or ran.stderr)

    def order(self, name: str, token: str, *arguments: str) -> None:
        """Has an agent run this command; with none, ask to be allowed one."""
        draft = self.agents.folder / name / token
        draft.write_text(json.dumps({"token": token, "arguments": arguments}))
        draft.rename(draft.with_name("orders") / token)

    def outcome(self, name: str, token: str) -> Outcome | None:
        """None while the order waits or is being carried out."""
        folder = self.agents.folder / name
        has_died = any(not is_alive(int(file.suffix[1:])) for file in folder.glob(f"taken/{token}.*"))
        if (file := folder / "outcomes" / token).exists():
            return Outcome(*json.loads(file.read_text()))
        return Outcome(-9, "") if has_died else None

    def query(self, statement: str, *values: object) -> list[Any]:
        return self.ville.sql(statement, *values)

    def keeper_pid(self) -> int | None:
        found = [each.pid for each in self.sandbox.processes() if " -m tomville.keeper " in each.command]
        return found[0] if found else None

    def empty_wal(self) -> None:
        """Room that the WAL has already would hide a full disk from the store."""
        with closing(sqlite3.connect(self.ville.store_file, timeout=1)) as store:
            store.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def is_alive(pid: int) -> bool:
    return os.path.exists(f"/proc/{pid}/exe")


@contextmanager
def _small_disk(sandbox: Sandbox) -> Iterator[Path]:
    """It holds the project and the private folder. The ledger and the fakes' own files are elsewhere."""
    disk = sandbox.root / "disk"
    places = {"project": sandbox.project, "local": sandbox.home / ".local"}
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={_DISK_MIB}m", "stress", disk], check=True)
    for name, place in places.items():
        for folder in (disk / name, place):
            folder.mkdir(exist_ok=True)
        subprocess.run(["mount", "--bind", disk / name, place], check=True)
    try:
        yield disk
    finally:
        subprocess.run(["umount", "--lazy", *places.values(), disk], check=True)
