"""The modes, with the current one marked."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.staging.look import Record
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class LadderSheet(Sheet):
    def __init__(self, reception: "Reception") -> None:
        super().__init__(reception, "Mode", Reader([]))
        self._show(reception.read("mode"))

    def aside(self) -> str:
        return f"now {self._report['mode']}"

    def remark(self) -> tuple[str, str]:
        if notice := self._report["notice"]:
            return notice, "accent"
        return "Choose by number or with a tap. It applies from the next request.", "dim"

    def buttons(self) -> list[Button]:
        return [*self.reception.next_button(), self.close_button()]

    def follow(self, status: Record) -> None:
        if status["mode"] != self._report["mode"] and not self.busy:
            self._show(self.reception.read("mode"))

    def press(self, key: str, character: str | None) -> None:
        names = {str(number): rung["name"] for number, rung in enumerate(self._report["rungs"], 1)}
        if key in names:
            self._choose(names[key])
        else:
            super().press(key, character)

    def _choose(self, mode: str) -> None:
        self.carry_out("mode", self._show, mode=mode)

    def _show(self, report: Record) -> None:
        self._report = report
        paragraphs = []
        for number, rung in enumerate(report["rungs"], 1):
            choose, current = partial(self._choose, rung["name"]), rung["current"]
            mark = f"{number}  ({'•' if current else ' '}) "
            paragraphs += [
                Paragraph(""),
                Paragraph(rung["name"], "accent" if current else "text", True, mark, on_tap=choose),
                Paragraph(rung["meaning"], "text" if current else "dim", mark=" " * len(mark), on_tap=choose),
            ]
        self.reader = Reader(paragraphs[1:])
