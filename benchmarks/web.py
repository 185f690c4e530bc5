"""The web server: how soon twenty viewers see a change, and what an idle page costs it."""

import contextlib
import random
import statistics
import threading
import time
from collections.abc import Iterator
from functools import partial
from queue import SimpleQueue

from benchmarks import latency, office
from benchmarks.board import NO_PEER
from benchmarks.history import team_of
from benchmarks.installs import Installs
from benchmarks.our_ville import our_ville, start_team
from benchmarks.report import Budget, Row
from benchmarks.terminal import Terminal
from tests.support.sandbox import Sandbox
from tests.support.web import Web

AGENTS = VIEWERS = 20
SAMPLES = 60
# In tiles: a desktop's, a laptop's, a tablet's and a phone's. Each size is a world of its own to the server.
ROOMS = ((86, 64), (64, 50), (52, 60), (40, 64))


class Viewer:
    """Holds a page's stream, and notes when each state arrives. It draws nothing."""

    def __init__(self, web: Web, room: tuple[int, int]) -> None:
        self.bytes_read = 0
        self._states: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        self._stream = web.stream(f"/page/stream?columns={room[0]}&rows={room[1]}")
        threading.Thread(target=self._read, daemon=True).start()
        self.when_shown(b"")

    def when_shown(self, text: bytes) -> float:
        while True:
            arrived, state = self._states.get(timeout=latency.PATIENCE_SECONDS)
            if text in state:
                return arrived

    def _read(self) -> None:
        previous = b""
        with self._stream:
            for line in self._stream.response:
                self.bytes_read += len(line)
                if previous == b"event: state\n":
                    self._states.put((time.monotonic(), line))
                previous = line


def measure(installs: Installs) -> list[Row]:
    with our_ville(installs.ours, agents=AGENTS) as sandbox:
        fakes = start_team(sandbox)
        rows = list(_idle_rows(sandbox))
        for name in team_of(AGENTS):
            fakes[name].start_working()
        return [*_busy_rows(sandbox), *rows]


def _busy_rows(sandbox: Sandbox) -> Iterator[Row]:
    with Web(sandbox) as web:
        viewers = [Viewer(web, ROOMS[number % len(ROOMS)]) for number in range(VIEWERS)]
        chance = random.Random(0)
        cpu = partial(office.cpu_seconds, web.process.pid)
        began, cpu_before, bytes_before = time.monotonic(), cpu(), viewers[0].bytes_read
        samples = [_sample(sandbox, viewers, number, chance) for number in range(SAMPLES)]
        elapsed = time.monotonic() - began
        to_viewers, commands = zip(*samples, strict=True)
        yield latency.row(f"From an agent's command's start to the last of {VIEWERS} viewers", to_viewers)
        yield Row("the command alone", f"median {statistics.median(commands) * 1000:.0f} ms", NO_PEER)
        yield Row("meanwhile, the server's CPU", office.percent((cpu() - cpu_before) / elapsed), NO_PEER)
        yield Row("to each viewer", office.flow((viewers[0].bytes_read - bytes_before) / elapsed), NO_PEER)
        yield Row("the server's peak memory", f"{office.peak_mebibytes(web.process.pid):.0f} MiB", NO_PEER)


def _sample(
    sandbox: Sandbox, viewers: list[Viewer], number: int, chance: random.Random
) -> tuple[float, float]:
    """How long it took to the last viewer, and to the command's end."""
    title, agent = f"Sample {number}.", team_of(AGENTS)[number % AGENTS]
    # So that the samples fall anywhere between two of the server's looks at the store.
    time.sleep(0.5 + chance.random() / 2)
    began = time.monotonic()
    sandbox.tmv("task", "new", title, "--agent", agent, "--as", agent)
    ended = time.monotonic()
    return max(viewer.when_shown(title.encode()) for viewer in viewers) - began, ended - began


def _idle_rows(sandbox: Sandbox) -> Iterator[Row]:
    office.skip_calibration(sandbox)
    with contextlib.ExitStack() as stack:
        terminal = stack.enter_context(Terminal(sandbox, "tmv"))
        watched, unwatched = (stack.enter_context(Web(sandbox)) for _ in range(2))
        viewer = Viewer(watched, ROOMS[0])
        time.sleep(office.FALLING_ASLEEP_SECONDS)
        programs = {"office": terminal, "watched": watched, "unwatched": unwatched}
        counters = {name: partial(_precise_cpu_seconds, each.process.pid) for name, each in programs.items()}
        rate = office.rates({**counters, "bytes": lambda: viewer.bytes_read})
    budget = Budget(f"the office's {office.percent(rate['office'])}", rate["watched"] <= rate["office"])
    yield Row(f"CPU with an idle page, {AGENTS} agents", office.percent(rate["watched"]), NO_PEER, budget)
    yield Row("to that page", f"{rate['bytes']:.0f} B/s", NO_PEER)
    yield Row("CPU with no page", office.percent(rate["unwatched"]), NO_PEER)


def _precise_cpu_seconds(pid: int) -> float:
    """From the process's CPU clock, whose id Linux makes so. Both sides use only a few of /proc's ticks."""
    return time.clock_gettime(~pid << 3 | 2)
