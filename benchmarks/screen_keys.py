"""Prints the median CPU time from a key on a full screen to its finished cells, at 140 × 40.

Run with the Python of the Tomville under test. It adds a doc of the largest size to the project.
"""

import json
import queue
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.history import LEAD, WORKER
from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.base.paths import Ville
from tomville.tui.office import Office
from tomville.tui.sheets.reception import Reception
from tomville.tui.slow_actions import SlowActions

ROUNDS = 7
DOC_BYTES = 8 * 2**20
SECTION = (
    "## Step {}\n\nRun the **tests**, read `log.txt` and tell the [lead](notes/lead.md).\n\n- one\n- two\n\n"
)


class Owner:
    def __init__(self, ctx: Context) -> None:
        self.office = Office(ctx, 140, 40)
        self._outcomes: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        actions = SlowActions(ctx, self._outcomes.put)
        self._reception = Reception(ctx, self.office, actions, open_pane=print, start_agent=print)

    def open(self, page: str) -> None:
        self._reception.open_page(f"tomville.tui.pages.{page}")

    def press(self, *keys: str) -> None:
        for key in keys:
            self.office.sheet.press(key, None)
            self.office.draw_sheet()

    def timed(self, act: Callable[[], object]) -> float:
        """With what it reads on other threads."""
        began = time.process_time()
        act()
        while self.office.sheet.is_fetching:
            self._outcomes.get()()
        self.office.changes()
        return (time.process_time() - began) * 1000


def one_round(ctx: Context) -> dict[str, float]:
    """In a new office, so that nothing is laid out yet."""
    owner = Owner(ctx)
    spent = {"opening conversations": owner.timed(partial(owner.open, "conversations:Conversations"))}
    perform(ctx.reopened().acting_as(LEAD), "send", target=WORKER, text="One more")
    spent["a new message"] = owner.timed(partial(owner.office.tick, 0))
    spent["the slowest of 30 pages back"] = max(
        owner.timed(partial(owner.press, "pageup")) for _ in range(30)
    )
    spent["the next conversation"] = owner.timed(partial(owner.press, "tab"))
    spent["opening an 8 MiB doc"] = owner.timed(partial(owner.open, "docs:Docs"))
    spent["its end"] = owner.timed(partial(owner.press, "enter", "end"))
    spent["the slowest of its 30 last pages"] = max(
        owner.timed(partial(owner.press, "pageup")) for _ in range(30)
    )
    return spent


def measure(project: Path) -> dict[str, float]:
    (project / "notes").mkdir(exist_ok=True)
    (project / "notes/large.md").write_text("".join(map(SECTION.format, range(100_000)))[:DOC_BYTES])
    rounds = [one_round(Context(Ville(project))) for _ in range(ROUNDS)]
    return {what: statistics.median(each[what] for each in rounds) for what in rounds[0]}


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]))))
