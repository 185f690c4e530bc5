"""Panes, agents, tabs and workspaces as herdr reports them."""

from typing import TYPE_CHECKING

from tests.support.herdr.foreground import folder_of
from tests.support.herdr.layout import Pane, Tab, Workspace
from tests.support.herdr.protocol import Json, Status, present
from tests.support.herdr.terminals import ROWS

if TYPE_CHECKING:
    from tests.support.herdr.session import Session

_BY_URGENCY = ("blocked", "done", "working", "idle", "unknown")


def pane_record(session: "Session", pane: Pane) -> Json:
    offset = pane.scrolled_rows
    scroll = {"offset_from_bottom": offset, "max_offset_from_bottom": offset, "viewport_rows": ROWS}
    return _terminal_fields(session, pane) | present(label=pane.label, scroll=scroll)


def agent_record(session: "Session", pane: Pane) -> Json:
    agent = pane.occupant
    return _terminal_fields(session, pane) | present(
        name=agent.name,
        launch_pending=agent.launch_pending,
        interactive_ready=agent.launch is not None and not agent.launch_pending,
        state_change_seq=agent.state_change_seq,
        completion_seq=agent.completion_seq,
    )


def status_record(pane: Pane) -> Json:
    return pane.address | {"agent_status": pane.occupant.status} | present(agent=pane.occupant.kind)


def tab_record(session: "Session", tab: Tab) -> Json:
    return {
        "tab_id": tab.id,
        "workspace_id": tab.workspace.id,
        "number": tab.workspace.tabs.index(tab) + 1,
        "label": tab.label,
        "focused": tab is session.focused_tab,
        "pane_count": len(tab.panes),
        "agent_status": _most_urgent(tab.panes),
    }


def workspace_record(session: "Session", workspace: Workspace) -> Json:
    return {
        "workspace_id": workspace.id,
        "number": session.workspaces.index(workspace) + 1,
        "label": workspace.label,
        "focused": workspace is session.focused_workspace,
        "pane_count": len(workspace.panes),
        "tab_count": len(workspace.tabs),
        "active_tab_id": workspace.active_tab.id,
        "agent_status": _most_urgent(workspace.panes),
    } | present(worktree=workspace.worktree)


def opened_records(session: "Session", workspace: Workspace) -> Json:
    """What a call that opens a workspace returns."""
    tab = workspace.active_tab
    return {
        "workspace": workspace_record(session, workspace),
        "tab": tab_record(session, tab),
        "root_pane": pane_record(session, tab.panes[0]),
    }


def _terminal_fields(session: "Session", pane: Pane) -> Json:
    agent = pane.occupant
    reported = {
        "source": f"herdr:{agent.kind}",
        "agent": agent.kind,
        "kind": "id",
        "value": agent.conversation,
    }
    return {
        **pane.address,
        "terminal_id": pane.terminal_id,
        "tab_id": pane.tab.id,
        "agent_status": pane.occupant.status,
        "focused": pane is session.focused_pane,
        "revision": pane.revision,
        "cwd": str(pane.cwd),
        "foreground_cwd": folder_of(pane.foreground_group) or str(pane.cwd),
    } | present(agent=agent.kind, terminal_title=pane.title, agent_session=agent.conversation and reported)


def _most_urgent(panes: list[Pane]) -> Status:
    return min((pane.occupant.status for pane in panes), key=_BY_URGENCY.index)
