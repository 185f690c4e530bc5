"""A permission, a plan or a safety block: read all of it, then allow it on purpose."""

from typing import TYPE_CHECKING

from tomville.staging.look import Record
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Reader
from tomville.tui.sheets.request import RequestSheet
from tomville.tui.sheets.request_input import whole_input

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_UNREAD = "Read it all"


class ApprovalSheet(RequestSheet):
    def __init__(self, reception: "Reception", request: Record) -> None:
        super().__init__(reception, request, Reader(whole_input(request)))
        # After `A`, and until the very next key.
        self._confirming = False

    @property
    def _may_allow(self) -> bool:
        is_kept = self.request["input"] is not None
        return is_kept and self.reader.all_shown and self.hands.are_still

    def agreeing_buttons(self) -> list[Button]:
        if not (label := self.choices.get("allow")):
            return []
        # As wide in each state, so that the other buttons stay where they are.
        cells = max(len(label), len(_UNREAD))
        if self._confirming:
            return [Button("enter", "Enter", "Confirm".ljust(cells - 4), self._allow, "accent")]
        if not self.reader.all_shown:
            return [Button("a", "▼", _UNREAD.ljust(cells), None)]
        confirm = self._ask_to_confirm if self._may_allow else None
        return [Button("a", "A", label.ljust(cells), confirm, "working", on_tap=self._allow)]

    def remark(self) -> tuple[str, str]:
        if self._confirming and "allow" in self.choices:
            return f"{self.choices['allow']}? Enter confirms, and any other key does not.", "accent"
        return super().remark()

    def press(self, key: str, character: str | None) -> None:
        if self._confirming and key != "enter":
            self._confirming = False
            self.hands.move()
        else:
            super().press(key, character)

    def scroll(self, rows: int) -> None:
        self._confirming = False
        super().scroll(rows)

    def paste(self, text: str) -> None:
        self._confirming = False
        super().paste(text)

    def tap(self, x: int, y: int) -> None:
        super().tap(x, y)
        self._confirming = False

    def _ask_to_confirm(self) -> None:
        self._confirming, self.trouble = True, ""

    def _allow(self) -> None:
        self._confirming = False
        if "allow" in self.choices:
            self.decide("allow")
