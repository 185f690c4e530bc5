"""The small dialogs that lie over the board."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tomville.tui.sheets.field import Field
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.kanban.page import Board


class Dialog(Sheet):
    def __init__(self, over: "Board", title: str, paragraphs: list[Paragraph]) -> None:
        super().__init__(over.reception, title, Reader(paragraphs))
        self.over = over

    def close(self) -> None:
        self.over.dialog = None


class Details(Dialog):
    def buttons(self) -> list[Button]:
        return [*self.over.card_buttons(), self.close_button()]


class Question(Dialog):
    """What was typed stays until `answer` closes the dialog, so a failure loses none of it."""

    def __init__(
        self, over: "Board", title: str, label: str, answer: Callable[[str], None], text: str = ""
    ) -> None:
        super().__init__(over, title, [])
        self.field = self._box = Field(label)
        self._box.insert(text)
        self._answer = answer

    def buttons(self) -> list[Button]:
        return [
            Button("enter", "Enter", "OK", lambda: self._answer(self._box.text), "accent"),
            self.close_button(),
        ]


class Choice(Dialog):
    """By its number, by the arrows and Enter, or with a tap."""

    def __init__(
        self, over: "Board", title: str, options: list[str], current: str, choose: Callable[[str], None]
    ) -> None:
        self._rows = [Paragraph(option, on_tap=partial(choose, option)) for option in options]
        super().__init__(over, title, self._rows)
        self._choose = choose
        self._at = 0
        self._point_at(options.index(current) if current in options else 0)

    def buttons(self) -> list[Button]:
        chosen = partial(self._choose, self._rows[self._at].text)
        return [Button("enter", "Enter", "Choose", chosen, "accent"), self.close_button()]

    def press(self, key: str, character: str | None) -> None:
        if key in ("up", "down"):
            step = 1 if key == "down" else -1
            self._point_at(max(0, min(self._at + step, len(self._rows) - 1)))
            self.reader.scroll(step)
        elif key in [str(number) for number in range(1, len(self._rows) + 1)]:
            self._choose(self._rows[int(key) - 1].text)
        else:
            super().press(key, character)

    def _point_at(self, position: int) -> None:
        self._at = position
        for at, row in enumerate(self._rows):
            row.mark = f"{at + 1 if at < 9 else ' '} {'▶' if at == position else ' '} "
