"""The `tab.*` methods."""

from tests.support.herdr.methods.checks import NO_ENV, close_panes, launch_env, launch_folder
from tests.support.herdr.records import pane_record, tab_record


def create(
    session,
    *,
    workspace_id: str | None = None,
    cwd: str | None = None,
    label: str | None = None,
    env: dict[str, str] = NO_ENV,
    focus: bool = False,
):
    workspace = session.workspace(workspace_id)
    folder = launch_folder(cwd, workspace.active_tab.active_pane.cwd, "tab_create_failed")
    pane = session.open_tab(workspace, folder, label, launch_env(env))
    if focus:
        session.focus(pane)
    return _info(session, pane.tab) | {"type": "tab_created", "root_pane": pane_record(session, pane)}


def get(session, *, tab_id: str):
    return _info(session, session.tab(tab_id))


def list_tabs(session, *, workspace_id: str | None = None):
    tabs = session.tabs if workspace_id is None else session.workspace(workspace_id).tabs
    return {"type": "tab_list", "tabs": [tab_record(session, tab) for tab in tabs]}


def close(session, *, tab_id: str):
    tab = session.tab(tab_id)
    close_panes(session, tab.panes)
    session.events.emit("tab.closed", tab_id=tab.id, workspace_id=tab.workspace.id)
    return {"type": "ok"}


def focus_tab(session, *, tab_id: str):
    tab = session.tab(tab_id)
    session.focus(tab.active_pane)
    return _info(session, tab)


def rename(session, *, tab_id: str, label: str):
    tab = session.tab(tab_id)
    tab.label = label
    session.events.emit("tab.renamed", tab_id=tab.id, workspace_id=tab.workspace.id, label=label)
    return _info(session, tab)


def _info(session, tab):
    return {"type": "tab_info", "tab": tab_record(session, tab)}


METHODS = {
    "tab.create": create,
    "tab.get": get,
    "tab.list": list_tabs,
    "tab.close": close,
    "tab.focus": focus_tab,
    "tab.rename": rename,
}
