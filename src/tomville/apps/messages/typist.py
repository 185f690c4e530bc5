"""Types one message into an agent's empty input box.

Enter is pressed only while that box shows our text and nothing else. No other key is ever sent.
"""

import time
from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.agents import presence, sight
from tomville.apps.messages import mailbox
from tomville.hosts.choice import host_of
from tomville.hosts.herdr import Herdr
from tomville.hosts.herdr_socket import Unreachable
from tomville.hosts.host import PaneView
from tomville.hosts.looking import view_of
from tomville.hosts.panes import Pane, PaneRefused
from tomville.hosts.seats import Seat
from tomville.runtimes import screens
from tomville.runtimes.screens import Reading
from tomville.store.database import Row

# An Enter that comes hard on a paste is taken for part of it.
_LOOK_SECONDS = 0.35
_AGAIN_SECONDS = 2
# For the text to show in the box, and then to leave it.
_PATIENCE_SECONDS = 15
_CONFIRM_SECONDS = 5


def own_view(seat: Seat) -> PaneView | None:
    """None unless the pane is still there and the agent itself would get what is typed into it."""
    view = view_of(seat.pane)
    return view if view and seat.has_keyboard(view) else None


def type_message(ctx: Context, seat: Seat, pane: Pane, number: int, text: str) -> bool:
    """False if none of it reached the pane. Cut short later, it stays unconfirmed, and so in the inbox."""
    pasted = ""
    with suppress(PaneRefused):
        if pane.host == "herdr" and not screens.can_read(seat.kind):
            # herdr knows this CLI's dialogs, and we do not.
            Herdr(pane.server).prompt(pane, "".join(screens.paste_pieces(seat.kind, text)))
            return True
        # The space closes the picker that a last word such as $NAME or @file opens, which would eat Enter.
        for piece in screens.paste_pieces(seat.kind, text + " "):
            if not _is_listening(ctx, seat):
                return bool(pasted)
            try:
                host_of(pane).paste(pane, [piece])
            except (PaneRefused, Unreachable) as problem:
                is_untouched = isinstance(problem, PaneRefused) and not pasted
                if is_untouched or not _make_good(ctx, seat, pane, number, pasted, piece):
                    raise
            pasted += piece
        before = presence.of(ctx, seat.name)
        if before and _submit(ctx, seat, pane, text):
            _await_turn(ctx, seat, number, before)
    return bool(pasted)


def _make_good(ctx: Context, seat: Seat, pane: Pane, number: int, pasted: str, piece: str) -> bool:
    """Whether the box has the piece now. A host that was away for an instant may or may not have typed it."""
    deadline, lacks_it = time.monotonic() + _PATIENCE_SECONDS, False
    while time.monotonic() < deadline:
        time.sleep(_LOOK_SECONDS)
        reading = sight.read(seat.kind, view) if (view := own_view(seat)) else Reading("unknown")
        # In a text that repeats itself, the box may pass for both.
        is_as_after = screens.is_only(reading, pasted + piece)
        is_as_before = screens.is_only(reading, pasted) if pasted else reading.draft == ""
        if is_as_after and not is_as_before:
            return True
        lacks_it = is_as_before and not is_as_after and reading.state == "ready"
    # A box is empty too when its user has pressed Enter on our text.
    if not (lacks_it and mailbox.find(ctx, number)["state"] == "unconfirmed" and _is_listening(ctx, seat)):
        return False
    host_of(pane).paste(pane, [piece])
    return True


def _is_listening(ctx: Context, seat: Seat) -> bool:
    """A dialog that has opened would swallow the rest, and a shell that has its pane back would run it."""
    agent = presence.of(ctx, seat.name)
    if not agent or agent["status"] == "blocked":
        return False
    return bool(seat.process.is_in_foreground_of(seat.process.pid) if seat.process else own_view(seat))


def _submit(ctx: Context, seat: Seat, pane: Pane, text: str) -> bool:
    """Whether the text left the box. What is in the box after that is its user's, whatever it says."""
    deadline, pressed_at = time.monotonic() + _PATIENCE_SECONDS, None
    while time.monotonic() < deadline:
        time.sleep(_LOOK_SECONDS)
        view, agent = own_view(seat), presence.of(ctx, seat.name)
        if not agent:
            break
        # Its host may be away for an instant, and our text must not be left in the box for that.
        if not view:
            continue
        reading = sight.read(seat.kind, view)
        is_in_box = screens.is_only(reading, text)
        if pressed_at and not is_in_box:
            return True
        is_safe = is_in_box and reading.state == "ready"
        if not screens.can_read(seat.kind):
            is_safe = reading.state != "dialog"
        is_due = not pressed_at or time.monotonic() - pressed_at >= _AGAIN_SECONDS
        if is_safe and is_due and not view.is_covered and agent["status"] != "blocked":
            with suppress(PaneRefused):
                # If the host hangs up, the next look tells whether it pressed the key.
                with suppress(Unreachable):
                    host_of(pane).press_enter(pane)
                pressed_at = time.monotonic()
    return False


def _await_turn(ctx: Context, seat: Seat, number: int, before: Row) -> None:
    """Until its turn is on record the agent still passes for idle, and would be typed the next message."""
    deadline = time.monotonic() + (_CONFIRM_SECONDS if before["hooks"] else 0)
    while time.monotonic() < deadline and mailbox.find(ctx, number)["state"] != "delivered":
        time.sleep(0.1)
    if not before["heard"] and screens.can_read(seat.kind):
        # With no hook to say so, a short turn could end between two looks at the screen.
        presence.set_status(ctx, seat.name, "working", "screen", unless_after=before)
