"""An agent asks the owner to do something in the shared browser."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.base import clock
from tomville.staging.look import Record
from tomville.tui.needs_panel import identity
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class BrowserHelpSheet(Sheet):
    tone = "blocked"

    def __init__(self, reception: "Reception", need: Record) -> None:
        reader = Reader([Paragraph(f"{need['agent']} {need['text']}")])
        super().__init__(reception, f"{need['agent']} · browser", reader)
        self._need = need
        self._is_over = False
        self._has_window = reception.read("browser status")["window"]

    def aside(self) -> str:
        return f"since {clock.local(self._need['since'])}"

    def follow(self, status: Record) -> None:
        self._is_over = identity(self._need) not in map(identity, status["needs_you"])
        self.tone = "dim" if self._is_over else "blocked"

    def remark(self) -> tuple[str, str]:
        if self._is_over:
            return "This no longer needs you.", "accent"
        if self._has_window:
            return "Do it in the browser's window, then press D.", "dim"
        return "W restarts the browser with a window, which closes its tabs.", "dim"

    def buttons(self) -> list[Button]:
        answer = partial(self.carry_out, "browser help-done", lambda _: self.close(), id=self._need["id"])
        show = partial(self.carry_out, "browser start", self._shown, window=True)
        buttons = [
            Button("d", "D", "Done", answer, "working"),
            Button("x", "X", "Won't do it", partial(answer, declined=True), "blocked"),
            *([] if self._has_window else [Button("w", "W", "Window", show, "accent")]),
        ]
        return [*([] if self._is_over else buttons), *self.reception.next_button(), self.close_button()]

    def _shown(self, browser: Record) -> None:
        self._has_window = browser["window"]
