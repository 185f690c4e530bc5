"""A process's memory and open files over time."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MIB = 1024 * 1024


class Reading(NamedTuple):
    memory: int
    files: int


class Gauge:
    def __init__(self, name: str) -> None:
        self.name = name
        self._pid: int | None = None
        self.readings: list[Reading] = []

    def read(self, pid: int | None) -> None:
        """Another process begins another series."""
        with suppress(OSError, TypeError):
            memory = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
            reading = Reading(int(memory[1]) * 1024, len(os.listdir(f"/proc/{pid}/fd")))
            self.readings = [*(self.readings if pid == self._pid else []), reading]
            self._pid = pid

    def floors(self) -> tuple[Reading, Reading]:
        """The lowest in the second quarter, once it is warm, and in the last. A leak raises the floor."""
        quarter = max(1, len(self.readings) // 4)
        early, late = self.readings[quarter : 2 * quarter], self.readings[-quarter:]
        return Reading(*map(min, zip(*early, strict=True))), Reading(*map(min, zip(*late, strict=True)))

    def __str__(self) -> str:
        early, late = self.floors()
        return (
            f"{self.name}: {early.memory / MIB:.1f} to {late.memory / MIB:.1f} MiB, "
            f"{early.files} to {late.files} open files, over {len(self.readings)} readings"
        )
