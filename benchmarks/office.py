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
from tomville.art.sprites import STYLES

Key = TypeVar("Key", bound=Hashable)

LAUNCHES = 31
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
            *_first_frame_rows("First frame, 3 agents", our_box, peer_box, "tmv"),
            *_first_frame_rows("First frame, `--demo`", our_box, peer_box, "tmv", "--demo"),
        ]


def measure_demo(installs: Installs) -> list[Row]:
    with contextlib.ExitStack() as stack:
        our_box, peer_box = (stack.enter_context(Sandbox(scripts)) for scripts in installs)
        command = "tmv", "--demo", "--fps", "10"
        offices = _in_each_style(stack, our_box, *command)
        peer = stack.enter_context(Terminal(peer_box, *command))
        counters = {}
        for terminal in (*offices.values(), peer):
            terminal.first_frame_seconds()
            counters[terminal, "cpu"] = partial(cpu_seconds, terminal.process.pid)
            counters[terminal, "bytes"] = partial(getattr, terminal, "bytes_written")
        time.sleep(1)
        rate = rates(counters)
        rows = []
        for what, key, shown in (("CPU", "cpu", percent), ("Bytes to the terminal", "bytes", flow)):
            rows += [
                _share_row(f"{what}, {style}", shown, rate[ours, key], rate[peer, key], DEMO_DIVISOR)
                for style, ours in offices.items()
            ]
        return rows + [_memory_row(f"Peak memory, {style}", ours, peer) for style, ours in offices.items()]


def measure_asleep(installs: Installs) -> list[Row]:
    return [row for agents in ASLEEP_DIVISORS for row in _asleep_rows(installs, agents)]


def _asleep_rows(installs: Installs, agents: int) -> list[Row]:
    with (
        our_ville(installs.ours, agents=agents) as our_box,
        peer_ville(installs.peer, agents=agents) as peer_box,
        contextlib.ExitStack() as stack,
    ):
        start_team(our_box)
        offices = _in_each_style(stack, our_box, "tmv")
        peer = stack.enter_context(Terminal(peer_box, "tmv"))
        time.sleep(FALLING_ASLEEP_SECONDS)
        keeper = our_box.json("keeper", "status")["pid"]
        tmux = int(our_box.tmux("display-message", "-p", "#{pid}"))
        panes = {int(pid) for pid in our_box.tmux("list-panes", "-aF", "#{pane_pid}").split()}
        groups = {name: {terminal.process.pid} for name, terminal in (*offices.items(), ("peer", peer))}
        groups |= {"keeper": {keeper}, "tmux": {tmux}}
        # What is left are Tomville's hooks that wait to wake their agents.
        groups["hooks"] = {process.pid for process in our_box.processes()}.difference(panes, *groups.values())
        cpu = rates({name: partial(cpu_seconds, *pids) for name, pids in groups.items()})
        shared, divisor = cpu["keeper"] + cpu["hooks"], ASLEEP_DIVISORS[agents]
        return [
            *(
                _share_row(
                    f"CPU, {agents} agents, {style}", percent, cpu[style] + shared, cpu["peer"], divisor
                )
                for style in offices
            ),
            Row("of which the keeper and its children", percent(cpu["keeper"]), "has none"),
            Row("of which waiting hooks", percent(cpu["hooks"]), "has none"),
            Row("besides, the tmux server", percent(cpu["tmux"]), "herdr is not run"),
            *(
                _memory_row(f"The office's peak memory, {agents} agents, {style}", ours, peer)
                for style, ours in offices.items()
            ),
            Row("besides, the keeper's", f"{peak_mebibytes(keeper):.0f} MiB", "has none"),
        ]


def _in_each_style(stack: contextlib.ExitStack, sandbox: Sandbox, *command: str) -> dict[str, Terminal]:
    """Side by side, so that all are compared with the same run of the peer, which keeps its default style."""
    skip_calibration(sandbox)
    return {style: stack.enter_context(Terminal(sandbox, *command, "--style", style)) for style in STYLES}


def skip_calibration(sandbox: Sandbox) -> None:
    sandbox.run(
        sandbox.scripts / "python", "-c", "import tomville.art.font_check as f; f.remember_that_emoji_fit()"
    )


def _first_frame_rows(what: str, our_box: Sandbox, peer_box: Sandbox, *command: str) -> list[Row]:
    skip_calibration(our_box)

    def launch(sandbox: Sandbox, *options: str) -> float:
        with Terminal(sandbox, *command, *options) as terminal:
            return terminal.first_frame_seconds()

    rounds = [
        (launch(peer_box), *(launch(our_box, "--style", style) for style in STYLES)) for _ in range(LAUNCHES)
    ]
    peer, *medians = map(statistics.median, zip(*rounds, strict=True))
    return [
        Row(f"{what}, {style}", f"{ours:.2f} s", f"{peer:.2f} s", Budget("the peer's", ours <= peer))
        for style, ours in zip(STYLES, medians, strict=True)
    ]


def _share_row(what: str, shown: Callable[[float], str], ours: float, peer: float, divisor: int) -> Row:
    return Row(what, shown(ours), shown(peer), Budget(f"1/{divisor} of the peer's", ours <= peer / divisor))


def _memory_row(what: str, our_office: Terminal, peer_office: Terminal) -> Row:
    ours, peer = (peak_mebibytes(office.process.pid) for office in (our_office, peer_office))
    budget = Budget(f"{TIMES_PEERS_MEMORY} × the peer's", ours <= peer * TIMES_PEERS_MEMORY)
    return Row(what, f"{ours:.0f} MiB", f"{peer:.0f} MiB", budget)


def rates(counters: Mapping[Key, Callable[[], float]]) -> dict[Key, float]:
    """How fast each counter rises, all in the same window, so that they share the machine's ups and downs."""
    started, before = time.monotonic(), {key: read() for key, read in counters.items()}
    time.sleep(WINDOW_SECONDS)
    elapsed = time.monotonic() - started
    return {key: (read() - before[key]) / elapsed for key, read in counters.items()}


def cpu_seconds(*pids: int) -> float:
    """User and system time so far, with that of the children they have waited for."""
    return sum(int(ticks) for pid in pids for ticks in stat_fields(pid)[11:15]) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes(pid: int) -> float:
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) / 1024


def percent(share: float) -> str:
    return f"{share * 100:.2f} % of a core"


def flow(bytes_a_second: float) -> str:
    return f"{bytes_a_second / 1000:.1f} kB/s"
