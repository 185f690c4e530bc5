"""Whether the pane that this process runs in can be seen."""

import os
from typing import Literal

from tomville.base.errors import Problem
from tomville.base.programs import run
from tomville.hosts.panes import current_pane, surrounding_host

# `unsure` is probably not seen. `unattended` is in the background of a session with no client, where only
# a program can read it.
Visibility = Literal["seen", "unsure", "unattended", "hidden"]

_TIMEOUT = 10
# How many clients, and how many sessions, have its window in front.
_IN_FRONT = "#{window_active_clients} #{window_active_sessions}"
_TMUX = _IN_FRONT + " #{window_zoomed_flag} #{pane_active} #{session_attached}"


def own_visibility() -> Visibility:
    """With no host, or one that does not answer, it counts as seen."""
    try:
        return _in_herdr() if surrounding_host() == "herdr" else _in_tmux()
    except Problem:
        return "seen"


def _in_tmux() -> Visibility:
    if not (pane := current_pane()):
        return "seen"
    answer = run(["tmux", "-S", pane.server, "display-message", "-p", "-t", pane.id, _TMUX], timeout=_TIMEOUT)
    match answer.split():
        case [_, "0", _, _, clients] | [_, _, "1", "0", clients]:
            return "unattended" if clients == "0" else "hidden"
        case ["0", *_]:
            return "unsure"
    return "seen"


def _in_herdr() -> Visibility:
    """herdr knows one selected tab, while each of its clients may show another."""
    from tomville.hosts.herdr_socket import call, default_socket

    if not (pane_id := os.environ.get("HERDR_PANE_ID")):
        return "seen"
    tab = call(default_socket(), "pane.current", caller_pane_id=pane_id)["pane"]["tab_id"]
    return "seen" if call(default_socket(), "tab.get", tab_id=tab)["tab"]["focused"] else "unsure"
