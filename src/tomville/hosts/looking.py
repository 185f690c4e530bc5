"""Looks into panes, on whichever host has each."""

from collections.abc import Iterable

from tomville.base.processes import Process, foreground_group, identify
from tomville.hosts.choice import host_of
from tomville.hosts.host import PaneView
from tomville.hosts.panes import Pane


def look_at(panes: Iterable[Pane], read: Iterable[Pane] = ()) -> dict[Pane, PaneView]:
    """Those of the panes that still exist, with the screens of those in `read`."""
    to_read = list(dict.fromkeys(read))
    wanted = {*panes, *to_read}
    views: dict[Pane, PaneView] = {}
    for server, pane in {pane.server: pane for pane in wanted}.items():
        views |= host_of(pane).look(
            [other for other in wanted if other.server == server],
            [other for other in to_read if other.server == server],
        )
    return views


def job_in(view: PaneView) -> Process | None:
    """The job that has the pane's keyboard."""
    group = view.job or (foreground_group(view.pid) if view.pid else -1)
    # One that has ended already has no start time, so any later process with its id would pass for it.
    return process if group > 1 and (process := identify(group)).is_alive() else None


def launched_in(pane: Pane, view: PaneView) -> Process | None:
    """The program of a pane that was just opened. In tmux it may not have its terminal yet."""
    return None if view.has_exited else job_in(view._replace(job=view.pid) if pane.host == "tmux" else view)


def view_of(pane: Pane | None) -> PaneView | None:
    """One pane with its screen, if it exists."""
    return look_at([], [pane]).get(pane) if pane else None
