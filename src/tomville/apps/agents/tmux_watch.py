"""The keeper's lookout for agents that are started by hand in tmux, which announces nothing."""

import os
import shutil

from tomville.actions.context import Context
from tomville.apps.agents import discovery
from tomville.base.processes import command_of, foreground_group
from tomville.hosts import seats
from tomville.hosts.choice import hosts_to_search
from tomville.hosts.host import Occupant
from tomville.hosts.tmux import Tmux

_REST_SECONDS = 30


class TmuxWatch:
    def __init__(self) -> None:
        self._listing: dict[int, Occupant] = {}
        # The panes in which something new could start: all but those that run an agent directly.
        self._watched: list[int] = []
        self._seen: object = None
        self._is_decided = True

    def step(self, ctx: Context) -> float:
        poll: float = ctx.settings["poll_seconds"]
        glance = self._glance()
        if glance and glance == self._seen and self._is_decided:
            return poll
        hosts = hosts_to_search(ctx.settings["host"], discovery.servers_in_use(ctx))
        servers = [host for host in hosts if isinstance(host, Tmux)]
        if not servers or not shutil.which("tmux"):
            return _REST_SECONDS
        before, watched = self._listing, self._watched
        self._listing = {pid: each for server in servers for pid, each in server.listing().items()}
        agents = {seat.process.pid for seat in seats.all_seats(ctx.ville) if seat.owned and seat.process}
        self._watched = [pid for pid in self._listing if pid not in agents]
        # Taken before the panes are judged, so that what starts meanwhile counts as a change.
        self._seen = glance if watched == self._watched else None
        if glance or before != self._listing or not self._is_decided:
            occupants = [each._replace(command=_command_in(pid)) for pid, each in self._listing.items()]
            self._is_decided = discovery.admit(ctx, occupants)
        return poll

    def _glance(self) -> object:
        """Changes when a terminal opens or a pane runs something new. Asking tmux costs thirty times more."""
        try:
            terminals = set(os.listdir("/dev/pts"))
        except OSError:
            return None
        return terminals, [_command_in(pid) for pid in self._watched]


def _command_in(pane_pid: int) -> tuple[str, ...]:
    return command_of(foreground_group(pane_pid))
