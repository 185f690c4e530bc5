"""An agent asks the owner to do something in the shared browser."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.staging.look import Record
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.need import NeedSheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class BrowserHelpSheet(NeedSheet):
    def __init__(self, reception: "Reception", need: Record) -> None:
        super().__init__(reception, need, f"{need['agent']} · browser", f"{need['agent']} {need['text']}")
        self._has_window = reception.read("browser status")["window"]

    def advice(self) -> str:
        if self._has_window:
            return "Do it in the browser's window, then press D."
        return "W restarts the browser with a window, which closes its tabs."

    def remedies(self) -> list[Button]:
        answer = partial(self.carry_out, "browser help-done", lambda _: self.close(), id=self.need["id"])
        show = partial(self.carry_out, "browser start", self._shown, window=True)
        return [
            Button("d", "D", "Done", answer, "working"),
            Button("x", "X", "Won't do it", partial(answer, declined=True), "blocked"),
            *([] if self._has_window else [Button("w", "W", "Window", show, "accent")]),
        ]

    def _shown(self, browser: Record) -> None:
        self._has_window = browser["window"]
