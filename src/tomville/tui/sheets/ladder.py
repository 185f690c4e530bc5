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
    def __init__(self, reception: "Reception", machine: str | None) -> None:
        super().__init__(reception, f"Mode on {machine}" if machine else "Mode", Reader([]))
        self._machine = machine
        self._show(reception.read("mode", machine=machine))
        # A machine's status follows a moment after its answer, and must not undo that meanwhile.
        self._in_status = self._report["mode"]

    def aside(self) -> str:
        return f"now {self._report['mode']}"

    def remark(self) -> tuple[str, str]:
        if notice := self._report["notice"]:
            return notice, "accent"
        return "Choose by number or with a tap. It applies from the next request.", "dim"

    def buttons(self) -> list[Button]:
        places = [None, *(machine["name"] for machine in self.reception.status["machines"])]
        after = places[(places.index(self._machine) + 1) % len(places)] if self._machine in places else None
        turn = Button(
            "tab", "Tab", f"On {after}" if after else "Here", partial(self.reception.open_ladder, after)
        )
        return [*[turn] * (after != self._machine), *self.reception.next_button(), self.close_button()]

    def follow(self, status: Record) -> None:
        modes = {None: status["mode"]} | {each["name"]: each["mode"] for each in status["machines"]}
        if (mode := modes.get(self._machine, self._in_status)) != self._in_status and not self.busy:
            self._in_status = mode
            if mode != self._report["mode"]:
                self._show(self.reception.read("mode", machine=self._machine))

    def press(self, key: str, character: str | None) -> None:
        names = {str(number): rung["name"] for number, rung in enumerate(self._report["rungs"], 1)}
        if key in names:
            self._choose(names[key])
        else:
            super().press(key, character)

    def _choose(self, mode: str) -> None:
        self.carry_out("mode", self._show, mode=mode, machine=self._machine)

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
