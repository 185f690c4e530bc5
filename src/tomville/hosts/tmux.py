"""tmux as a host. Panes are addressed by id alone, because tmux matches names by prefix."""

import os
import re
import shutil
from contextlib import suppress

from tomville.base import environment, processes
from tomville.base.programs import ProgramFailed, run
from tomville.hosts.host import Occupant, PaneView, Start
from tomville.hosts.panes import FEWEST_COLUMNS, FEWEST_ROWS, Pane, PaneRefused

TESTED_VERSION = (3, 2)

_TIMEOUT = 10
_ADDRESS = "#{pid} #{pane_id} #{socket_path}"
_SHOWN = "#{&&:#{session_attached},#{&&:#{window_active},#{pane_active}}}"
_LIFE = "#{?pane_dead,#{?#{==:#{pane_dead_status}#{pane_dead_signal},},unreaped,dead},alive}"
_VIEW = f"#{{pid}} #{{pane_id}} #{{pane_pid}} #{{window_id}} {_LIFE} {_SHOWN} #{{pane_in_mode}}"
_ROOM = "#{pane_width} #{window_height} #{window_panes}"
_OCCUPANT = (
    "#{pid}\t#{pane_id}\t#{pane_pid}\t#{window_id}\t#{socket_path}"
    "\t#{pane_current_command}\t#{pane_current_path}"
)
_SERVER_GONE = re.compile(
    r"no server running|No such file|Connection refused|server exited|no current target|no sessions"
)


class Tmux:
    def __init__(self, server: str = "") -> None:
        """`server` is a socket's path; empty for the user's default server."""
        self._server = server
        self._is_nudged = False
        self._argv = ["tmux", "-u", *(["-S", server] if server else [])]

    def look(self, panes: list[Pane], read: list[Pane]) -> dict[Pane, PaneView]:
        # One process for the whole team. The divider is random so that no screen can contain it.
        divider = os.urandom(8).hex()
        commands = [["list-panes", "-a", "-F", _VIEW]]
        for pane in read:
            commands += [["display-message", "-p", divider], ["capture-pane", "-p", "-e", "-t", pane.id]]
        try:
            listing, *screens = self._run(*commands).split(f"{divider}\n")
        except ProgramFailed as error:
            if _SERVER_GONE.search(error.message):
                return {}
            remaining = self.look(read, []) if read else {}
            if all(pane in remaining for pane in read):
                raise
            return self.look(panes, [pane for pane in read if pane in remaining])
        if " unreaped " in listing and not self._is_nudged:
            # tmux can miss a child's exit, and then keeps the pane as if it had failed until the next one.
            self._is_nudged = True
            self._run(["run-shell", "true"])
            return self.look(panes, read)
        screen_of = dict(zip(read, screens, strict=True))
        views: dict[Pane, PaneView] = {}
        for epoch, pane_id, pid, tab, life, shown, modes in map(str.split, listing.splitlines()):
            pane = Pane("tmux", self._server, epoch, pane_id)
            if life != "alive" and pane in screen_of:
                screen_of[pane] = self._last_words(pane)
            # A window that is linked into several sessions is listed once for each.
            is_shown = shown == "1" or (pane in views and views[pane].is_shown)
            views[pane] = PaneView(
                int(pid), 0, pane_id, tab, life != "alive", is_shown, screen_of.get(pane, ""), modes != "0"
            )
        return {pane: views[pane] for pane in panes if pane in views}

    def occupants(self) -> list[Occupant]:
        return [
            occupant._replace(command=processes.command_of(processes.foreground_group(pid)))
            for pid, occupant in self.listing().items()
        ]

    def listing(self) -> dict[int, Occupant]:
        """Every living pane by its first process, with only the name of what it runs."""
        try:
            lines = self._run(
                ["list-panes", "-a", "-f", "#{==:#{pane_dead},0}", "-F", _OCCUPANT]
            ).splitlines()
        except ProgramFailed as error:
            if _SERVER_GONE.search(error.message):
                return {}
            raise
        rows = [row for line in lines if len(row := line.split("\t", 6)) == 7 and row[2].isdecimal()]
        return {
            int(pid): Occupant(Pane("tmux", server, epoch, pane_id), pane_id, tab, folder, (program,))
            for epoch, pane_id, pid, tab, server, program, folder in rows
        }

    def open_tab(self, group: str, start: Start, near: Pane | None) -> Pane:
        session = self._session_of(near) if near else self._session_named(group)
        if session:
            return self._create(["new-window", "-t", f"{session}:", "-n", start.label], start)
        size = shutil.get_terminal_size((140, 40))
        return self._create(
            ["new-session", "-s", group, "-n", start.label, "-x", str(size.columns), "-y", str(size.lines)],
            start,
        )

    def split(self, pane: Pane, start: Start, *, below: bool) -> Pane:
        size = self._run(["display-message", "-p", "-t", pane.id, _ROOM]).split()
        columns, window_rows, panes = map(int, size)
        # The lead's pane is the one that is not in the stack.
        if (window_rows // panes < FEWEST_ROWS) if below else (columns // 2 < FEWEST_COLUMNS):
            raise PaneRefused("pane_refused", f"There is no room to split pane {pane.id}.")
        created = self._create(["split-window", "-v" if below else "-h", "-t", pane.id], start)
        if below:
            # Each split halves the last, so a stack of them is evened out.
            self._run(["select-layout", "-E", "-t", created.id])
        return created

    def paste(self, pane: Pane, pieces: list[str]) -> None:
        for piece in pieces:
            self._send(pane, piece, "-p")

    def press_enter(self, pane: Pane) -> None:
        # Not send-keys, which synchronize-panes would repeat in other panes.
        self._send(pane, "\r")

    def focus(self, pane: Pane) -> None:
        self._run(["select-window", "-t", pane.id], ["select-pane", "-t", pane.id])
        here = os.environ.get("TMUX_PANE")
        if here and os.environ.get("TMUX", "").startswith(f"{self._server},"):
            ours = self._session_of(pane._replace(id=here))
            if ours != self._session_of(pane):
                for client in self._run(["list-clients", "-t", ours, "-F", "#{client_name}"]).splitlines():
                    self._run(["switch-client", "-c", client, "-t", pane.id])

    def close(self, pane: Pane) -> None:
        try:
            self._run(["kill-pane", "-t", pane.id])
        except ProgramFailed:
            # A pane closes by itself when its program ends, which may be just now.
            if self.look([pane], []):
                raise

    def attach_command(self, pane: Pane) -> list[str]:
        return ["tmux", "-S", pane.server, "attach-session", "-t", pane.id]

    def _create(self, command: list[str], start: Start) -> Pane:
        # A pane whose program failed stays open, so that its last words can be read.
        starter = 'tmux set-option -p -t "$TMUX_PANE" remain-on-exit failed; exec sh "$0"'
        created = self._run([*command, "-d", "-P", "-F", _ADDRESS, "sh", "-c", starter, str(start.script)])
        epoch, pane_id, server = created.rstrip("\n").split(" ", 2)
        return Pane("tmux", server, epoch, pane_id)

    def _last_words(self, pane: Pane) -> str:
        """tmux's own notice of the end pushes the first line out of sight."""
        with suppress(ProgramFailed):
            return self._run(["capture-pane", "-p", "-J", "-S", "-2", "-t", pane.id])
        return ""

    def _session_of(self, pane: Pane) -> str:
        return self._run(["display-message", "-p", "-t", pane.id, "#{session_id}"]).strip()

    def _session_named(self, name: str) -> str:
        try:
            sessions = self._run(["list-sessions", "-F", "#{session_id} #{session_name}"]).splitlines()
        except ProgramFailed:
            return ""
        return next((line.partition(" ")[0] for line in sessions if line.partition(" ")[2] == name), "")

    def _send(self, pane: Pane, text: str, *flags: str) -> None:
        buffer = f"tomville-{os.urandom(4).hex()}"
        # In copy mode tmux leaves a paste unmarked, so that every line break in it would be an Enter.
        refuse = f"delete-buffer -b {buffer} ; display-message -p refused"
        paste = " ".join(["paste-buffer", *flags, "-d", "-b", buffer, "-t", pane.id])
        if self._run(
            ["load-buffer", "-b", buffer, "-"],
            ["if-shell", "-F", "-t", pane.id, "#{||:#{pane_in_mode},#{pane_dead}}", refuse, paste],
            stdin=text,
        ):
            raise PaneRefused("pane_refused", f"Pane {pane.id} is scrolled back, or its program has ended.")

    def _run(self, *commands: list[str], stdin: str = "") -> str:
        argv = self._argv + [word for command in commands for word in (*command, ";")][:-1]
        # A server started here hands its environment to every later pane, the owner's shells included.
        return run(argv, stdin=stdin, timeout=_TIMEOUT, env=environment.without_identity())


def installed_version() -> str:
    return run(["tmux", "-V"]).strip()
