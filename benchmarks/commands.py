"""The everyday commands, in a small ville and in two large ones."""

import contextlib

from benchmarks.cost import Call, Cost, median_costs
from benchmarks.history import LEAD, MESSAGES, TASKS, WORKER
from benchmarks.installs import Installs
from benchmarks.our_ville import our_ville
from benchmarks.peer_ville import peer_ville
from benchmarks.report import Budget, Row

TIMES_BARE = 4
TIMES_SMALL = 1.25

SMALL, *LARGE = COPIES = (1, 500, 5000)
# Each command's arguments, and the agent that runs it. None is the owner.
COMMANDS = {
    "status": (("status",), None),
    "brief": (("brief",), WORKER),
    "task list": (("task", "list"), LEAD),
    "task note": (("task", "note", "T7", "The layout is done; the tests come next."), WORKER),
    "send": (("send", WORKER, "T8 is yours"), LEAD),
}
NOT_IN_PEER = {"brief", "task note"}


def measure(installs: Installs) -> list[Row]:
    with contextlib.ExitStack() as stack:
        ours = {copies: stack.enter_context(our_ville(installs.ours, copies=copies)) for copies in COPIES}
        peer = {copies: stack.enter_context(peer_ville(installs.peer, copies=copies)) for copies in COPIES}
        calls = {}
        for name, (arguments, agent) in COMMANDS.items():
            for copies in COPIES:
                calls["ours", name, copies] = Call(
                    ours[copies], ("tmv", *arguments), {"TOMVILLE_AGENT": agent}
                )
                if name not in NOT_IN_PEER:
                    calls["peer", name, copies] = Call(peer[copies], ("tmv", *arguments))
        costs = median_costs(calls)
    return [_row(costs, name, copies) for copies in COPIES for name in COMMANDS]


def _row(costs: dict[tuple[str, str, int], Cost], name: str, copies: int) -> Row:
    def growth(side: str) -> float:
        return costs[side, name, copies].times_bare / costs[side, name, SMALL].times_bare

    def shown(side: str) -> str:
        if (side, name, copies) not in costs:
            return "has no such command"
        cost = costs[side, name, copies]
        return str(cost) if copies == SMALL else f"{growth(side):.2f} × small ({cost.seconds * 1000:.0f} ms)"

    if copies == SMALL:
        budget = costs["ours", name, SMALL].against(TIMES_BARE)
    else:
        budget = Budget(f"{TIMES_SMALL} × small", growth("ours") <= TIMES_SMALL)
    what = f"`{name}`, {len(TASKS) * copies:,} tasks, {len(MESSAGES) * copies:,} messages"
    return Row(what, shown("ours"), shown("peer"), budget)
