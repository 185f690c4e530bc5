"""One server's state, and the changes to its layout with the events that each causes."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tests.support.herdr.events import STATUS_CHANGED, Events
from tests.support.herdr.layout import Pane, Tab, Workspace, new_terminal_id, serials
from tests.support.herdr.occupant import Occupant
from tests.support.herdr.protocol import Refusal
from tests.support.herdr.records import pane_record, status_record, tab_record, workspace_record
from tests.support.herdr.terminals import Terminals
from tests.support.sandbox import Sandbox


class Session:
    """Hold `lock` to use it. `lock.wait(seconds)` pauses without holding others up."""

    def __init__(
        self, sandbox: Sandbox, socket_path: Path, settle_seconds: float, busy_seconds: float
    ) -> None:
        self.sandbox = sandbox
        self.socket_path = socket_path
        self.settle_seconds = settle_seconds
        self.busy_seconds = busy_seconds
        self.version = ""
        self.unrecognised: set[str] = set()
        self.hides_jobs = False
        self.linger_seconds = 0.0
        # By method, for its next requests in turn: each is given the function that carries its request out.
        self.detours: dict[str, list[Callable[[Callable[[], Any]], Any]]] = {}
        self.lock = threading.Condition()
        self.terminals = Terminals(sandbox)
        self.events = Events()
        self.workspaces: list[Workspace] = []
        self.focused_workspace: Workspace | None = None
        self._workspace_serials = serials()

    @property
    def tabs(self) -> list[Tab]:
        return [tab for workspace in self.workspaces for tab in workspace.tabs]

    @property
    def panes(self) -> list[Pane]:
        return [pane for tab in self.tabs for pane in tab.panes]

    @property
    def focused_tab(self) -> Tab | None:
        return self.focused_workspace and self.focused_workspace.active_tab

    @property
    def focused_pane(self) -> Pane | None:
        return self.focused_tab and self.focused_tab.active_pane

    def workspace(self, workspace_id: str | None) -> Workspace:
        """No id means the one that the user has focused, here and for a pane."""
        return _find("workspace", self.workspaces, workspace_id, self.focused_workspace)

    def tab(self, tab_id: str) -> Tab:
        return _find("tab", self.tabs, tab_id, None)

    def pane(self, pane_id: str | None) -> Pane:
        return _find("pane", self.panes, pane_id, self.focused_pane)

    def running_pane(self, pane_id: str | None) -> Pane:
        return _find(
            "pane", [pane for pane in self.panes if not pane.awaits_resume], pane_id, self.focused_pane
        )

    def pane_once_called(self, pane_id: str | None) -> Pane:
        return next((pane for pane in self.panes if pane_id in pane.former_ids), None) or self.pane(pane_id)

    def open_workspace(self, cwd: Path, label: str | None, env: Mapping[str, str]) -> Pane:
        workspace = self._add_workspace(cwd, label)
        pane = self._add_pane(workspace.add_tab(None), cwd, env)
        self.events.emit("workspace.created", workspace=workspace_record(self, workspace))
        self.events.emit("tab.created", tab=tab_record(self, pane.tab))
        self.events.emit("pane.created", pane=pane_record(self, pane))
        return pane

    def open_tab(self, workspace: Workspace, cwd: Path, label: str | None, env: Mapping[str, str]) -> Pane:
        pane = self._add_pane(workspace.add_tab(label), cwd, env)
        self.events.emit("tab.created", tab=tab_record(self, pane.tab))
        self.events.emit("pane.created", pane=pane_record(self, pane))
        return pane

    def split(self, tab: Tab, cwd: Path, env: Mapping[str, str]) -> Pane:
        pane = self._add_pane(tab, cwd, env)
        self.events.emit("pane.created", pane=pane_record(self, pane))
        return pane

    def focus(self, pane: Pane) -> None:
        tab, workspace = pane.tab, pane.workspace
        if workspace is not self.focused_workspace:
            self.events.emit("workspace.focused", workspace_id=workspace.id)
        if tab is not self.focused_tab:
            self.events.emit("tab.focused", tab_id=tab.id, workspace_id=workspace.id)
        if pane is not self.focused_pane:
            self.events.emit("pane.focused", **pane.address)
        self.focused_workspace, workspace.active_tab, tab.active_pane = workspace, tab, pane
        for shown in tab.panes:
            if shown.occupant.status == "done":
                shown.occupant.seen = True
                self.events.emit(STATUS_CHANGED, **status_record(shown))

    def close(self, panes: list[Pane]) -> None:
        """The caller sends the one event for what was closed: the panes in it get none."""
        for pane in list(panes):
            self.terminals.close(pane.terminal)
            self._detach(pane)

    def move_to_new_workspace(self, pane: Pane) -> None:
        previous = {
            "previous_pane_id": pane.id,
            "previous_tab_id": pane.tab.id,
            "previous_workspace_id": pane.workspace.id,
        }
        workspace = self._add_workspace(pane.cwd, None)
        tab = workspace.add_tab(None)
        self._detach(pane)
        tab.add(pane)
        pane.former_ids.append(pane.id)
        pane.id = workspace.new_pane_id()
        self.events.emit("pane.moved", pane=pane_record(self, pane), **previous)

    def restore(self, *, keep_processes: bool) -> None:
        """Become the server that comes after this one."""
        for pane in self.panes:
            if keep_processes:
                pane.terminal_id = new_terminal_id()
                continue
            fresh = self._launch(pane.id, pane.tab, pane.cwd if pane.cwd.is_dir() else self.sandbox.home, {})
            self.terminals.close(pane.terminal)
            agent = pane.occupant
            vars(pane).update(vars(fresh), label=pane.label)
            if agent.conversation:
                pane.awaits_resume = True
                pane.occupant = Occupant(kind=agent.kind, state="idle", conversation=agent.conversation)

    def _add_workspace(self, cwd: Path, label: str | None) -> Workspace:
        workspace = Workspace(f"w{next(self._workspace_serials)}", label or cwd.name, cwd)
        self.workspaces.append(workspace)
        self.focused_workspace = self.focused_workspace or workspace
        return workspace

    def _add_pane(self, tab: Tab, cwd: Path, env: Mapping[str, str]) -> Pane:
        pane = self._launch(tab.workspace.new_pane_id(), tab, cwd, env)
        tab.add(pane)
        return pane

    def _launch(self, pane_id: str, tab: Tab, cwd: Path, env: Mapping[str, str]) -> Pane:
        herdr_env = {
            "HERDR_ENV": "1",
            "HERDR_SOCKET_PATH": str(self.socket_path),
            "HERDR_BIN_PATH": str(self.sandbox.bin / "herdr"),
            "HERDR_WORKSPACE_ID": tab.workspace.id,
            "HERDR_TAB_ID": tab.id,
            "HERDR_PANE_ID": pane_id,
        }
        terminal = self.terminals.open(cwd, {"TERM_PROGRAM": "herdr", **env, **herdr_env})
        return Pane(pane_id, tab, terminal, cwd, herdr_env)

    def _detach(self, pane: Pane) -> None:
        tab, workspace = pane.tab, pane.workspace
        tab.active_pane = _remove(tab.panes, pane, tab.active_pane)
        if not tab.panes:
            workspace.active_tab = _remove(workspace.tabs, tab, workspace.active_tab)
        if not workspace.tabs:
            self.focused_workspace = _remove(self.workspaces, workspace, self.focused_workspace)


def _find(noun, candidates, wanted, focused):
    found = focused if wanted is None else next((each for each in candidates if each.id == wanted), None)
    if found is None:
        raise Refusal(f"{noun}_not_found", f"{noun} {wanted} not found" if wanted else f"no active {noun}")
    return found


def _remove(items, leaving, active):
    """Remove one, and return the one that is active afterwards."""
    items.remove(leaving)
    return next(iter(items), None) if active is leaving else active
