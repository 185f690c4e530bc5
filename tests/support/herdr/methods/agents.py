"""The `agent.*` methods."""

import math
import re
import shlex
import time
import unicodedata

from tests.support.herdr.detection import COMMANDS, is_at_prompt
from tests.support.herdr.foreground import foreground_job
from tests.support.herdr.keys import tmux_keys
from tests.support.herdr.occupant import Launch
from tests.support.herdr.protocol import Json, Refusal, Status, arguments_for
from tests.support.herdr.records import agent_record, pane_record

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_START_TIMEOUTS_MS = range(3001, 300_001)
_DEFAULT_START_TIMEOUT_MS = 30_000
_ENTER_DELAY_SECONDS = 0.3
_STALL_SECONDS = 5


def list_agents(session):
    agents = [agent_record(session, pane) for pane in session.panes if pane.occupant.is_agent]
    return {"type": "agent_list", "agents": agents}


def get(session, *, target: str):
    return _result("agent_info", session, _find(session, target))


def start(
    session, *, name: str, kind: str, pane_id: str, args: list[str] = (), timeout_ms: int | None = None
):
    _check_name(session, name)
    if kind not in COMMANDS:
        raise Refusal("unsupported_agent_kind", f"unsupported interactive agent kind {kind}")
    if any(unicodedata.category(character) == "Cc" for character in "".join(args)):
        raise Refusal("invalid_agent_argument", "an argument has a control character")
    if timeout_ms is not None and timeout_ms not in _START_TIMEOUTS_MS:
        raise Refusal("invalid_agent_timeout", "the timeout must be above 3000 ms and at most 300000 ms")
    pane = next((pane for pane in session.panes if pane.id == pane_id), None)
    if pane is None:
        raise Refusal("agent_pane_not_found", f"agent target pane {pane_id} not found")
    job, now = foreground_job(pane.terminal.shell_pid), time.monotonic()
    if job is None:
        raise Refusal("agent_pane_unavailable", f"agent target pane {pane_id} has no live terminal")
    fresh = now < pane.opened_at + session.busy_seconds
    if fresh or pane.occupant.is_agent or not is_at_prompt(job, pane.terminal.shell_pid):
        raise Refusal("agent_pane_busy", f"agent target pane {pane_id} is not an available shell")
    argv = [COMMANDS[kind], *args]
    session.terminals.write(pane.terminal, shlex.join(argv) + "\r")
    deadline = now + (timeout_ms or _DEFAULT_START_TIMEOUT_MS) / 1000
    pane.occupant.name, pane.occupant.launch = name, Launch(kind, now + session.settle_seconds, deadline)
    return _result("agent_started", session, pane) | {"argv": argv}


def prompt(session, *, target: str, text: str, wait: Json | None = None):
    wait_options = arguments_for(_wait, wait or {})
    if not text:
        raise Refusal("empty_agent_prompt", "the prompt is empty")
    pane = _find(session, target)
    agent, terminal = pane.occupant, pane.terminal
    if agent.state == "blocked":
        raise Refusal("agent_blocked", f"agent {target} is waiting for an answer")
    _check_ready(pane, target)
    busy_after = None if agent.state == "working" else agent.state_change_seq
    session.terminals.write(terminal, text, as_paste=True)
    session.lock.wait(_ENTER_DELAY_SECONDS)
    if pane not in session.panes or pane.terminal != terminal:
        raise Refusal("agent_prompt_failed", "the terminal closed")
    session.terminals.press(terminal, "Enter")
    if wait is None:
        return _result("agent_prompted", session, pane)
    return _wait("agent_prompted", session, pane, busy_after, **wait_options)


def wait_for_status(session, *, target: str, until: list[Status] = (), timeout_ms: int | None = None):
    return _wait("agent_info", session, _find(session, target), None, until=until, timeout_ms=timeout_ms)


def focus(session, *, target: str):
    pane = _find(session, target)
    session.focus(pane)
    return _result("agent_info", session, pane)


def rename(session, *, target: str, name: str | None = None):
    pane = _find(session, target)
    if name is not None and name != pane.occupant.name:
        _check_name(session, name)
    if pane.occupant.launch_pending:
        raise Refusal("agent_launch_pending", f"agent {target} is still starting")
    if name is None:
        pane.occupant.drop_name()
    pane.occupant.name = name
    session.events.emit("pane.updated", pane=pane_record(session, pane))
    return _result("agent_info", session, pane)


def send_keys(session, *, target: str, keys: list[str]):
    session.terminals.press(_find(session, target).terminal, *tmux_keys(keys))
    return {"type": "ok"}


def _find(session, target):
    for pane in session.panes:
        if pane.occupant.is_agent and target in (pane.id, pane.occupant.name):
            return pane
    raise Refusal("agent_not_found", f"agent target {target} not found")


def _result(kind, session, pane):
    return {"type": kind, "agent": agent_record(session, pane)}


def _check_name(session, name):
    if not _NAME.fullmatch(name):
        raise Refusal("invalid_agent_name", f"an agent's name must match {_NAME.pattern}")
    if any(pane.occupant.name == name for pane in session.panes):
        raise Refusal("agent_name_taken", f"agent name {name} is already used")


def _check_ready(pane, target):
    job = foreground_job(pane.terminal.shell_pid)
    if pane.occupant.launch_pending or job is None or job.group != pane.occupant.group:
        raise Refusal("agent_not_ready", f"agent {target} is starting, or is not in the foreground")


def _wait(kind, session, pane, busy_after, *, until: list[Status] = (), timeout_ms: int | None = None):
    """With `busy_after`, the agent must first be seen busy after that state change."""
    agent, began = pane.occupant, time.monotonic()
    while True:
        if pane not in session.panes or pane.occupant is not agent or not agent.is_agent:
            raise Refusal("agent_not_running", "the agent is no longer running")
        reacted = busy_after is None or agent.last_busy_seq > busy_after
        if reacted and agent.status in (until or ("idle", "done", "blocked")):
            yield _result(kind, session, pane)
            return
        waited = time.monotonic() - began
        if waited * 1000 >= (math.inf if timeout_ms is None else timeout_ms):
            raise Refusal("timeout", "timed out waiting for the agent's status")
        if not reacted and waited >= _STALL_SECONDS:
            raise Refusal("agent_prompt_stalled", "the agent showed no activity after the prompt")
        yield None


METHODS = {
    "agent.list": list_agents,
    "agent.get": get,
    "agent.start": start,
    "agent.prompt": prompt,
    "agent.wait": wait_for_status,
    "agent.focus": focus,
    "agent.rename": rename,
    "agent.send_keys": send_keys,
}
