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
