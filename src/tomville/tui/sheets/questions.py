"""An agent's questions, one to a page."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.staging.look import Record
from tomville.tui.sheets.field import Field
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.request import RequestSheet
from tomville.tui.sheets.request_input import paragraphs_of

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class _Page:
    """One question, and its answer so far. Nothing is chosen until the owner chooses it."""

    def __init__(self, question: Record, more: list[Paragraph]) -> None:
        self.header: str = question["header"]
        self.is_multiple: bool = question["multi"]
        self.labels: list[str] = [option["label"] for option in question["options"]]
        self.typed = Field("Your answer")
        self._picked: set[int] = set()
        self._options: list[Paragraph] = []
        paragraphs = [Paragraph(question["question"], bold=True)] if self.labels or not more else []
        for at, option in enumerate(question["options"]):
            pick = partial(self.pick, at)
            self._options.append(Paragraph(option["label"], on_tap=pick))
            paragraphs += [Paragraph(""), self._options[-1]]
            if option["description"]:
                paragraphs.append(Paragraph(option["description"], "dim", mark=" " * 7, on_tap=pick))
        self._mark_options()
        self.reader = Reader(paragraphs + more)

    @property
    def answer(self) -> str:
        picked, typed = [self.labels[at] for at in sorted(self._picked)], self.typed.text.strip()
        return ", ".join(filter(None, [*picked, typed])) if self.is_multiple else "".join(picked) or typed

    def pick(self, at: int) -> None:
        self._picked = self._picked ^ {at} if self.is_multiple else {at}
        self._mark_options()

    def make_way_for_typing(self) -> None:
        if not self.is_multiple:
            self._picked = set()
            self._mark_options()

    def _mark_options(self) -> None:
        marks = ("[ ]", "[x]") if self.is_multiple else ("( )", "(•)")
        for at, option in enumerate(self._options):
            option.mark = f"{at + 1:<2} {marks[at in self._picked]} "


class QuestionSheet(RequestSheet):
    def __init__(self, reception: "Reception", request: Record) -> None:
        questions = request["questions"]
        # The pages stand in for a tool's parts of plain text, which repeat its questions.
        others = [part for part in request["parts"] if not request["tool"] or part["format"] != "text"]
        self._pages = [_Page(each, [] if at else paragraphs_of(others)) for at, each in enumerate(questions)]
        super().__init__(reception, request, self._pages[0].reader)
        self._turn_to(0)

    @property
    def _page(self) -> _Page:
        return self._pages[self._at]

    def agreeing_buttons(self) -> list[Button]:
        if "answer" not in self.choices:
            return []
        page, is_last = self._page, self._at == len(self._pages) - 1
        go_on = self._answer if is_last else partial(self._turn_to, self._at + 1)
        label = self.choices["answer"] if is_last else "Next question"
        is_ready = page.answer and page.reader.all_shown
        buttons = [Button("enter", "Enter", label, go_on if is_ready else None, "working")]
        if not self.field:
            buttons.append(Button("t", "T", "Type", self._type))
            if self._at:
                buttons.append(Button("b", "B", "Back", partial(self._turn_to, self._at - 1)))
        return buttons

    def remark(self) -> tuple[str, str]:
        page = self._page
        if self.busy or "answer" not in self.choices or self.field not in (None, page.typed):
            return super().remark()
        if page.answer and page.answer != (self.field and self.field.text.strip()):
            return f"Your answer: {page.answer}", "accent"
        how = f"Choose {'any' if page.is_multiple else 'one'} by number or with a tap, or type your own."
        return how if page.labels and not self.field else "", "dim"

    def press(self, key: str, character: str | None) -> None:
        numbers = [str(at + 1) for at in range(len(self._page.labels))]
        if (
            key in numbers
            and "answer" in self.choices
            and self.hands.have_paused
            and not (self.field or self.busy)
        ):
            self._page.pick(numbers.index(key))
        else:
            super().press(key, character)

    def _turn_to(self, at: int) -> None:
        self._at = at
        page, count = self._page, len(self._pages)
        self.reader = page.reader
        place = f"{at + 1} of {count}" if count > 1 else ""
        self.title = " · ".join(filter(None, (self.request["title"], place, page.header)))
        self.type_in(None if page.labels else page.typed)

    def _type(self) -> None:
        self._page.make_way_for_typing()
        self.type_in(self._page.typed)

    def _answer(self) -> None:
        self.decide("answer", answers=[page.answer for page in self._pages])
