"""Gets one agent's next message to it.

Enter at a dialog approves it, so nothing is typed until an empty input box has been seen, and Enter is
pressed only while that box shows our text and nothing else. No other key is ever sent.
"""

import time
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.messages import keyless, mailbox
from tomville.base import locks
from tomville.hosts import seats
from tomville.hosts.choice import host_of, view_of
from tomville.hosts.panes import Pane
from tomville.hosts.seats import Seat
from tomville.runtimes import codex, screens
from tomville.runtimes.screens import Reading
from tomville.store.database import Row

# An Enter that comes hard on a paste is taken for part of it.
_BEFORE_ENTER_SECONDS = 0.35
_CONFIRM_SECONDS = 2
_ENTER_TRIES = 4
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
        self._draft = ""
        self._draft_changed_at = 0.0

    def attempt(self, ctx: Context) -> None:
        seat = seats.load(ctx.ville, self.name)
        turn = locks.acquire(seats.folder_of(ctx.ville, self.name) / "typing.lock") if seat else None
        if not seat or not turn:
            return
        with turn:
            agent = presence.of(ctx, self.name)
            if not agent or not keyless.may_take_mail(agent):
                return
            if obstacle := self._obstacle(ctx, agent, seat):
                self._go_round(ctx, seat, obstacle)
            elif seat.pane:
                _type_next(ctx, agent, seat, seat.pane)

    def _obstacle(self, ctx: Context, agent: Row, seat: Seat) -> _Obstacle | None:
        name = self.name
        if not screens.can_read(seat.kind) and ctx.settings[f"agents.{name}.deliver"] != "type":
            return _Obstacle(f"{name} reads its mail with `tmv inbox`")
        if not seat.pane:
            return _Obstacle(f"{name} has no pane to type into", keyless=True)
        reading = _read(seat)
        if not reading:
            return _Obstacle(f"{name} does not have its pane's keyboard")
        if reading.state == "dialog":
            return _Obstacle(f"{name} is waiting at a dialog")
        if not screens.can_read(seat.kind):
            return None
        if reading.draft is None:
            return _Obstacle(f"{name} shows no input box")
        if reading.draft != self._draft:
            self._draft, self._draft_changed_at = reading.draft, time.monotonic()
        if reading.draft:
            at_rest = time.monotonic() - self._draft_changed_at >= _DRAFT_REST_SECONDS
            return _Obstacle(f"there is a draft in {name}'s input box", keyless=at_rest)
        if agent["subagents"]:
            return _Obstacle(f"{name} has a sub-agent running", keyless=True)
        return _Obstacle(f"{name} is working") if reading.state == "working" else None

    def _go_round(self, ctx: Context, seat: Seat, obstacle: _Obstacle) -> None:
        if obstacle.keyless and seat.kind == "codex" and seat.program and seat.conversation:
            if text := keyless.claim(ctx, self.name)[1]:
                codex.queue(seat.program, seat.program_env or {}, seat.conversation, text)
        else:
            mailbox.hold(ctx, self.name, obstacle.reason, wake=obstacle.keyless)


def _read(seat: Seat) -> Reading | None:
    """None unless the pane is still there and the agent itself would get what is typed into it."""
    view = view_of(seat.pane)
    if view and not view.has_exited and seat.process and seat.process.is_in_foreground_of(view.pid):
        return screens.read(seat.kind, view.screen)
    return None


def _type_next(ctx: Context, agent: Row, seat: Seat, pane: Pane) -> None:
    with ctx.store.transaction():
        # A hook may have spoken while the screen was being read.
        latest = presence.of(ctx, seat.name)
        rows, text = (
            keyless.claim(ctx, seat.name, 1)
            if latest and latest["reported"] == agent["reported"]
            else ([], "")
        )
    if not rows:
        return
    host = host_of(pane)
    # The space closes the picker that a last word such as $NAME or @file opens, which would eat the Enter.
    host.paste(pane, screens.paste_pieces(seat.kind, text + " "))
    for _ in range(_ENTER_TRIES if screens.can_read(seat.kind) else 1):
        time.sleep(_BEFORE_ENTER_SECONDS)
        if _may_press_enter(ctx, seat, text):
            host.press_enter(pane)
        if _is_confirmed_soon(ctx, rows[0]):
            return


def _may_press_enter(ctx: Context, seat: Seat, text: str) -> bool:
    reading, agent = _read(seat), presence.of(ctx, seat.name)
    if not reading or reading.state == "dialog" or not agent or agent["status"] == "blocked":
        return False
    return not screens.can_read(seat.kind) or (
        reading.state == "ready" and screens.is_only(reading.draft or "", text)
    )


def _is_confirmed_soon(ctx: Context, row: Row) -> bool:
    deadline = time.monotonic() + _CONFIRM_SECONDS
    while time.monotonic() < deadline:
        if mailbox.find(ctx, row["number"])["state"] == "delivered":
            return True
        time.sleep(0.1)
    return False
