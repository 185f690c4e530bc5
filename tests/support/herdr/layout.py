"""Workspaces hold tabs, and tabs hold panes."""

import itertools
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.herdr.foreground import folder_of
from tests.support.herdr.occupant import Occupant
from tests.support.herdr.protocol import Json
from tests.support.herdr.terminals import Terminal

_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def serials() -> Iterator[str]:
    """From 9, so that the second id already breaks a client that takes ids for decimal."""
    for number in itertools.count(9):
        yield (_DIGITS[number // 32] + _DIGITS[number % 32]).lstrip("0")


def new_terminal_id() -> str:
    return f"term_{secrets.token_hex(7)}"


@dataclass(eq=False)
class Workspace:
    id: str
    label: str
    cwd: Path
    worktree: Json | None = None
    tabs: list["Tab"] = field(default_factory=list)
    active_tab: "Tab | None" = None
    tab_serials: Iterator[str] = field(default_factory=serials)
    pane_serials: Iterator[str] = field(default_factory=serials)

    @property
    def panes(self) -> list["Pane"]:
        return [pane for tab in self.tabs for pane in tab.panes]

    def add_tab(self, label: str | None) -> "Tab":
        tab = Tab(f"{self.id}:t{next(self.tab_serials)}", self, label or str(len(self.tabs) + 1))
        self.tabs.append(tab)
        self.active_tab = self.active_tab or tab
        return tab

    def new_pane_id(self) -> str:
        return f"{self.id}:p{next(self.pane_serials)}"


@dataclass(eq=False)
class Tab:
    id: str
    workspace: Workspace
    label: str
    panes: list["Pane"] = field(default_factory=list)
    active_pane: "Pane | None" = None

    def add(self, pane: "Pane") -> None:
        pane.tab = self
        self.panes.append(pane)
        self.active_pane = self.active_pane or pane


@dataclass(eq=False)
class Pane:
    id: str
    tab: Tab
    terminal: Terminal
    launch_cwd: Path
    herdr_env: dict[str, str]
    terminal_id: str = field(default_factory=new_terminal_id)
    opened_at: float = field(default_factory=time.monotonic)
    former_ids: list[str] = field(default_factory=list)
    label: str | None = None
    title: str = ""
    revision: int = 0
    scrolled_rows: int = 0
    foreground_group: int = 0
    # Such a pane has no shell yet, as far as the socket tells.
    awaits_resume: bool = False
    occupant: Occupant = field(default_factory=Occupant)

    @property
    def workspace(self) -> Workspace:
        return self.tab.workspace

    @property
    def cwd(self) -> Path:
        return Path(folder_of(self.terminal.shell_pid) or self.launch_cwd)

    @property
    def address(self) -> Json:
        return {"pane_id": self.id, "workspace_id": self.workspace.id}
