"""Runs the chosen sections and prints a Markdown table for each. Exits 1 if a row is over its budget."""

import argparse
import sys

from benchmarks import board, commands, hooks, installs, latency, machines, office, report, screens, web
from tests.support.system import find_program

SECTIONS = {
    "commands": commands.measure,
    "board": board.measure,
    "screens": screens.measure,
    "hooks": hooks.measure,
    "latency": latency.measure,
    "start": office.measure_start,
    "demo": office.measure_demo,
    "asleep": office.measure_asleep,
    "web": web.measure,
    "machines": machines.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(SECTIONS)}")
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := [name for name in chosen if name not in SECTIONS]:
        parser.error(f"no section `{unknown[0]}`. The sections are: {', '.join(SECTIONS)}")
    if sys.platform != "linux" or not find_program("tmux"):
        parser.error("the benchmarks need Linux and tmux")

    installed = installs.install_both()
    print(report.describe_machine())
    rows = []
    for name in chosen:
        print(f"Measuring {name} ...", file=sys.stderr)
        section = SECTIONS[name](installed)
        print(f"\n{report.table(name.capitalize(), section)}", flush=True)
        rows += section
    return int(any(row.is_over for row in rows))


sys.exit(main())
