"""Rows of results, and their Markdown form."""

import os
import platform
import re
from pathlib import Path
from typing import NamedTuple


class Budget(NamedTuple):
    text: str
    is_met: bool


class Row(NamedTuple):
    what: str
    ours: str
    peer: str
    budget: Budget | None = None

    @property
    def is_over(self) -> bool:
        return self.budget is not None and not self.budget.is_met


def table(title: str, rows: list[Row]) -> str:
    lines = [(title, "Tomville", "Peer", "Budget", "Verdict")]
    for row in rows:
        judged = (row.budget.text, "OVER" if row.is_over else "within") if row.budget else ("none", "")
        lines.append((row.what, row.ours, row.peer, *judged))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def describe_machine() -> str:
    named = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = named[1] if named else platform.machine()
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, Linux, {python}"
