"""The `workspace.*` methods."""

from tests.support.herdr.methods.checks import NO_ENV, launch_env, launch_folder, linked_workspaces
from tests.support.herdr.protocol import Refusal
from tests.support.herdr.records import opened_records, workspace_record


def create(
    session,
    *,
    cwd: str | None = None,
    label: str | None = None,
    env: dict[str, str] = NO_ENV,
    focus: bool = False,
):
    default = session.focused_pane.cwd if session.focused_pane else session.sandbox.home
    folder = launch_folder(cwd, default, "workspace_create_failed")
    pane = session.open_workspace(folder, label, launch_env(env))
    if focus:
        session.focus(pane)
    return {"type": "workspace_created", **opened_records(session, pane.workspace)}


def get(session, *, workspace_id: str):
    return {"type": "workspace_info", "workspace": workspace_record(session, session.workspace(workspace_id))}


def list_workspaces(session):
    workspaces = [workspace_record(session, workspace) for workspace in session.workspaces]
    return {"type": "workspace_list", "workspaces": workspaces}


def focus_workspace(session, *, workspace_id: str):
    session.focus(session.workspace(workspace_id).active_tab.active_pane)
    return get(session, workspace_id=workspace_id)


def close(session, *, workspace_id: str, close_group: bool = False):
    workspace = session.workspace(workspace_id)
    linked = linked_workspaces(session, workspace)
    if linked and not close_group:
        raise Refusal("workspace_group_close_required", "the workspace has open worktrees; use close_group")
    for each in (*linked, workspace):
        session.events.emit(
            "workspace.closed", workspace_id=each.id, workspace=workspace_record(session, each)
        )
        session.close(each.panes)
    return {"type": "ok"}


METHODS = {
    "workspace.create": create,
    "workspace.get": get,
    "workspace.list": list_workspaces,
    "workspace.focus": focus_workspace,
    "workspace.close": close,
}
