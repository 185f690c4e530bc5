"""Notices agents whose process is gone. A crash fires no hook."""

import time

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.base import clock
from tomville.hosts import seats
from tomville.hosts.host import PaneView
from tomville.hosts.panes import Pane
from tomville.hosts.seats import Seat
from tomville.store.database import Row

# With no process to ask, an agent is given up after this long: one that is heard only through its
# hooks, and one whose launch was cut short.
_SILENCE_SECONDS = 12 * 3600
_LAUNCH_SECONDS = 60
_PANE_LOOKS = 20
# After a program that ended well, herdr's shell is back for as long as it takes to exit.
_SHELL_EXIT_SECONDS = 0.5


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
                if seat and not seat.process and not seat.owned:
                    # Else the next agent in its pane would pass for it.
                    seats.vacate(ctx.ville, seat.name)
    return here


def view_after_exit(pane: Pane | None) -> PaneView | None:
    """Gives the host a moment to notice that the pane's program has ended."""
    from tomville.hosts.looking import view_of

    for _ in range(_PANE_LOOKS):
        view = view_of(pane)
        if not view or view.has_exited:
            break
        time.sleep(0.1)
    return view


def _is_here(agent: Row, seat: Seat) -> bool:
    if seat.process or seat.cli:
        return seat.is_alive()
    if seat.pane and seat.pane.host == "herdr" and agent["presence"] == "running":
        return seats.is_in_sight(seat)
    return bool(clock.since(agent["reported"]) < (_SILENCE_SECONDS if agent["heard"] else _LAUNCH_SECONDS))


def _has_crashed(agent: Row, seat: Seat) -> bool:
    if seat.owned and seat.pane:
        # Our panes outlive only a program that failed. One that was closed, or lost in a reboot, is gone.
        view = view_after_exit(seat.pane)
        if view and seat.pane.host == "herdr":
            time.sleep(_SHELL_EXIT_SECONDS)
            view = view_after_exit(seat.pane) if view.has_exited else view
        return bool(view and view.has_exited)
    # An agent whose hooks work would have said goodbye.
    return bool(seat.process and agent["heard"])
