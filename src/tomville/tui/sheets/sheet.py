"""What every dialog has: a title, text to read, perhaps a box to type in, a remark and buttons."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tomville.staging.look import Look, Record
from tomville.staging.stamps import Stamp
from tomville.tui.sheets.field import Field
from tomville.tui.sheets.frame import Button, Content, Spot, framed
from tomville.tui.sheets.reader import Reader
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_ROWS = {"up": -1, "down": 1}
_PAGES = {"pageup": -1, "pagedown": 1}
_FAR = 10**9
_PAGES_WHEN_NOT_TYPING = {"space": 1, "home": -_FAR, "end": _FAR}


class Sheet:
    tone = "accent"
    # How far down the screen it lies: 0.5 for the middle, 1 for the bottom.
    share = 0.5
    # A page has all the screen below the title, and the room rests behind it.
    is_page = False

    def __init__(self, reception: "Reception", title: str, reader: Reader) -> None:
        self.reception = reception
        self.title = title
        self.reader = reader
        # While there is one, it gets the letters.
        self.field: Field | None = None
        self.trouble = ""
        self.busy = False
        self._spots: list[Spot] = []

    def buttons(self) -> list[Button]:
        return [self.close_button()]

    def remark(self) -> tuple[str, str]:
        """What to say above the buttons, and its colour."""
        return "", "dim"

    def aside(self) -> str:
        """What to say opposite the title."""
        return ""

    def follow(self, status: Record) -> None:
        """Called when the ville has changed."""

    def tick(self, seconds: float) -> bool:
        """Whether time has changed its picture."""
        return False

    def press(self, key: str, character: str | None) -> None:
        button = next((button for button in self.buttons() if button.answers_to(key)), None)
        pages = _PAGES if self.field else _PAGES | _PAGES_WHEN_NOT_TYPING
        if button:
            if button.act:
                button.act()
        elif key in _ROWS:
            self.reader.scroll(_ROWS[key])
        elif key in pages:
            self.reader.turn(pages[key])
        elif self.field and not self.busy:
            self.field.press(key, character)

    def scroll(self, rows: int) -> None:
        self.reader.scroll(rows)

    def paste(self, text: str) -> None:
        if self.field and not self.busy:
            self.field.insert(text)

    def tap(self, x: int, y: int) -> None:
        if spot := next((spot for spot in self._spots if spot.area.holds(x, y)), None):
            spot.act()

    def draw(self, within: Rect, look: Look) -> list[Stamp]:
        was_all_shown = self.reader.all_shown
        remark = (self.trouble, "blocked") if self.trouble else self.remark()
        content = Content(
            self.title, self.aside(), self.tone, self.reader, self.field, remark, self.buttons(), self.close
        )
        stamps, self._spots = framed(within, content, look, share=self.share)
        # Showing the last row changes what is offered. It must move nothing, or that row is hidden.
        return stamps if self.reader.all_shown == was_all_shown else self.draw(within, look)

    def close(self) -> None:
        self.reception.close(self)

    def close_button(self) -> Button:
        return Button("escape", "Esc", "Close", self.close)

    def carry_out(self, action: str, then: Callable[[Any], None], **values: object) -> None:
        """Runs one action at a time, off the thread that draws. A failure leaves all else as it was."""

        def succeeded(result: object) -> None:
            self.busy = False
            then(result)
            self.reception.redraw()

        if not self.busy:
            self.busy, self.trouble = True, ""
            self.reception.actions.start(action, succeeded, self.failed, **values)

    def failed(self, message: str) -> None:
        self.busy, self.trouble = False, message
        self.reception.report(self, message)
