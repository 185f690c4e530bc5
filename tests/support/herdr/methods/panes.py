"""The `pane.*` methods."""

from pathlib import PurePath
from typing import Literal

from tests.support.herdr.foreground import folder_of, foreground_job
from tests.support.herdr.keys import tmux_keys
from tests.support.herdr.methods.checks import NO_ENV, close_panes, launch_env, launch_folder
from tests.support.herdr.protocol import Refusal, present
from tests.support.herdr.records import pane_record
from tests.support.herdr.terminals import ROWS

_RECENT_ROWS, _MAX_ROWS = 80, 1000


def list_panes(session, *, workspace_id: str | None = None):
    panes = session.panes if workspace_id is None else session.workspace(workspace_id).panes
    return {"type": "pane_list", "panes": [pane_record(session, pane) for pane in panes]}


def get(session, *, pane_id: str):
    return _info(session, session.pane_once_called(pane_id))


def current(session, *, caller_pane_id: str | None = None):
    return _info(session, session.pane_once_called(caller_pane_id)) | {"type": "pane_current"}


def read(
    session,
    *,
    pane_id: str,
    source: Literal["visible", "recent", "recent_unwrapped", "detection"],
    lines: int | None = None,
    format: Literal["text", "ansi"] = "text",
    strip_ansi: bool = True,
):
    pane, recent = session.running_pane(pane_id), source.startswith("recent")
    must_scroll = recent and (lines or 0) > ROWS and session.terminals.is_full_screen(pane.terminal)
    if must_scroll and pane.occupant.kind and pane.occupant.state != "idle":
        raise Refusal("agent_not_idle", "a full-screen agent's history can be read only while it is idle")
    extent = {
        "visible": ["-S", str(-pane.scrolled_rows), "-E", str(ROWS - 1 - pane.scrolled_rows)],
        "detection": [],
        "recent": ["-S", "-"],
        "recent_unwrapped": ["-S", "-", "-J"],
    }[source]
    styles = ["-e"] if format == "ansi" else []
    rows = session.terminals.capture(pane.terminal, *extent, *styles).rstrip("\n").split("\n")
    limit = min(lines, _MAX_ROWS) if lines is not None else _RECENT_ROWS if recent else ROWS
    kept = rows[max(len(rows) - limit, 0) :]
    contents = {
        **pane.address,
        "tab_id": pane.tab.id,
        "source": source,
        "format": format,
        "text": ("\r\n" if format == "ansi" else "\n").join(kept),
        "truncated": len(kept) < len(rows),
        "revision": 0,
    }
    return {"type": "pane_read", "read": contents}


def process_info(session, *, pane_id: str | None = None):
    pane = session.running_pane(pane_id)
    job = None if session.hides_jobs else foreground_job(pane.terminal.shell_pid)
    processes = [
        {"pid": pid, "name": PurePath(argv[0]).name[:15], "argv": argv, "cmdline": " ".join(argv)}
        | present(cwd=folder_of(pid))
        for pid, argv in (job.programs if job else [])
    ]
    facts = {"pane_id": pane.id} | present(
        shell_pid=job and pane.terminal.shell_pid,
        foreground_process_group_id=job and job.group,
        foreground_processes=processes,
    )
    return {"type": "pane_process_info", "process_info": facts}


def send_input(session, *, pane_id: str, text: str = "", keys: list[str] = ()):
    terminal, presses = session.running_pane(pane_id).terminal, tmux_keys(keys)
    session.terminals.write(terminal, text, as_paste=True)
    session.terminals.press(terminal, *presses)
    return {"type": "ok"}


def send_keys(session, *, pane_id: str, keys: list[str]):
    return send_input(session, pane_id=pane_id, keys=keys)


def send_text(session, *, pane_id: str, text: str):
    session.terminals.write(session.pane(pane_id).terminal, text)
    return {"type": "ok"}


def split(
    session,
    *,
    direction: Literal["right", "down"],
    target_pane_id: str | None = None,
    workspace_id: str | None = None,
    cwd: str | None = None,
    ratio: float | int | None = None,
    env: dict[str, str] = NO_ENV,
    focus: bool = False,
):
    if target_pane_id is None and workspace_id is not None:
        target_pane_id = session.workspace(workspace_id).active_tab.active_pane.id
    target = session.pane(target_pane_id)
    pane = session.split(target.tab, launch_folder(cwd, target.cwd, "pane_split_failed"), launch_env(env))
    if focus:
        session.focus(pane)
    return _info(session, pane)


def close(session, *, pane_id: str):
    pane = session.pane(pane_id)
    close_panes(session, [pane])
    session.events.emit("pane.closed", **pane.address)
    return {"type": "ok"}


def focus_pane(session, *, pane_id: str):
    pane = session.pane(pane_id)
    session.focus(pane)
    return _info(session, pane)


def rename(session, *, pane_id: str, label: str | None = None):
    pane = session.pane(pane_id)
    pane.label = label
    return _info(session, pane)


def _info(session, pane):
    return {"type": "pane_info", "pane": pane_record(session, pane)}


METHODS = {
    "pane.list": list_panes,
    "pane.get": get,
    "pane.current": current,
    "pane.read": read,
    "pane.process_info": process_info,
    "pane.send_input": send_input,
    "pane.send_keys": send_keys,
    "pane.send_text": send_text,
    "pane.split": split,
    "pane.close": close,
    "pane.focus": focus_pane,
    "pane.rename": rename,
}
