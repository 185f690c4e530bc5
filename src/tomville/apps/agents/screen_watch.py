"""The keeper's watch over agents' processes, screens and tools."""

import time
from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.agents import departures, presence, sight
from tomville.apps.agents.corrections import Sighting, corrected
from tomville.base import clock
from tomville.hosts import seats
from tomville.hosts.host import PaneView
from tomville.hosts.looking import look_at
from tomville.hosts.seats import Seat
from tomville.runtimes import claude, screens
from tomville.runtimes.events import AT_A_DIALOG, noted_tool
from tomville.runtimes.screens import Reading
from tomville.store.database import Row

# An idle agent's hooks, or herdr, say when it wakes, so its screen is needed only as a backstop.
_IDLE_LOOK_SECONDS = 10
_SILENT_LOOK_SECONDS = 120
_IDLE_ROUND_SECONDS = 3
_OWN_STATUS = {
    "busy": Reading("working"),
    "idle": Reading("ready"),
    "waiting": Reading("dialog", detail=AT_A_DIALOG),
}


class _Memory:
    """What earlier rounds saw of one session."""

    def __init__(self) -> None:
        self.screen = ""
        self.changed_at = 0.0
        self.looked_at = 0.0
        self.saw_dialog = False
        self.tool_noted_at = 0


class ScreenWatch:
    def __init__(self) -> None:
        self._memories: dict[str, _Memory] = {}
        self._here: list[tuple[Row, Seat]] = []
        self._must_sweep = False

    def step(self, ctx: Context) -> float:
        is_calm = all(_is_at_rest(agent, seat) and seat.is_alive() for agent, seat in self._here)
        if ctx.store.changed() or self._must_sweep or not is_calm:
            # `changed` tells its news only once, and this round may fail.
            self._must_sweep = True
            self._here = departures.sweep(ctx)
            sessions = [agent["session"] for agent, _ in self._here]
            self._memories = {session: self._memories.get(session) or _Memory() for session in sessions}
        due = [(agent, seat) for agent, seat in self._here if self._is_due(agent, seat)]
        views = look_at([], [seat.pane for _, seat in due if seat.pane])
        for agent, seat in due:
            memory = self._memories[agent["session"]]
            memory.looked_at = clock.now()
            self._note_tool(ctx, agent, memory)
            if seen := _seen(seat, views.get(seat.pane) if seat.pane else None):
                self._judge(ctx, agent, seat, memory, *seen)
        # `changed` does not see what this job wrote itself, in a round in which it looked.
        self._must_sweep = bool(due)
        poll: float = ctx.settings["poll_seconds"]
        return poll if due else max(poll, _IDLE_ROUND_SECONDS)

    def _is_due(self, agent: Row, seat: Seat) -> bool:
        looked_at = self._memories[agent["session"]].looked_at
        age = clock.since(looked_at)
        if not _is_at_rest(agent, seat) or age >= _SILENT_LOOK_SECONDS:
            return True
        return age >= _IDLE_LOOK_SECONDS and (
            not seat.process or seat.process.may_have_written_since(looked_at)
        )

    def _judge(
        self, ctx: Context, agent: Row, seat: Seat, memory: _Memory, reading: Reading, screen: str
    ) -> None:
        if reading.state == "ready" and not agent["subagents"]:
            # A sub-agent shows its progress in the footer. Otherwise what moves there is no sign of work.
            screen = screens.above_box(seat.kind, screen)
        if screen != memory.screen:
            memory.screen, memory.changed_at = screen, time.monotonic()
        memory.saw_dialog = reading.state == "dialog" or (memory.saw_dialog and agent["status"] == "blocked")
        sighting = Sighting(reading, time.monotonic() - memory.changed_at, memory.saw_dialog)
        if agent["presence"] == "starting" and reading.state != "dialog" and not screens.can_read(seat.kind):
            _admit(ctx, agent, seat)
        verdict = corrected(agent, sighting, clock.since(agent["reported"]))
        if not verdict:
            return
        status, detail = verdict
        with ctx.store.transaction():
            if not presence.set_status(
                ctx, seat.name, status, "screen" if seat.pane else "process", detail, unless_after=agent
            ):
                return
            if status in presence.BETWEEN_TURNS:
                presence.note_background(ctx, seat.name, 0, agent["shells"])
            if status == "done":
                # A whole turn went by with no hook: the user has not trusted them.
                presence.amend(ctx, seat.name, hooks=False)
        if reading.state in ("ready", "working"):
            seats.update(ctx.ville, seat.name, was_ready=True)

    def _note_tool(self, ctx: Context, agent: Row, memory: _Memory) -> None:
        note = seats.folder_of(ctx.ville, agent["name"]) / "tool"
        with suppress(FileNotFoundError):
            written = note.stat().st_mtime_ns
            if (
                written != memory.tool_noted_at
                and agent["status"] not in presence.BETWEEN_TURNS
                and (tool := noted_tool(note))
            ):
                memory.tool_noted_at = written
                presence.note_tool(ctx, agent["name"], tool)


def _is_at_rest(agent: Row, seat: Seat) -> bool:
    """Between turns, with hooks or a host that will say when it wakes."""
    has_voice = agent["hooks"] or (seat.pane and seat.pane.host == "herdr")
    return bool(has_voice and agent["status"] in presence.BETWEEN_TURNS)


def _admit(ctx: Context, agent: Row, seat: Seat) -> None:
    """A CLI with no known prompt has started once the question that held it up is answered."""
    with ctx.store.transaction():
        latest = presence.of(ctx, seat.name)
        if agent["status"] == "blocked" and latest and latest["session"] == agent["session"]:
            presence.amend(ctx, seat.name, presence="running")
            seats.update(ctx.ville, seat.name, was_ready=True)


def _seen(seat: Seat, view: PaneView | None) -> tuple[Reading, str] | None:
    """A second source's reading, with the text that it was made from."""
    if view:
        return sight.read(seat.kind, view), view.screen
    if seat.kind == "claude" and seat.cli:
        word = claude.own_status((seat.program_env or {}).get("CLAUDE_CONFIG_DIR", ""), seat.cli.pid)
        return (_OWN_STATUS[word], word) if word in _OWN_STATUS else None
    return None
