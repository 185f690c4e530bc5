"""Plays the steps, several at once, and then lets the ville come to rest."""

import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from benchmarks.stress import audit, plan
from benchmarks.stress.faults import Faults
from benchmarks.stress.gauge import Gauge
from benchmarks.stress.ledger import Entry, Ledger
from benchmarks.stress.plan import Step
from benchmarks.stress.town import PATIENCE_SECONDS, Town
from benchmarks.stress.work import Work
from tests.support.waiting import wait_for

_AT_ONCE = 6
_READING_SECONDS = 0.5


class Day:
    def __init__(self, town: Town) -> None:
        self.town, self.ledger = town, Ledger()
        self.gauges = [Gauge("keeper"), Gauge("office")]
        self._work, self._faults = Work(town, self.ledger), Faults(town, self.ledger)
        # Faults overlap, but not two of a kind.
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._is_over = threading.Event()
        self.seconds_to_rest = 0.0

    def play(self, steps: list[Step]) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for _ in pool.map(self._take, steps):
                pass
        self._come_to_rest()
        self._is_over.set()

    def _take(self, step: Step) -> None:
        if self.ledger.stuck:
            return
        try:
            if step.kind in plan.WORK:
                self.ledger.entries.append(Entry(step, getattr(self._work, step.kind)(step)))
            else:
                with self._turns[step.kind]:
                    self.ledger.struck[step.kind] += getattr(self._faults, step.kind)(step)
        except AssertionError as waited:
            self.ledger.stuck.append(str(waited))

    def _watch(self) -> None:
        keeper, office = self.gauges
        while not self._is_over.wait(_READING_SECONDS):
            keeper.read(self.town.keeper_pid())
            office.read(self.town.office.process.pid)

    def _come_to_rest(self) -> None:
        """Nobody helps it, and the clock stays where it is. The audit names what is still owed then."""
        began = time.monotonic()

        def is_at_rest() -> bool:
            time.sleep(1)
            return not audit.owed(self.town)

        with suppress(AssertionError):
            wait_for(is_at_rest, PATIENCE_SECONDS)
        self.seconds_to_rest = time.monotonic() - began
