"""One conversation: a window on its messages that slides as it is scrolled, and what has been shown of it."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from tomville.apps.messages.addresses import CHANNEL
from tomville.base import clock
from tomville.base.text import clean, one_line
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Ink, Piece, Pieces, cells_of
from tomville.tui.pages.flowing import flowed
from tomville.tui.pages.scroller import Scroller, Seen
from tomville.tui.pages.sketch import Sketch
from tomville.world.geometry import Rect

# The window slides by a third, so that a screenful lies in it before and after.
_WINDOW, _SLIDE = 150, 50
_WIDEST_TEXT = 80
# A mark and a word for each, so that none depends on its colour.
_STATES = {
    "queued": ("… queued", "unknown"),
    "unconfirmed": ("? unconfirmed", "unknown"),
    "delivered": ("✓ delivered", "working"),
    "logged": ("○ logged", "dim"),
    "scheduled": ("◷ scheduled", "done"),
    "damaged": ("× damaged", "blocked"),
    "new": ("● new", "accent"),
}


class Bubble(NamedTuple):
    id: str
    sender: str
    # Empty where the conversation makes it plain.
    recipient: str
    is_own: bool
    time: str
    state: str
    remark: str
    text: str


class Thread:
    """`read(before=, limit=)` gives the conversation's messages, oldest first."""

    def __init__(self, address: str, read: Callable[..., list[Record]]) -> None:
        self.address = address
        self.scroller = Scroller(_rows_of, sticks=True)
        # The messages that have been on the screen from their first row to their last.
        self.shown: set[str] = set()
        self.messages: list[Record] = []
        self._read = read
        # Where the window has ended on its way back. With none, it ends at the newest message.
        self._ends: list[str] = []
        self._rows_shown: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
        self._owner = ""
        # What was unread at any time during this visit.
        self._new: set[str] = set()
        self._scheduled: list[Record] = []

    @property
    def is_at_end(self) -> bool:
        return self.scroller.at_end and not self._ends

    @property
    def unread(self) -> list[Record]:
        return [each for each in self.messages if each["to"] == self._owner and each["state"] == "queued"]

    def load(self, owner: str, scheduled: list[Record]) -> None:
        self._owner, self._scheduled = owner, scheduled
        self._read_window()

    def go_to_end(self) -> None:
        self._ends.clear()
        self.scroller.at_end = True
        self._read_window()

    def go_to_first_unread(self, count: int) -> None:
        """A post does not say whether it was read, but the unread ones are the last."""
        posts = [
            each["id"] for each in self.messages if each["state"] == "posted" and each["from"] != self._owner
        ]
        if count and self.address.startswith(CHANNEL):
            self._new.update(posts[-count:])
            self._read_window()
        if firsts := [at for at, each in enumerate(self.messages) if each["id"] in self._new]:
            self.scroller.go_to(firsts[0])

    def draw(self, sketch: Sketch, area: Rect, *, is_attended: bool) -> None:
        in_view = self.scroller.draw(sketch, area)
        if is_attended:
            for seen in in_view:
                self._note(seen)
        self._slide()

    def _slide(self) -> None:
        scroller = self.scroller
        if scroller.position < _SLIDE // 2 and len(self.messages) == _WINDOW and not self.is_at_end:
            self._ends.append(self.messages[-_SLIDE]["id"])
            self._read_window()
        elif self._ends and (scroller.at_end or scroller.position > len(self.messages) - _SLIDE):
            self._ends.pop()
            scroller.at_end = False
            self._read_window()

    def _read_window(self) -> None:
        scroller = self.scroller
        top = scroller.blocks[scroller.position].id if scroller.position < len(scroller.blocks) else ""
        self.messages = self._read(before=self._ends[-1] if self._ends else None, limit=_WINDOW)
        self._new.update(each["id"] for each in self.unread)
        scroller.blocks = [
            self._bubble(each) for each in (*self.messages, *self._scheduled * (not self._ends))
        ]
        scroller.position = next((at for at, bubble in enumerate(scroller.blocks) if bubble.id == top), 0)

    def _note(self, seen: Seen) -> None:
        message = self.scroller.blocks[seen.position].id
        rows = self._rows_shown[message, seen.total]
        # Its first row is the gap above it.
        rows.update({0}, seen.rows)
        if len(rows) == seen.total:
            self.shown.add(message)

    def _bubble(self, message: Record) -> Bubble:
        sender, recipient, state = message["from"], message["to"], message["state"]
        remark, is_own = message["reason"], sender == self._owner
        if state == "scheduled":
            remark = f"for {clock.local(message['next'])}"
            remark += f", then every {message['every']}" if message["every"] else ""
        elif message["id"] in self._new:
            state, remark = "new", ""
        elif recipient == self._owner and state == "delivered":
            state = ""
        is_plain = recipient == self._owner or (recipient == self.address and (is_own or state == "posted"))
        return Bubble(
            message["id"],
            one_line(sender, 60),
            "" if is_plain else one_line(recipient, 60),
            is_own,
            "" if "next" in message else clock.local(message["time"]),
            state,
            one_line(remark, 300),
            message["text"],
        )


def _rows_of(bubble: Bubble, columns: int, look: Look) -> list[Pieces]:
    """Every row of the text has a mark, so that none can pass for the heading of another message."""
    colour = look.colour(bubble.sender, "accent" if bubble.is_own else "dim")
    ground = "selection" if bubble.is_own else "bar"
    head = [("you" if bubble.is_own else bubble.sender, Ink(colour, bold=True))]
    if bubble.recipient:
        head += [(" → ", look.ink("dim")), (bubble.recipient, Ink(look.colour(bubble.recipient)))]
    head.append((bubble.time and f"  {bubble.time}", look.ink("dim")))
    if bubble.state in _STATES:
        word, tone = _STATES[bubble.state]
        head.append((f"  {word}", look.ink(tone, bold=bubble.state == "new")))
        joint = ": " if bubble.state == "queued" else " "
        head.append((bubble.remark and joint + bubble.remark, look.ink(tone)))
    ink = look.ink("dim" if bubble.state in ("logged", "scheduled") else "text", ground)
    text = clean(bubble.text).strip("\n").expandtabs(4)
    lines = list(flowed([(text, ink)], min(_WIDEST_TEXT, columns - 3 - columns // 12)))
    widest = max(map(cells_of, lines))
    mark: Piece = ("▌ " if not look.colourless else "│ ", Ink(colour, look.theme[ground]))
    rows: list[Pieces] = [*flowed(head, columns)]
    rows += [[mark, *line, (" " * (widest + 1 - cells_of(line)), ink)] for line in lines]
    if bubble.is_own:
        rows = [[(" " * (columns - cells_of(row)), look.ink("text")), *row] for row in rows]
    return [[], *rows]
