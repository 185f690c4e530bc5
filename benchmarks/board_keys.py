"""Prints the median CPU time from a key on the full-screen board to its finished cells, at 140 × 40.

Run with the Python of the Tomville under test.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from tomville.actions.context import Context
from tomville.base.paths import Ville
from tomville.tui.office import Office
from tomville.tui.sheets.reception import Reception
from tomville.tui.slow_actions import SlowActions

ROUNDS = 15


def measure(project: Path) -> dict[str, float]:
    ctx = Context(Ville(project))
    office = Office(ctx, 140, 40)
    reception = Reception(ctx, office, SlowActions(ctx, print), open_pane=print, start_agent=print)

    def press(*keys: str) -> None:
        for key in keys:
            office.sheet.press(key, key if len(key) == 1 else None)
        office.draw_sheet()

    def timed(act: Callable[[], None], undo: Callable[[], None]) -> float:
        spent = []
        for _ in range(ROUNDS):
            undo()
            office.changes()
            began = time.process_time()
            act()
            office.changes()
            spent.append(time.process_time() - began)
        return statistics.median(spent) * 1000

    return {
        "opening": timed(
            lambda: reception.open_page("tomville.tui.kanban.page:Board"), lambda: office.show_sheet(None)
        ),
        "the next card": timed(lambda: press("down"), press),
        "the end of a column": timed(lambda: press("end"), lambda: press("home")),
        "a search": timed(lambda: press("enter"), lambda: press("slash", "ctrl+u", *"gifts")),
    }


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]))))
