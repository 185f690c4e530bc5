"""Picks the host for a new pane, and finds the host of one that exists."""

from collections.abc import Iterable

from tomville.base.errors import Problem
from tomville.base.processes import Process, foreground_group, identify
from tomville.hosts import tmux
from tomville.hosts.panes import Host, Pane, PaneView


def host_of(pane: Pane) -> Host:
    return tmux.Tmux(pane.server)


def default_host(setting: str) -> Host:
    without = "Without a host, `tmv run NAME` runs one agent in this terminal."
    if setting == "none":
        raise Problem("no_host", f'The setting `host` is "none", so no pane can be opened. {without}')
    try:
        version, is_recent = tmux.installed_version()
    except Problem as problem:
        raise Problem(problem.code, f"{problem.message} {without}") from None
    if not is_recent:
        raise Problem(
            "no_host",
            "{} is too old: install {}.{} or newer. {}".format(version, *tmux.TESTED_VERSION, without),
        )
    return tmux.Tmux()


def look_at(panes: Iterable[Pane], read: Iterable[Pane] = ()) -> dict[Pane, PaneView]:
    """Those of the panes that still exist, with the screens of those in `read`. One call for each server."""
    to_read = list(dict.fromkeys(read))
    wanted = {*panes, *to_read}
    views: dict[Pane, PaneView] = {}
    for server, pane in {pane.server: pane for pane in wanted}.items():
        views |= host_of(pane).look([other for other in to_read if other.server == server])
    return {pane: view for pane, view in views.items() if pane in wanted}


def foreground_of(pane: Pane | None) -> Process | None:
    """The job that has the pane's keyboard."""
    view = look_at([pane]).get(pane) if pane else None
    group = foreground_group(view.pid) if view else -1
    return identify(group) if group > 1 else None


def view_of(pane: Pane | None) -> PaneView | None:
    """One pane with its screen, if it exists."""
    return look_at([], [pane]).get(pane) if pane else None
