"""Asked before quitting while agents are being started."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class LeavingSheet(Sheet):
    def __init__(self, reception: "Reception", quit_now: Callable[[], None]) -> None:
        text = "The office closes when they have started. If you quit now, `tmv up` starts the rest."
        super().__init__(reception, "Agents are still starting", Reader([Paragraph(text)]))
        self._quit_now = quit_now

    def buttons(self) -> list[Button]:
        return [
            Button("q", "Q", "Quit now", self._quit_now, "blocked"),
            Button("escape", "Esc", "Stay", self.close),
        ]
