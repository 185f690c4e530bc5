"""Five linked villes, each behind a real sshd: how soon their news shows here, and what a link costs."""

import contextlib
import os
import random
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import office
from benchmarks.history import team_of
from benchmarks.installs import Installs
from benchmarks.latency import PATIENCE_SECONDS, SAMPLES, Ask, asker, open_office, row, time_to_screen
from benchmarks.our_ville import our_ville, start_team
from benchmarks.report import Row
from tests.support.processes import stat_fields
from tests.support.sandbox import Sandbox
from tests.support.sshd import Far

MACHINES, AGENTS = 5, 10
BUDGET_SECONDS = 0.5
# Large enough for every room to be drawn.
SCREEN = (200, 60)
# A keeper slows down once its journal has been quiet for 20 seconds.
SETTLING_SECONDS = 30


def measure(installs: Installs) -> list[Row]:
    with our_ville(installs.ours) as home, contextlib.ExitStack() as stack:
        home.tmv("config", "set", "grace_seconds", "0")
        start_team(home)
        team = [f"{name}=claude:tab" for name in team_of(AGENTS)]
        machines = [stack.enter_context(Far(*team, scripts=installs.ours)) for _ in range(MACHINES)]
        for far in machines:
            far.sandbox.tmv("mode", "full")
        askers = [asker(far.sandbox) for far in machines]
        keeper = home.json("keeper", "status")["pid"]
        alone = _idle_costs({"keeper": {keeper}})["keeper"]
        for number, far in enumerate(machines, 1):
            far.link_from(home, f"far{number}")
        costs = _idle_costs({"keeper": {keeper}, **_link_processes(home, machines)})
        costs["keeper"] = (costs["keeper"][0] - alone[0], costs["keeper"][1] - alone[1])
        drawn, chance = open_office(home, SCREEN), random.Random(0)
        samples = [_sample(home, askers[number % MACHINES], drawn, chance) for number in range(SAMPLES)]
    what = f"From a far hook's start to this office's screen, {MACHINES} villes of {AGENTS} agents"
    return [
        row(what, samples, BUDGET_SECONDS),
        *_cost_rows("here", costs["keeper"], costs["ssh"], ("the keeper's share", "ssh")),
        *_cost_rows("there", costs["stream"], costs["sshd"], ("`tmv log`", "sshd")),
    ]


def _sample(home: Sandbox, ask: Ask, drawn: Path, chance: random.Random) -> float:
    _, hook, seconds = time_to_screen(ask, drawn, chance)
    (request,) = home.wait_for(lambda: home.json("request", "list"))
    home.tmv("request", "allow", request["id"])
    if '"allow"' not in (reply := hook.communicate(timeout=PATIENCE_SECONDS)[0]):
        raise RuntimeError(f"The hook replied {reply!r}")
    home.wait_for(lambda: not home.json("request", "list"))
    return seconds


def _link_processes(home: Sandbox, machines: list[Far]) -> dict[str, set[int]]:
    there = [process for far in machines for process in far.sandbox.processes()]
    streams = {each.pid for each in there if each.command.endswith(" log --json --stdin-json")}
    groups = {
        "ssh": {each.pid for each in home.processes() if "-oControlMaster=yes" in each.command},
        "sshd": {pid for stream in streams for pid in _ancestors(stream)},
        "stream": streams,
    }
    if any(len(pids) < len(machines) for pids in groups.values()):
        raise RuntimeError(f"Some link's processes are missing: {groups}")
    return groups


def _ancestors(pid: int) -> Iterator[int]:
    """Up to this process, which starts each sshd. Those overwrite the environment that marks them."""
    while (pid := int(stat_fields(pid)[1])) != os.getpid():
        yield pid


def _idle_costs(groups: dict[str, set[int]]) -> dict[str, tuple[float, float]]:
    """Each group's share of a core, and its MiB."""
    time.sleep(SETTLING_SECONDS)
    cpu = office.rates({name: partial(office.cpu_seconds, *pids) for name, pids in groups.items()})
    return {name: (cpu[name], sum(map(_own_mebibytes, pids))) for name, pids in groups.items()}


def _own_mebibytes(pid: int) -> float:
    """Resident memory, without the files that it shares with other processes."""
    (kibibytes,) = re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) / 1024


def _cost_rows(
    end: str, ours: tuple[float, float], openssh: tuple[float, float], names: tuple[str, str]
) -> list[Row]:
    def shown(*costs: tuple[float, float]) -> str:
        cpu, memory = (sum(each) / MACHINES for each in zip(*costs, strict=True))
        return f"{office.percent(cpu)}, {memory:.1f} MiB"

    return [
        Row(f"One idle link, {end}", shown(ours, openssh), "has none"),
        Row(f"of which {names[0]}", shown(ours), ""),
        Row(f"of which {names[1]}", shown(openssh), ""),
    ]
