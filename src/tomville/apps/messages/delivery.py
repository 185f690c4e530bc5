"""Decides how one agent's next message reaches it: typed, without keys, or not yet.

Enter at a dialog approves it, so nothing is typed until an empty input box has been seen.
"""

import time
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.agents import presence, sight
from tomville.apps.messages import bell, keyless, mailbox, typist
from tomville.base import locks
from tomville.base.errors import Problem
from tomville.hosts import seats
from tomville.hosts.seats import Seat
from tomville.runtimes import codex, screens
from tomville.store.database import Row

# A turn can open a dialog under the hands of someone who is typing, so a draft must be at rest first.
_DRAFT_REST_SECONDS = 15


class _Obstacle(NamedTuple):
    reason: str
    # Whether a way that needs no keys would be safe.
    keyless: bool = False


class Courier:
    """Serves one agent, and remembers how long its draft has been at rest."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._draft: str | None = ""
        self._draft_changed_at = 0.0
        self._settled_session = ""

    def attempt(self, ctx: Context) -> None:
        seat = seats.load(ctx.ville, self.name)
        lock = locks.acquire(seats.folder_of(ctx.ville, self.name) / "typing.lock") if seat else None
        if not seat or not lock:
            return
        with lock:
            agent = presence.of(ctx, self.name)
            if not agent or not keyless.may_take_mail(agent):
                return
            if obstacle := self._obstacle(ctx, agent, seat) or self._late_obstacle(ctx, agent, seat):
                self._go_round(ctx, agent, seat, obstacle)
                return
            rows, text = _claim_next(ctx, agent)
            if rows and seat.pane and not typist.type_message(ctx, seat, seat.pane, rows[0]["number"], text):
                mailbox.set_state(ctx, rows, "queued")

    def _obstacle(self, ctx: Context, agent: Row, seat: Seat) -> _Obstacle | None:
        name = self.name
        if not screens.can_read(seat.kind) and ctx.settings[f"agents.{name}.deliver"] != "type":
            return _Obstacle(f"{name} reads its mail with `tmv inbox`")
        if not seat.pane and seat.kind == "codex" and not seat.conversation:
            return _Obstacle(f"{name} has no pane, and cannot be reached until its first prompt")
        if not seat.pane:
            return _Obstacle(f"{name} has no pane to type into", keyless=True)
        view = typist.own_view(seat)
        if not view:
            return _Obstacle(f"{name} does not have its pane's keyboard")
        reading = sight.read(seat.kind, view)
        if reading.state == "dialog":
            return _Obstacle(f"{name} is waiting at a dialog")
        if view.is_covered:
            return _Obstacle(f"{name}'s pane is scrolled back", keyless=True)
        if reading.draft is None and screens.can_read(seat.kind):
            return _Obstacle(f"{name} shows no input box")
        if reading.draft != self._draft:
            self._draft, self._draft_changed_at = reading.draft, time.monotonic()
        if reading.draft:
            at_rest = time.monotonic() - self._draft_changed_at >= _DRAFT_REST_SECONDS
            return _Obstacle(f"there is a draft in {name}'s input box", keyless=at_rest)
        if agent["subagents"]:
            return _Obstacle(f"{name} has a sub-agent running", keyless=True)
        return _Obstacle(f"{name} is working") if reading.state == "working" else None

    def _late_obstacle(self, ctx: Context, agent: Row, seat: Seat) -> _Obstacle | None:
        """A second look before a session's first message, unless a hook has shown that its start is over."""
        if agent["heard"] or agent["session"] == self._settled_session:
            return None
        time.sleep(sight.SETTLE_SECONDS)
        obstacle = self._obstacle(ctx, agent, seat)
        if not obstacle:
            self._settled_session = agent["session"]
        return obstacle

    def _go_round(self, ctx: Context, agent: Row, seat: Seat, obstacle: _Obstacle) -> None:
        # A hook leaves Codex idle only after Esc, and it then ignores its queue until it is prompted.
        is_interrupted = seat.kind == "codex" and (agent["status"], agent["source"]) == ("idle", "hook")
        if not obstacle.keyless:
            mailbox.hold(ctx, self.name, obstacle.reason)
        elif is_interrupted:
            mailbox.hold(ctx, self.name, f"{obstacle.reason}, and its last turn was interrupted")
        elif seat.kind == "codex" and seat.program and seat.conversation:
            self._queue_in_codex(ctx, seat, obstacle)
        else:
            mailbox.hold(ctx, self.name, obstacle.reason, wake=True)
            bell.ring(ctx.ville, self.name)

    def _queue_in_codex(self, ctx: Context, seat: Seat, obstacle: _Obstacle) -> None:
        rows, text = keyless.claim(ctx, self.name)
        if not rows:
            return
        try:
            codex.queue(seat.program, seat.program_env or {}, seat.conversation, text)
        except Problem as problem:
            # Only one that never answered may have taken them.
            if problem.code != "timeout":
                mailbox.set_state(ctx, rows, "queued")
                mailbox.hold(ctx, self.name, obstacle.reason)
            raise


def _claim_next(ctx: Context, agent: Row) -> tuple[list[Row], str]:
    with ctx.store.transaction():
        # A hook may have spoken while the screen was being read.
        latest = presence.of(ctx, agent["name"])
        if not latest or latest["reported"] != agent["reported"]:
            return [], ""
        return keyless.claim(ctx, agent["name"], 1)
