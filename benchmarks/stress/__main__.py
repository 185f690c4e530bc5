"""`python -m benchmarks.stress`. It exits 1 if the audit finds anything, or misses a planted fault."""

import argparse
import os
import shutil
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks.stress import audit, plan, plants
from benchmarks.stress.day import Day
from benchmarks.stress.gauge import MIB
from benchmarks.stress.town import Town
from tests.support.network import UNSHARE_ALL, bring_up_loopback

# The shell stays as process 1, to reap orphans.
_INSIDE = ["sh", "-c", '"$@" --inside; exit', "sh", sys.executable, "-m", "benchmarks.stress"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stress", description="A day under stress.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--agents", type=int, default=20, choices=range(2, 65), metavar="COUNT")
    parser.add_argument("--steps", type=int, default=2400, help="the default is a day's work for 20 agents")
    parser.add_argument(
        "--save", type=Path, metavar="FOLDER", help="copy the ville and the agents' logs there"
    )
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.inside:
        os.execvp("unshare", [*UNSHARE_ALL, *_INSIDE, *sys.argv[1:]])
    if os.getppid() != 1:
        parser.error("--inside is for the script itself")
    bring_up_loopback()
    team = [f"a{number + 1}" for number in range(options.agents)]
    with ExitStack() as stack:
        day, began = Day(Town(stack, team)), time.monotonic()
        day.play(plan.draw(options.seed, options.steps, team))
        found = audit.findings(day.town, day.ledger, day.gauges)
        print(f"Seed {options.seed}, {len(team)} agents, {time.monotonic() - began:.0f} seconds")
        print(*_summary(day), *(f"FOUND {kind}: {text}" for kind, text in found), sep="\n", flush=True)
        if options.save:
            _save(day.town, options.save)
        if found:
            return 1
        missed = list(plants.missed(day))
        print(f"Nothing found. Planted faults: {len(plants.PLANTS)}, missed: {', '.join(missed) or 'none'}")
        return 1 if missed else 0


def _summary(day: Day) -> list[str]:
    ledger = day.ledger
    outcomes = Counter(
        "acknowledged" if outcome.is_acknowledged else "refused" if outcome.is_refused else "killed"
        for _, outcome in ledger.entries
    )
    messages = Counter(state for (state,) in day.town.query("SELECT state FROM messages"))
    requests = Counter(state for (state,) in day.town.query("SELECT state FROM requests"))
    shown, reports = audit.on_phone(day.town), ledger.of("report")
    return [
        f"work: {_counts(outcomes)}",
        f"faults: {_counts(ledger.struck)}",
        f"messages: {_counts(messages)}; {len(ledger.cut_off)} cut off by a restart of the host",
        f"requests: {_counts(requests)}; hooks allowed {len(audit.allowed(ledger))}",
        f"reports that the phone showed twice or more: {sum(shown[step.token] > 1 for step, _ in reports)}",
        *map(str, day.gauges),
        f"disk: {audit.disk_use(day.town) / MIB:.1f} MiB",
        f"at rest after {day.seconds_to_rest:.0f} seconds",
    ]


def _counts(counter: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counter.most_common())


def _save(town: Town, folder: Path) -> None:
    without_pipes = shutil.ignore_patterns("bell")
    for name, source in {
        "ville": town.ville.folder,
        "private": town.private,
        "agents": town.agents.folder,
    }.items():
        shutil.copytree(source, folder / name, symlinks=True, ignore=without_pipes)


sys.exit(main())
