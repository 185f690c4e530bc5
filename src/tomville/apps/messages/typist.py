"""Types one message into an agent's empty input box.

Enter is pressed only while that box shows our text and nothing else. No other key is ever sent.
"""

import time
from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.agents import presence, sight
from tomville.apps.messages import mailbox
from tomville.hosts.choice import host_of, view_of
from tomville.hosts.herdr import Herdr
from tomville.hosts.panes import Pane, PaneRefused, PaneView
from tomville.hosts.seats import Seat
from tomville.runtimes import screens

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


def type_message(ctx: Context, seat: Seat, pane: Pane, number: int, text: str) -> None:
    """Whatever comes between leaves the message unconfirmed, and so in the agent's inbox."""
    with suppress(PaneRefused):
        if pane.host == "herdr" and not screens.can_read(seat.kind):
            # herdr knows this CLI's dialogs, and we do not.
            Herdr(pane.server).prompt(pane, "".join(screens.paste_pieces(seat.kind, text)))
            return
        # The space closes the picker that a last word such as $NAME or @file opens, which would eat Enter.
        for piece in screens.paste_pieces(seat.kind, text + " "):
            # A shell that has got its pane back would run the rest.
            if not (seat.process.is_in_foreground_of(seat.process.pid) if seat.process else own_view(seat)):
                return
            host_of(pane).paste(pane, [piece])
        if _submit(ctx, seat, pane, text):
            _await_confirmation(ctx, seat, number)


def _submit(ctx: Context, seat: Seat, pane: Pane, text: str) -> bool:
    """Whether the text left the box. What is in the box after that is its user's, whatever it says."""
    deadline, pressed_at = time.monotonic() + _PATIENCE_SECONDS, None
    while time.monotonic() < deadline:
        time.sleep(_LOOK_SECONDS)
        view, agent = own_view(seat), presence.of(ctx, seat.name)
        if not view or not agent:
            break
        reading = sight.read(seat.kind, view)
        is_in_box = screens.is_only(reading.draft or "", text)
        if pressed_at and not is_in_box:
            return True
        is_safe = is_in_box and reading.state == "ready"
        if not screens.can_read(seat.kind):
            is_safe = reading.state != "dialog"
        is_due = not pressed_at or time.monotonic() - pressed_at >= _AGAIN_SECONDS
        if is_safe and is_due and not view.is_covered and agent["status"] != "blocked":
            host_of(pane).press_enter(pane)
            pressed_at = time.monotonic()
    return False


def _await_confirmation(ctx: Context, seat: Seat, number: int) -> None:
    """Until its hook has spoken the agent still passes for idle, and would be typed the next message."""
    agent = presence.of(ctx, seat.name)
    deadline = time.monotonic() + (_CONFIRM_SECONDS if agent and agent["hooks"] else 0)
    while time.monotonic() < deadline and mailbox.find(ctx, number)["state"] != "delivered":
        time.sleep(0.1)
