"""Shown when emoji come into use. Only eyes can tell whether the font keeps them two cells wide."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tomville.art.font_check import remember_that_emoji_fit
from tomville.art.pets import PETS
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class CalibrationSheet(Sheet):
    def __init__(self, reception: "Reception", use_ascii: Callable[[], None]) -> None:
        ruler, pets = "|" + "..|" * len(PETS), "|" + "".join(f"{emoji}|" for emoji in PETS.values())
        advice = "If they do not, this font would push the walls out of line."
        lines = [Paragraph(text) for text in (ruler, pets, "", advice)]
        super().__init__(reception, "Do the bars line up?", Reader(lines))
        self._use_ascii = use_ascii

    def buttons(self) -> list[Button]:
        return [
            Button("enter", "Enter", "Yes, keep emoji", self._accept, "working"),
            Button("s", "S", "No, use ASCII", self._refuse),
            self.close_button(),
        ]

    def _accept(self) -> None:
        if not self.reception.ctx.is_scratch:
            remember_that_emoji_fit()
        self.close()

    def _refuse(self) -> None:
        self.close()
        self._use_ascii()
