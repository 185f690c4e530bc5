"""The office: how soon it opens, and what it costs while the demo plays and while everyone sleeps."""

import contextlib
import os
import re
import statistics
import time
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from benchmarks.installs import Installs
from benchmarks.our_ville import our_ville, start_team
from benchmarks.peer_ville import peer_ville
from benchmarks.report import Budget, Row
from benchmarks.terminal import Terminal
from tests.support.processes import stat_fields
from tests.support.sandbox import Sandbox

Key = TypeVar("Key", bound=Hashable)

LAUNCHES = 9
WINDOW_SECONDS = 60
# Both put a pet to sleep after a minute, and it has to walk to its bed.
FALLING_ASLEEP_SECONDS = 80
# For each size of team, the peer's CPU is divided by this to give our budget.
ASLEEP_DIVISORS = {3: 25, 20: 10}
DEMO_DIVISOR = 4
TIMES_PEERS_MEMORY = 1.25


def measure_start(installs: Installs) -> list[Row]:
    with our_ville(installs.ours) as our_box, peer_ville(installs.peer) as peer_box:
        start_team(our_box)
        return [
            _first_frame_row("First frame, 3 agents", our_box, peer_box, "tmv"),
            _first_frame_row("First frame, `--demo`", our_box, peer_box, "tmv", "--demo"),
        ]


def measure_demo(installs: Installs) -> list[Row]:
    with contextlib.ExitStack() as stack:
        boxes = [stack.enter_context(Sandbox(scripts)) for scripts in installs]
        ours, peer = (stack.enter_context(Terminal(box, "tmv", "--demo", "--fps", "10")) for box in boxes)
        counters = {}
        for terminal in (ours, peer):
            terminal.first_frame_seconds()
            counters[terminal, "cpu"] = partial(_cpu_seconds, terminal.process.pid)
            counters[terminal, "bytes"] = partial(getattr, terminal, "bytes_written")
        time.sleep(1)
        rate = _rates(counters)
        return [
            _share_row("CPU", _percent, rate[ours, "cpu"], rate[peer, "cpu"], DEMO_DIVISOR),
            _share_row(
                "Bytes to the terminal", _flow, rate[ours, "bytes"], rate[peer, "bytes"], DEMO_DIVISOR
            ),
            _memory_row("Peak memory", ours, peer),
        ]


def measure_asleep(installs: Installs) -> list[Row]:
    return [row for agents in ASLEEP_DIVISORS for row in _asleep_rows(installs, agents)]


def _asleep_rows(installs: Installs, agents: int) -> list[Row]:
    with (
        our_ville(installs.ours, agents=agents) as our_box,
        peer_ville(installs.peer, agents=agents) as peer_box,
    ):
        start_team(our_box)
        with Terminal(our_box, "tmv") as ours, Terminal(peer_box, "tmv") as peer:
            time.sleep(FALLING_ASLEEP_SECONDS)
            keeper = our_box.json("keeper", "status")["pid"]
            tmux = int(our_box.tmux("display-message", "-p", "#{pid}"))
            panes = {int(pid) for pid in our_box.tmux("list-panes", "-aF", "#{pane_pid}").split()}
            # What is left are Tomville's hooks that wait to wake their agents.
            hooks = {process.pid for process in our_box.processes()} - {
                ours.process.pid,
                keeper,
                tmux,
                *panes,
            }
            groups = {"office": [ours.process.pid], "keeper": [keeper], "hooks": hooks, "tmux": [tmux]}
            groups["peer"] = [peer.process.pid]
            cpu = _rates({name: partial(_cpu_seconds, *pids) for name, pids in groups.items()})
            total = cpu["office"] + cpu["keeper"] + cpu["hooks"]
            return [
                _share_row(f"CPU, {agents} agents", _percent, total, cpu["peer"], ASLEEP_DIVISORS[agents]),
                Row("of which the office", _percent(cpu["office"]), _percent(cpu["peer"])),
                Row("of which the keeper and its children", _percent(cpu["keeper"]), "has none"),
                Row("of which waiting hooks", _percent(cpu["hooks"]), "has none"),
                Row("besides, the tmux server", _percent(cpu["tmux"]), "herdr is not run"),
                _memory_row(f"The office's peak memory, {agents} agents", ours, peer),
                Row("besides, the keeper's", f"{_peak_mebibytes(keeper):.0f} MiB", "has none"),
            ]


def _first_frame_row(what: str, our_box: Sandbox, peer_box: Sandbox, *command: str) -> Row:
    def launch(sandbox: Sandbox) -> float:
        with Terminal(sandbox, *command) as terminal:
            return terminal.first_frame_seconds()

    pairs = [(launch(our_box), launch(peer_box)) for _ in range(LAUNCHES)]
    ours, peer = map(statistics.median, zip(*pairs, strict=True))
    return Row(what, f"{ours:.2f} s", f"{peer:.2f} s", Budget("the peer's", ours <= peer))


def _share_row(what: str, shown: Callable[[float], str], ours: float, peer: float, divisor: int) -> Row:
    return Row(what, shown(ours), shown(peer), Budget(f"1/{divisor} of the peer's", ours <= peer / divisor))


def _memory_row(what: str, our_office: Terminal, peer_office: Terminal) -> Row:
    ours, peer = (_peak_mebibytes(office.process.pid) for office in (our_office, peer_office))
    budget = Budget(f"{TIMES_PEERS_MEMORY} × the peer's", ours <= peer * TIMES_PEERS_MEMORY)
    return Row(what, f"{ours:.0f} MiB", f"{peer:.0f} MiB", budget)


def _rates(counters: Mapping[Key, Callable[[], float]]) -> dict[Key, float]:
    """How fast each counter rises, all in the same window, so that they share the machine's ups and downs."""
    started, before = time.monotonic(), {key: read() for key, read in counters.items()}
    time.sleep(WINDOW_SECONDS)
    elapsed = time.monotonic() - started
    return {key: (read() - before[key]) / elapsed for key, read in counters.items()}


def _cpu_seconds(*pids: int) -> float:
    """User and system time so far, with that of the children they have waited for."""
    return sum(int(ticks) for pid in pids for ticks in stat_fields(pid)[11:15]) / os.sysconf("SC_CLK_TCK")


def _peak_mebibytes(pid: int) -> float:
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) / 1024


def _percent(share: float) -> str:
    return f"{share * 100:.2f} % of a core"


def _flow(bytes_a_second: float) -> str:
    return f"{bytes_a_second / 1000:.1f} kB/s"
