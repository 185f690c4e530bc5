"""The steps in which something breaks. Each returns whether it found anything to strike."""

import errno
import os
import re
import signal
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from benchmarks.stress.ledger import Ledger, tokens_in
from benchmarks.stress.plan import Step
from benchmarks.stress.town import Town
from tests.support.processes import Process
from tests.support.telegram_api import DROPPED

_LURK_SECONDS = 5
_LONGEST_OUTAGE_SECONDS = 4
_CLOCK_SHIFTS = (-3 * 86400, -9 * 3600, -90, 0, 90, 9 * 3600, 3 * 86400)
_TELEGRAM_METHODS = ("getUpdates", "sendMessage", "editMessageText", "answerCallbackQuery")


class Faults:
    """A method for each kind in `plan.FAULTS` and `plan.FATAL_FAULTS`."""

    def __init__(self, town: Town, ledger: Ledger) -> None:
        self._town, self._ledger = town, ledger

    def command(self, step: Step) -> bool:
        return self._kill_one(step, lambda command: " --json " in command and " up " not in command)

    def hook(self, step: Step) -> bool:
        """One time in five it is a hook that sleeps until there is mail."""
        ending = " hook claude --wake" if int(step.token[1:]) % 5 == 0 else " hook claude"
        return self._kill_one(step, lambda command: command.endswith(ending))

    def keeper(self, step: Step) -> bool:
        return self._kill_one(step, lambda command: " -m tomville.keeper " in command)

    def host(self, _step: Step) -> bool:
        """tmux, the agents, their hooks and the keeper all die at once. The office is watched throughout."""
        town = self._town
        victims = [each for each in town.sandbox.processes() if each.pid != town.office.process.pid]
        for ending in (signal.SIGSTOP, signal.SIGKILL):
            for victim in victims:
                _signal(victim, ending)
        for marker in town.agents.folder.glob("*/stopping"):
            self._note_cut_off(marker.parent.name)
            marker.unlink()
        town.bring_up()
        return True

    def network(self, step: Step) -> bool:
        """It ends with a write to GitHub that takes effect and is never answered."""
        github, telegram = self._town.github, self._town.telegram
        github.is_down = True
        for method in _TELEGRAM_METHODS:
            telegram.fail(method, *[DROPPED] * 100)
        _last(step)
        github.fail_once("POST", takes_effect=True)
        github.is_down = False
        telegram.heal()
        return True

    def disk(self, step: Step) -> bool:
        """Whatever room is freed meanwhile is taken again."""
        with suppress(sqlite3.OperationalError):
            self._town.empty_wal()
        ballast = self._town.disk / "ballast"
        with ballast.open("wb") as file:
            _last(step, lambda: self._fill(file.fileno()))
        ballast.unlink()
        return True

    def clock(self, step: Step) -> bool:
        self._town.shift_clock(_CLOCK_SHIFTS[int(step.chance * len(_CLOCK_SHIFTS))])
        return True

    def _fill(self, ballast: int) -> None:
        room = os.statvfs(self._town.disk)
        try:
            if room.f_bavail:
                os.posix_fallocate(ballast, os.fstat(ballast).st_size, room.f_bavail * room.f_frsize)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

    def _kill_one(self, step: Step, is_wanted: Callable[[str], bool]) -> bool:
        deadline = time.monotonic() + _LURK_SECONDS
        while time.monotonic() < deadline:
            pythons = [
                each for each in self._town.sandbox.processes() if "python" in each.command.split(" ")[0]
            ]
            if found := [each for each in pythons if is_wanted(each.command)]:
                # Most of a command's life is spent starting, so it is given time to get to its work.
                time.sleep(step.chance * 0.15)
                victim = found[int(step.chance * len(found))]
                orders = self._orders_served_by(victim)
                if _signal(victim, signal.SIGKILL):
                    self._ledger.unhooked |= orders
                    return True
            time.sleep(0.05)
        return False

    def _orders_served_by(self, victim: Process) -> set[str]:
        """If it is a hook, the order that its agent is carrying out."""
        with suppress(OSError, TypeError):
            agent = re.search(rb"TOMVILLE_AGENT=(\w+)", Path(f"/proc/{victim.pid}/environ").read_bytes())[1]
            if victim.command.endswith(" hook claude"):
                taken = (self._town.agents.folder / agent.decode()).glob("taken/*")
                latest = max(taken, key=lambda file: file.stat().st_ctime_ns, default=None)
                return {latest.stem} if latest else set()
        return set()

    def _note_cut_off(self, name: str) -> None:
        query = "SELECT text FROM messages WHERE recipient = ? AND state = 'delivered'"
        delivered = tokens_in(text for (text,) in self._town.query(query, name))
        self._ledger.cut_off |= delivered.keys() - tokens_in(self._town.agents[name].heard).keys()


def _last(step: Step, meanwhile: Callable[[], None] = lambda: None) -> None:
    end = time.monotonic() + 1 + step.chance * (_LONGEST_OUTAGE_SECONDS - 1)
    while time.monotonic() < end:
        meanwhile()
        time.sleep(0.3)


def _signal(process: Process, number: int) -> bool:
    try:
        os.kill(process.pid, number)
    except ProcessLookupError:
        return False
    return True
