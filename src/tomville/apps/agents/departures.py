"""Notices agents whose process is gone. A crash fires no hook."""

import time

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.base import clock
from tomville.hosts import seats
from tomville.hosts.panes import Pane, PaneView
from tomville.hosts.seats import Seat
from tomville.store.database import Row

# With no process to ask, an agent is given up after this long: one that is heard only through its
# hooks, and one whose launch was cut short.
_SILENCE_SECONDS = 12 * 3600
_LAUNCH_SECONDS = 60
_PANE_LOOKS = 20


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


def view_after_exit(pane: Pane | None) -> PaneView | None:
    """Gives the host a moment to notice that the pane's program has ended."""
    from tomville.hosts.choice import view_of

    for _ in range(_PANE_LOOKS):
        view = view_of(pane)
        if not view or view.has_exited:
            break
        time.sleep(0.1)
    return view


def _is_here(agent: Row, seat: Seat) -> bool:
    if seat.process:
        return seat.is_alive()
    if seat.pane and seat.pane.host == "herdr" and agent["presence"] == "running":
        from tomville.hosts.choice import look_at

        # On a kernel that hides processes, herdr's word is all there is.
        return any(map(seat.has_keyboard, look_at([seat.pane]).values()))
    return bool(clock.now() - agent["reported"] < (_SILENCE_SECONDS if agent["heard"] else _LAUNCH_SECONDS))


def _has_crashed(agent: Row, seat: Seat) -> bool:
    if seat.owned and seat.pane:
        # Our panes outlive only a program that failed. One that was closed, or lost in a reboot, is gone.
        view = view_after_exit(seat.pane)
        return bool(view and view.has_exited)
    # An agent whose hooks work would have said goodbye.
    return bool(seat.process and agent["heard"])
