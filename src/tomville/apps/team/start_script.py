"""The script by which a host runs a program in a new pane, with the caller's environment."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tomville.actions.context import Context
from tomville.actions.program import Program
from tomville.apps.team import worktrees
from tomville.base import environment
from tomville.base.files import write_atomically
from tomville.base.repository import find_repository
from tomville.hosts.host import Start

# A new pane has its own values for these.
_OF_THE_TERMINAL = (
    "TERM",
    "TERM_PROGRAM",
    "TERM_PROGRAM_VERSION",
    "TMUX",
    "TMUX_PANE",
    "HERDR_AGENT",
    "HERDR_BIN_PATH",
    "HERDR_ENV",
    "HERDR_PANE_ID",
    "HERDR_SOCKET_PATH",
    "HERDR_TAB_ID",
    "HERDR_WORKSPACE_ID",
    "COLUMNS",
    "LINES",
    "PWD",
    "SHLVL",
    "_",
)


@contextmanager
def written(ctx: Context, label: str, program: Program, kind: str = "") -> Iterator[Start]:
    """It holds the environment, so it is private, and is gone once run or not."""
    checkout, repository = worktrees.checkout_of(ctx.ville, label), find_repository(ctx.ville.root)
    in_worktree = Path(program.folder).is_relative_to(checkout)
    worktree = (str(repository.checkout), str(checkout)) if repository and in_worktree else None
    lines = [
        'rm -f -- "$0"',
        # The host's own environment may be that of an agent who started it.
        f"unset {' '.join(environment.PERSONAL)}",
        # A shell may hold some of these read-only, which through `command` is not fatal.
        *(
            f"command export {name}={shlex.quote(value)} 2>/dev/null"
            for name, value in program.env.items()
            if name not in _OF_THE_TERMINAL and re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII)
        ),
        f"cd {shlex.quote(program.folder)} && exec {shlex.join(program.argv)}",
    ]
    script = ctx.ville.private / f"start-{label}.sh"
    write_atomically(script, os.fsencode("\n".join(lines) + "\n"), 0o600)
    try:
        yield Start(label, program.folder, script, ctx.settings["start_timeout"], kind, worktree)
    except BaseException:
        script.unlink(missing_ok=True)
        raise
