"""One tick of the server: look at every pane, and tell subscribers what changed."""

import time

from tests.support.herdr.detection import agent_in
from tests.support.herdr.events import STATUS_CHANGED
from tests.support.herdr.foreground import Job, foreground_job, is_running
from tests.support.herdr.layout import Pane
from tests.support.herdr.occupant import Occupant
from tests.support.herdr.records import pane_record, status_record
from tests.support.herdr.session import Session
from tests.support.herdr.terminals import View


def look_at_panes(session: Session) -> None:
    for pane in session.panes:
        if pane.awaits_resume:
            continue
        if job := foreground_job(pane.terminal.shell_pid):
            _follow_job(session, pane, job)
        else:
            session.events.emit("pane.exited", **pane.address)
            session.close([pane])
    views = session.terminals.views([pane.terminal for pane in session.panes if pane.occupant.in_foreground])
    for pane in session.panes:
        agent = pane.occupant
        before = (pane.title, agent.name, agent.launch_pending)
        if pane.terminal in views:
            _follow_screen(session, pane, views[pane.terminal])
        agent.advance_launch()
        if (pane.title, agent.name, agent.launch_pending) != before:
            session.events.emit("pane.updated", pane=pane_record(session, pane))


def _follow_job(session: Session, pane: Pane, job: Job) -> None:
    pane.foreground_group = job.group
    kind, pid = (None, 0) if session.hides_jobs else agent_in(job, session.unrecognised)
    agent = pane.occupant
    if agent.kind and not agent.pid:
        # One that is being resumed is listed already, so no event tells of its arrival.
        if kind:
            agent.arrive(kind, pid, job.group)
        return
    replaced = kind is not None and job.group != agent.group
    # One that is only suspended keeps its place and its name.
    if agent.kind and not agent.gone_at and not is_running(agent.pid):
        agent.gone_at = time.monotonic()
    is_missed = agent.gone_at and time.monotonic() >= agent.gone_at + session.linger_seconds
    if agent.kind and (replaced or is_missed):
        farewell = {"agent": agent.kind, "released": True, "final_status": agent.status}
        session.events.emit("pane.agent_detected", **pane.address, **farewell)
        agent = pane.occupant = Occupant()
        session.events.emit(STATUS_CHANGED, **status_record(pane))
    if kind and not agent.kind:
        agent.arrive(kind, pid, job.group)
        session.events.emit("pane.agent_detected", **pane.address, agent=kind)
    agent.in_foreground = agent.group == job.group


def _follow_screen(session: Session, pane: Pane, view: View) -> None:
    if view.title != pane.title:
        pane.title = view.title
        pane.revision += 1
    before = pane.occupant.status
    pane.occupant.read(view.screen, watched=pane.tab is session.focused_tab, grace=session.settle_seconds)
    if pane.occupant.status != before:
        session.events.emit(STATUS_CHANGED, **status_record(pane))
