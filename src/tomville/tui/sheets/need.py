"""An item of Needs you that is no request. Its dialog stays open when it is over, and says so."""

from typing import TYPE_CHECKING

from tomville.base import clock
from tomville.staging.look import Record
from tomville.tui.needs_panel import identity
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class NeedSheet(Sheet):
    tone = "blocked"

    def __init__(self, reception: "Reception", need: Record, title: str, text: str) -> None:
        super().__init__(reception, title, Reader([Paragraph(text)]))
        self.need = need
        self.is_over = False

    def remedies(self) -> list[Button]:
        """Offered until it is over, as is `advice`."""
        raise NotImplementedError

    def advice(self) -> str:
        return ""

    def aside(self) -> str:
        return f"since {clock.local(self.need['since'])}"

    def follow(self, status: Record) -> None:
        self.is_over = identity(self.need) not in map(identity, status["needs_you"])
        self.tone = "dim" if self.is_over else "blocked"

    def remark(self) -> tuple[str, str]:
        return ("This no longer needs you.", "accent") if self.is_over else (self.advice(), "dim")

    def buttons(self) -> list[Button]:
        remedies = [] if self.is_over else self.remedies()
        return [*remedies, *self.reception.next_button(), self.close_button()]
