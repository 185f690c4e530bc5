"""What a host of panes can do, and which pane this process is in."""

import os
from pathlib import Path
from typing import NamedTuple, Protocol

from tomville.base.errors import Problem


class PaneRefused(Problem):
    """The pane cannot safely be typed into, or has no room to be split. It was left as it is."""


class Pane(NamedTuple):
    """A pane's address. A restarted server uses the same ids again, so `epoch` tells its lives apart."""

    host: str
    server: str
    epoch: str
    id: str


class PaneView(NamedTuple):
    """A pane at one moment."""

    pid: int
    tab: str
    has_exited: bool
    # Whether somebody is looking at it.
    is_shown: bool
    # With its style codes; empty unless it was asked for.
    screen: str = ""
    # Whether the host shows something of its own over it, such as its scrollback. No paste is safe then.
    is_covered: bool = False


class Host(Protocol):
    def look(self, read: list[Pane]) -> dict[Pane, PaneView]:
        """Every pane, with the screens of those in `read`. A pane that is gone is left out."""

    def open_tab(self, group: str, label: str, script: Path, near: Pane | None) -> Pane:
        """Runs a shell script in a new tab beside `near`, or else in the group of tabs with that name."""

    def split(self, pane: Pane, *, below: bool, script: Path) -> Pane:
        """Runs a shell script in a new pane to the right of this one, or below it; or raises PaneRefused."""

    def paste(self, pane: Pane, pieces: list[str]) -> None:
        """Pastes each piece in turn, marked so that no character in it is a key; or raises PaneRefused."""

    def press_enter(self, pane: Pane) -> None: ...

    def focus(self, pane: Pane) -> None: ...

    def close(self, pane: Pane) -> None: ...

    def attach_command(self, pane: Pane) -> list[str]:
        """What shows this pane in a terminal that is outside the host."""


def current_pane() -> Pane | None:
    parts, pane_id = os.environ.get("TMUX", "").rsplit(",", 2), os.environ.get("TMUX_PANE")
    return Pane("tmux", parts[0], parts[1], pane_id) if pane_id and len(parts) == 3 else None
