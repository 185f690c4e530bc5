"""What an agent's pane says of it: our own screen rules first, and then herdr's word."""

from tomville.hosts.host import PaneView
from tomville.runtimes import screens
from tomville.runtimes.events import AT_A_DIALOG
from tomville.runtimes.screens import Reading

# A CLI that is starting may draw its input box just before a question covers it.
SETTLE_SECONDS = 0.8
_BUSY = {"working": Reading("working"), "blocked": Reading("dialog", detail=AT_A_DIALOG)}


def read(kind: str, view: PaneView) -> Reading:
    reading = screens.read(kind, view.screen)
    if reading.state != "unknown":
        return reading
    # herdr calls a dialog that it does not know idle, so that word counts only where we have no rules.
    if view.status in ("idle", "done") and not screens.can_read(kind):
        return Reading("ready")
    return _BUSY.get(view.status, reading)
