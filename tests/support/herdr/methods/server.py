"""Methods about the server as a whole."""

import shutil

from tests.support.herdr import records
from tests.support.herdr.detection import COMMANDS
from tests.support.herdr.events import GLOBAL_EVENTS, STATUS_CHANGED, matches, on_the_wire
from tests.support.herdr.protocol import PROTOCOL, Json, Refusal, Status, arguments_for, present

_INTEGRATIONS = """pi omp claude codex copilot devin droid kimi opencode kilo hermes qodercli qwen cursor
mastracode grok"""


def ping(session):
    capabilities = {"live_handoff": True}
    return {"type": "pong", "version": session.version, "protocol": PROTOCOL, "capabilities": capabilities}


def snapshot(session):
    focused = session.focused_pane
    contents = {
        "version": session.version,
        "protocol": PROTOCOL,
        "workspaces": [records.workspace_record(session, workspace) for workspace in session.workspaces],
        "tabs": [records.tab_record(session, tab) for tab in session.tabs],
        "panes": [records.pane_record(session, pane) for pane in session.panes],
        "agents": [records.agent_record(session, pane) for pane in session.panes if pane.occupant.is_agent],
        # Every terminal here has the same size, so there is no geometry to report.
        "layouts": [],
    } | present(
        focused_workspace_id=focused and focused.workspace.id,
        focused_tab_id=focused and focused.tab.id,
        focused_pane_id=focused and focused.id,
    )
    return {"type": "session_snapshot", "snapshot": contents}


def list_integrations(session):
    integrations = [
        {
            "target": kind,
            "label": kind,
            "command": COMMANDS[kind],
            "available": shutil.which(COMMANDS[kind], path=session.sandbox.env["PATH"]) is not None,
            "state": "not_installed",
        }
        for kind in _INTEGRATIONS.split()
    ]
    return {"type": "integration_list", "integrations": integrations}


def show_notification(session, *, title: str, body: str | None = None):
    """Notifications are off until the user turns them on."""
    return {"type": "notification_show", "shown": False, "reason": "disabled"}


def subscribe(session, *, subscriptions: list[Json]):
    opening = []
    for entry in subscriptions:
        if entry.get("type") == STATUS_CHANGED:
            opening += _opening_events(session, entry, **arguments_for(_opening_events, entry))
        elif str(entry.get("type")) not in GLOBAL_EVENTS:
            raise Refusal("invalid_request", f"unknown subscription {entry.get('type')!r}")
    if session.events.refusing:
        raise Refusal("server_unavailable", "the server cannot take a subscription")
    return session.events.follow(subscriptions, opening)


def _opening_events(session, entry, *, pane_id: str, agent_status: Status | None = None):
    status = records.status_record(session.pane(pane_id))
    already = agent_status is not None and matches(entry, STATUS_CHANGED, status)
    return [on_the_wire(STATUS_CHANGED, status)] if already else []


METHODS = {
    "ping": ping,
    "session.snapshot": snapshot,
    "integration.list": list_integrations,
    "notification.show": show_notification,
    "events.subscribe": subscribe,
}
