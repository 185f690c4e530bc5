"""The CPU time of short commands, as a multiple of a Python that does nothing."""

import resource
import statistics
from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar

from benchmarks.report import Budget
from tests.support.sandbox import Argument, EnvChanges, Sandbox

Key = TypeVar("Key", bound=Hashable)

ROUNDS = 31


class Call(NamedTuple):
    sandbox: Sandbox
    command: tuple[Argument, ...]
    env: EnvChanges | None = None
    stdin: str = ""

    def cpu_seconds(self) -> float:
        """User and system time, with that of the children it waited for. A call that fails stops the run."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.sandbox.run(*self.command, env=self.env, stdin=self.stdin)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Cost(NamedTuple):
    seconds: float
    times_bare: float

    def __str__(self) -> str:
        return f"{self.times_bare:.2f} × bare ({self.seconds * 1000:.0f} ms)"

    def against(self, times_bare: float) -> Budget:
        return Budget(f"{times_bare:g} × bare", self.times_bare <= times_bare)


def median_costs(calls: Mapping[Key, Call]) -> dict[Key, Cost]:
    """Each round runs every call once, right after a bare one, so that a busy spell touches all alike."""
    seconds: dict[Key, list[float]] = {key: [] for key in calls}
    ratios: dict[Key, list[float]] = {key: [] for key in calls}
    for call in calls.values():
        call.cpu_seconds()
    for _ in range(ROUNDS):
        for key, call in calls.items():
            bare = Call(call.sandbox, (call.sandbox.scripts / "python", "-c", "pass"), call.env).cpu_seconds()
            seconds[key].append(call.cpu_seconds())
            ratios[key].append(seconds[key][-1] / bare)
    return {key: Cost(statistics.median(seconds[key]), statistics.median(ratios[key])) for key in calls}
