"""What the doctor says of this machine, its terminal and the host of panes."""

import os
import platform
import sqlite3
from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.team import calibration
from tomville.base.proot import is_proot
from tomville.config.declared import SETTINGS
from tomville.desktop import notifications
from tomville.hosts.choice import examine

_SECTION = "Environment"
_COLUMNS, _ROWS = 80, 24
_COLOURS = {"truecolor": "24-bit colour", "256": "256 colours"}


def check_environment(_: Context) -> Iterator[Finding]:
    versions = (
        f"Python {platform.python_version()} (3.11 or newer is needed), SQLite {sqlite3.sqlite_version}"
    )
    yield Finding(_SECTION, "ok", versions)
    if is_proot():
        yield Finding(_SECTION, "ok", "under PRoot; Codex is always started with --no-daemon")
    yield from _terminal()
    service = notifications.service()
    toasts = f"toasts go to {service}" if service else "no toasts: this session has no notification service"
    yield Finding(_SECTION, "ok", toasts)


def check_calibration(ctx: Context) -> Iterator[Finding]:
    style = ctx.settings["style"]
    if style != "emoji":
        yield Finding(_SECTION, "ok", f"pets are drawn in the {style} style, whatever the width of emoji")
    elif calibration.files_with_style(ctx):
        yield Finding(_SECTION, "ok", "the width of emoji is calibrated")
    else:
        yield Finding(_SECTION, "warning", "the width of emoji is not calibrated", "tmv setup calibration")


def check_host(ctx: Context) -> Iterator[Finding]:
    for fact in examine(ctx.settings["host"]):
        yield Finding("Host", fact.level, fact.text, fact.fix)
    timeout, usual = ctx.settings["start_timeout"], SETTINGS["start_timeout"].default
    if timeout < usual and is_proot():
        text = f"agents start slowly under PRoot, and start_timeout is only {timeout:g} seconds"
        yield Finding("Host", "warning", text, f"tmv config set start_timeout {usual:g}")


def _terminal() -> Iterator[Finding]:
    stream = next(filter(os.isatty, (1, 2, 0)), None)
    if stream is None:
        yield Finding(_SECTION, "ok", "no terminal here, so its size and colours are not checked")
        return
    columns, rows = os.get_terminal_size(stream)
    colours = _colours()
    described = f"terminal of {columns} × {rows} cells" + (f", {colours}" if colours else "")
    if columns < _COLUMNS or rows < _ROWS:
        fix = f"make the window {_COLUMNS} × {_ROWS} or larger, or its font smaller"
        yield Finding(_SECTION, "warning", f"{described}: the office will be cramped", fix)
    else:
        yield Finding(_SECTION, "ok", described)
    if not colours:
        text = "the terminal announces fewer than 256 colours, so the office is drawn in lines"
        yield Finding(_SECTION, "warning", text, "if it has more: export TERM=xterm-256color")


def _colours() -> str:
    """As the office will judge them."""
    from rich.console import Console

    if os.environ.get("NO_COLOR"):
        return "no colour, as you asked"
    if os.environ.get("TMUX"):
        return "colours fitted by tmux"
    return _COLOURS.get(Console(force_terminal=True).color_system or "", "")
