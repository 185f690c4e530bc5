"""Finds the process and pane of an agent that we did not launch. Both are acted on, so neither is guessed."""

from tomville.base.processes import Process, command_of
from tomville.hosts.choice import host_of
from tomville.hosts.host import PaneView
from tomville.hosts.looking import job_in, look_at
from tomville.hosts.panes import Pane
from tomville.hosts.seats import Seat
from tomville.runtimes.kinds import kind_of_command


def process_in(view: PaneView, kind: str) -> Process | None:
    """None behind a wrapper, or when the pane's keyboard has passed to another program."""
    job = job_in(view)
    return job if job and kind_of_command(command_of(job.pid)) == kind else None


def confirmed(seat: Seat) -> tuple[Seat, PaneView | None]:
    """The seat with its process, and with the pane that its environment named only if it really is there.

    An editor that is started in a pane hands that pane's id on to the terminals inside it.
    """
    view = look_at([seat.pane]).get(seat.pane) if seat.pane else None
    if not seat.pane or not view:
        return seat, None
    found = seat._replace(process=seat.process or process_in(view, seat.kind))
    is_sure = found.has_keyboard(view) and not (found.shares_daemon() and _has_rival_codex(seat.pane))
    return (found, view) if is_sure else (seat._replace(pane=None), None)


def _has_rival_codex(pane: Pane) -> bool:
    others = look_at(each.pane for each in host_of(pane).occupants() if each.pane != pane)
    return any(
        Seat("", "codex", process=process_in(view, "codex")).shares_daemon() for view in others.values()
    )
