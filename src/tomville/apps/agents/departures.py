"""Notices agents whose process is gone. A crash fires no hook."""

import time

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.base import clock
from tomville.hosts import seats
from tomville.hosts.seats import Seat
from tomville.store.database import Row

# With no process to ask, an agent is given up after this long: one that is heard only through its
# hooks, and one whose launch was cut short.
_SILENCE_SECONDS = 12 * 3600
_LAUNCH_SECONDS = 60
_PANE_LOOKS = 10


def sweep(ctx: Context) -> list[tuple[Row, Seat]]:
    """Records the departures, and returns those who are still here."""
    here = []
    for agent in presence.everyone_present(ctx):
        seat = seats.load(ctx.ville, agent["name"])
        if seat and _is_here(agent, seat):
            here.append((agent, seat))
            continue
        crashed = seat is not None and _has_crashed(agent, seat)
        with ctx.store.transaction():
            # It may have been started again since it was read.
            if (latest := presence.of(ctx, agent["name"])) and latest["session"] == agent["session"]:
                presence.leave(ctx, agent["name"], "crashed" if crashed else "stopped")
    return here


def _is_here(agent: Row, seat: Seat) -> bool:
    if seat.process:
        return seat.is_alive()
    return bool(clock.now() - agent["reported"] < (_SILENCE_SECONDS if agent["heard"] else _LAUNCH_SECONDS))


def _has_crashed(agent: Row, seat: Seat) -> bool:
    if seat.owned and seat.pane:
        from tomville.hosts.choice import look_at

        # Our panes outlive only a program that failed. One that was closed, or lost in a reboot, is gone.
        for _ in range(_PANE_LOOKS):
            view = look_at([seat.pane]).get(seat.pane)
            if not view or view.has_exited:
                return view is not None
            # The host has yet to notice the exit, unless somebody has started something else there.
            time.sleep(0.1)
        return False
    # An agent whose hooks work would have said goodbye.
    return bool(seat.process and agent["heard"])
