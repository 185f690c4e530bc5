"""A pane, and which one this process is in."""

import os
from typing import NamedTuple

from tomville.base.errors import Problem

# In a smaller pane an agent's input box and its dialogs cannot be seen whole.
FEWEST_COLUMNS, FEWEST_ROWS = 36, 10


class PaneRefused(Problem):
    """The pane cannot safely be typed into, split or closed. It was left as it is."""


class Pane(NamedTuple):
    """A pane's lasting address. Ids are used again after a restart, so `epoch` tells their lives apart."""

    host: str
    server: str
    epoch: str
    id: str


class PaneView(NamedTuple):
    """A pane at one moment."""

    # Its first process, and the process group that has its keyboard. 0 where the host does not say.
    pid: int
    job: int
    # What the host's own commands call the pane and its tab just now.
    handle: str
    tab: str
    # Whether the program that it was opened for has ended.
    has_exited: bool
    # Whether somebody is looking at it.
    is_shown: bool
    # With its style codes; empty unless it was asked for.
    screen: str = ""
    # Whether the host shows something of its own over it, such as its scrollback. No paste is safe then.
    is_covered: bool = False
    # The agent CLI that the host sees there, and its status. Only herdr can tell.
    kind: str = ""
    status: str = ""


def surrounding_host() -> str:
    """The host that this process runs in, or "". One may run inside the other, and the inner one counts."""
    in_tmux = bool(os.environ.get("TMUX_PANE"))
    if os.environ.get("HERDR_ENV") and not (in_tmux and os.environ.get("TERM_PROGRAM") == "tmux"):
        return "herdr"
    return "tmux" if in_tmux else ""


def current_pane() -> Pane | None:
    if surrounding_host() == "herdr":
        from tomville.hosts.herdr_socket import own_pane

        return own_pane()
    parts, pane_id = os.environ.get("TMUX", "").rsplit(",", 2), os.environ.get("TMUX_PANE")
    return Pane("tmux", parts[0], parts[1], pane_id) if pane_id and len(parts) == 3 else None
