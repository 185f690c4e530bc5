"""What a host of panes can do."""

from pathlib import Path
from typing import NamedTuple, Protocol

from tomville.hosts.panes import Pane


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


class Occupant(NamedTuple):
    """What runs in a pane. herdr knows an agent's kind; tmux gives only a command line."""

    pane: Pane
    handle: str
    tab: str
    folder: str
    command: tuple[str, ...] = ()
    kind: str = ""
    status: str = ""
    # The host's name for it, and the CLI's id for its conversation.
    name: str = ""
    conversation: str = ""
    # As herdr reports them.
    workspace: str = ""
    title: str = ""
    is_focused: bool = False


class Start(NamedTuple):
    """What a new pane is to run."""

    label: str
    folder: str
    # Runs it with its environment, and deletes itself as it begins.
    script: Path
    # How long a host that types into a shell waits for it.
    timeout: float
    # The agent CLI that it is, and the repository and the worktree of it that the agent works in.
    kind: str = ""
    worktree: tuple[str, str] | None = None


class Host(Protocol):
    def look(self, panes: list[Pane], read: list[Pane]) -> dict[Pane, PaneView]:
        """Those of the panes that still exist, with the screens of the ones that are also in `read`."""

    def occupants(self) -> list[Occupant]:
        """Whatever may be an agent, in any pane and any project."""

    def open_tab(self, group: str, start: Start, near: Pane | None) -> Pane:
        """A new tab beside `near`, or else in the group of tabs with that name."""

    def split(self, pane: Pane, start: Start, *, below: bool) -> Pane:
        """A new pane to the right of this one, or below it; or raises PaneRefused."""

    def paste(self, pane: Pane, pieces: list[str]) -> None:
        """Pastes each piece in turn, marked so that no character in it is a key; or raises PaneRefused."""

    def press_enter(self, pane: Pane) -> None: ...

    def focus(self, pane: Pane) -> None: ...

    def close(self, pane: Pane) -> None: ...

    def attach_command(self, pane: Pane) -> list[str]:
        """What shows this pane in a terminal that is outside the host."""
