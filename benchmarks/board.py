"""The board at size: claiming and listing, a Markdown mirror, and the full-screen board."""

import contextlib
import json

from benchmarks.commands import COPIES, SMALL, TIMES_BARE, TIMES_SMALL
from benchmarks.cost import Call, median_costs
from benchmarks.history import TASKS, WORKER
from benchmarks.installs import Installs
from benchmarks.our_ville import our_ville
from benchmarks.report import Budget, Row
from tests.support.sandbox import Sandbox
from tests.support.system import CHECKOUT

NO_PEER = "not measured"
# About where a delay after a key begins to be noticed.
KEY_MILLISECONDS = 100

# Each may be repeated. `task next` is a dry run, since a small board would soon have nothing left.
COMMANDS = {
    "task list --ready": ("task", "list", "--ready"),
    "task next": ("task", "next", "--dry-run"),
    "task show": ("task", "show", "T7"),
}
MIRRORED = {"task list": ("task", "list"), "task new": ("task", "new", "One more row")}


def measure(installs: Installs) -> list[Row]:
    with contextlib.ExitStack() as stack:
        villes = {copies: stack.enter_context(our_ville(installs.ours, copies=copies)) for copies in COPIES}
        rows = _commands(villes, COMMANDS, "local board") + _screen(villes[COPIES[-1]], COPIES[-1])
        mirrored = {copies: villes[copies] for copies in COPIES[:2]}
        for ville in mirrored.values():
            ville.tmv("config", "set", "board.source", "tasks-md")
        return rows + [row._replace(budget=None) for row in _commands(mirrored, MIRRORED, "TASKS.md")]


def _commands(villes: dict[int, Sandbox], commands: dict[str, tuple[str, ...]], board: str) -> list[Row]:
    costs = median_costs(
        {
            (name, copies): Call(ville, ("tmv", *arguments), {"TOMVILLE_AGENT": WORKER})
            for name, arguments in commands.items()
            for copies, ville in villes.items()
        }
    )
    rows = []
    for (name, copies), cost in costs.items():
        what, growth = (
            f"`{name}`, {board}, {len(TASKS) * copies:,} tasks",
            cost.times_bare / costs[name, SMALL].times_bare,
        )
        if copies == SMALL:
            rows.append(Row(what, str(cost), NO_PEER, cost.against(TIMES_BARE)))
        else:
            budget = Budget(f"{TIMES_SMALL} × small", growth <= TIMES_SMALL)
            rows.append(Row(what, f"{growth:.2f} × small ({cost.seconds * 1000:.0f} ms)", NO_PEER, budget))
    return rows


def _screen(ville: Sandbox, copies: int) -> list[Row]:
    timed = ville.run(ville.scripts / "python", "-m", "benchmarks.board_keys", ville.project, cwd=CHECKOUT)
    return [
        Row(
            f"The board's screen, {len(TASKS) * copies:,} tasks: {what}",
            f"{milliseconds:.0f} ms",
            NO_PEER,
            Budget(f"{KEY_MILLISECONDS} ms", milliseconds <= KEY_MILLISECONDS),
        )
        for what, milliseconds in json.loads(timed.stdout).items()
    ]
