"""The docs: their list, one of them to read, and who changed what in it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tomville.base import clock
from tomville.base.text import clean, one_line
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Ink, Pieces
from tomville.tui.pages.chooser import Chooser
from tomville.tui.pages.markdown import rendered, verbatim
from tomville.tui.pages.page import Page
from tomville.tui.pages.parts import Part, lines_in_parts, markdown_in_parts
from tomville.tui.pages.people import ago
from tomville.tui.pages.scroller import Scroller
from tomville.tui.pages.sketch import Sketch, below, list_and_rest
from tomville.tui.sheets.frame import Button
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_MOST_DOCS = 500
_MOST_CHANGES = 200
_DIFF_COLOURS = {"+": "working", "-": "blocked", "@": "done"}
_VERBS = {"new": "created it", "edit": "edited", "revert": "reverted it", "resolve": "resolved conflicts"}


class Docs(Page):
    topics = ("doc.changed",)

    def __init__(self, reception: "Reception") -> None:
        super().__init__(reception)
        # None until they have been read.
        self._docs: dict[str, Record] | None = None
        self._doc: Record | None = None
        self._log: dict[str, Record] | None = None
        self._diff_of = ""
        self._list, self._changes = Chooser(self._open_doc), Chooser(self._load_diff)
        self._text, self._diff = Scroller(rendered), Scroller(_diff_rows)
        self._is_reading = self._shows_history = False

    def load(self) -> None:
        self.fetch("doc list", self._listed, dir=".", limit=_MOST_DOCS)

    def buttons(self) -> list[Button]:
        has_doc = bool(self._list.chosen)
        history = Button(
            "h", "H", "text" if self._shows_history else "history", self._toggle_history if has_doc else None
        )
        if not self._is_reading:
            return [
                Button("enter", "Enter", "read", self._read if has_doc else None),
                history,
                self.back_button(),
            ]
        return [
            Button("space", "Space", "more", partial(self._in_view.turn, 1)),
            history,
            *(self._steps() if self._shows_history else [Button("tab", "Tab", "next", self._list.cycle)]),
            self.back_button(self._leave_doc),
        ]

    def move(self, key: str, character: str | None) -> None:
        if self._is_reading or (self.is_wide and key in ("pageup", "pagedown", "space")):
            self._in_view.press(key)
        else:
            self._list.press(key)

    def scroll(self, rows: int) -> None:
        if self._is_reading or self.is_wide:
            self._in_view.scroll(rows)
        else:
            self._list.scroll(rows)

    def draw_body(self, sketch: Sketch, area: Rect) -> None:
        if self._docs is None:
            sketch.placeholder(area, "" if self.trouble else "Looking for docs…")
        elif not self._docs:
            hint = 'tmv doc new notes/plan.md --title "Plan"'
            sketch.placeholder(area, "There are no docs yet.", "You or an agent can start one:", hint)
        elif self.is_wide:
            listed, rest = list_and_rest(sketch, area)
            self._draw_list(sketch, listed, list(self._docs.values()))
            self._draw_doc(sketch, rest)
        elif self._is_reading:
            self._draw_doc(sketch, area)
        else:
            self._draw_list(sketch, area, list(self._docs.values()))

    @property
    def _in_view(self) -> Scroller[str] | Scroller[Part]:
        return self._diff if self._shows_history else self._text

    def _steps(self) -> list[Button]:
        at, step = self._changes.position, self._changes.step
        return [
            Button("left", "←", "older", partial(step, 1) if at + 1 < len(self._changes.keys) else None),
            Button("right", "→", "newer", partial(step, -1) if at else None),
        ]

    def _draw_list(self, sketch: Sketch, area: Rect, docs: Sequence[Record]) -> None:
        look = sketch.look
        count = f"the first {len(docs)}" if len(docs) == _MOST_DOCS else len(docs)
        sketch.heading(area, "Docs", [(str(count), look.ink("dim"))], lit=not self._is_reading)

        def draw_entry(place: Rect, at: int) -> None:
            doc = docs[at]
            title = one_line(doc["title"][:200]) or doc["path"].rpartition("/")[2]
            sketch.row(place, [(title, look.ink("text", bold=True))], [(ago(doc["time"]), look.ink("dim"))])
            by = one_line(doc["by"], 40).removesuffix(" (editor)")
            aside = (
                ("conflicted", look.ink("blocked"))
                if doc["conflicted"]
                else (by, Ink(look.colour(by, "dim")))
            )
            has_room = doc["conflicted"] or len(doc["path"]) + len(by) < place.width
            sketch.row(below(place, 1), [(doc["path"], look.ink("dim"))], [aside] * has_room)

        self._list.draw(sketch, below(area, 1), 2, draw_entry, self._tapped)

    def _draw_doc(self, sketch: Sketch, area: Rect) -> None:
        look, doc = sketch.look, self._doc
        aside = [(doc["version"], look.ink("dim"))] if doc and self.is_wide else []
        if doc and doc["conflicted"]:
            aside = [(" conflicted ", look.chip(look.theme["blocked"], bold=True))]
        sketch.heading(area, self._list.chosen, aside, lit=self._is_reading)
        sketch.spot(area, self._read)
        area = below(area, 1)
        if self._shows_history:
            self._draw_history(sketch, area)
        elif doc and not self._text.blocks:
            sketch.placeholder(area, "This doc is empty.")
        else:
            self._text.draw(sketch, area._replace(x=area.x + self.is_wide, width=area.width - self.is_wide))

    def _draw_history(self, sketch: Sketch, area: Rect) -> None:
        if not self._log:
            if self._log is not None:
                sketch.placeholder(area, "No changes yet.", "They are logged from now on.")
            return
        look, changes = sketch.look, list(self._log.values())

        def draw_change(place: Rect, at: int) -> None:
            change = changes[at]
            section = f" › {one_line(change['section'], 200)}" if change["section"] else ""
            who = (one_line(change["who"], 60), Ink(look.colour(change["who"]), bold=True))
            what = (f" {_VERBS.get(change['op'], 'edited')}{section}", look.ink("text"))
            sketch.row(place, [who, what], [(clock.local(change["time"]), look.ink("dim"))])

        rows = min(len(changes), max(3, area.height // 4))
        self._changes.draw(sketch, area._replace(height=rows), 1, draw_change, self._changes.choose)
        change, rest = self._log[self._changes.chosen], below(area, rows)
        sketch.heading(rest, one_line(f"{change['before'] or 'nothing'} → {change['after']}", 40), lit=False)
        self._diff.draw(sketch, below(rest, 1))

    def _listed(self, docs: list[Record]) -> None:
        self._docs, before = {doc["path"]: doc for doc in docs}, self._list.chosen
        self._list.offer(list(self._docs))
        self._is_reading &= bool(docs)
        if docs and self._list.chosen != before:
            self._open_doc()
        elif docs and (not self._doc or self._doc["version"] != self._docs[before]["version"]):
            self._load_doc()

    def _open_doc(self) -> None:
        self._doc, self._log, self._diff_of = None, None, ""
        self._text.blocks = self._diff.blocks = ()
        self._text.go_to(0)
        self._changes.offer([])
        self._load_doc()

    def _load_doc(self) -> None:
        self.fetch("doc read", self._show_doc, path=self._list.chosen)
        if self._shows_history:
            self._load_log()

    def _show_doc(self, doc: Record) -> None:
        self._doc, self._text.blocks = doc, list(markdown_in_parts(_with_plain_ends(doc["text"])))

    def _load_log(self) -> None:
        path = self._list.chosen
        self.fetch("doc log", partial(self._logged, path), path=path, limit=_MOST_CHANGES)

    def _logged(self, path: str, log: list[Record]) -> None:
        if path == self._list.chosen:
            changes = [each for each in reversed(log) if each["op"] != "seen"]
            self._log = {f"{each['time']} {each['before']} {each['after']}": each for each in changes}
            self._changes.offer(list(self._log))
            self._load_diff()

    def _load_diff(self) -> None:
        if self._log and self._diff_of != self._changes.chosen:
            self._diff_of, self._diff.blocks = self._changes.chosen, ()
            change = self._log[self._diff_of]
            show = partial(self._show_diff, self._diff_of)
            self.fetch(
                "doc diff", show, path=self._list.chosen, since=change["before"], until=change["after"]
            )

    def _show_diff(self, change: str, result: Record) -> None:
        if change == self._diff_of:
            # Its first two lines name the file, as the headings above it do.
            lines = _with_plain_ends(result["diff"]).split("\n", 2)
            self._diff.blocks = list(lines_in_parts(lines[-1] or " No line changed."))
            self._diff.go_to(0)

    def _toggle_history(self) -> None:
        self._shows_history, self._is_reading = not self._shows_history, True
        if self._shows_history:
            self._load_log()

    def _read(self) -> None:
        self._is_reading = True

    def _leave_doc(self) -> None:
        self._is_reading = self._shows_history = False

    def _tapped(self, path: str) -> None:
        self._list.choose(path)
        self._read()


def _with_plain_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _diff_rows(text: str, columns: int, look: Look) -> list[Pieces]:
    """A line's sign stands apart from its text, so that a wrapped row cannot pass for a line."""
    rows: list[Pieces] = []
    for line in text.removesuffix("\n").split("\n"):
        sign, ink = line[:1], look.ink(_DIFF_COLOURS.get(line[:1], "dim"))
        mark, rest = (sign, line[1:]) if sign in ("+", "-", " ") else (" ", line)
        for at, row in enumerate(verbatim(clean(rest).replace("\n", " "), columns - 2, ink)):
            rows.append([("↪ " if at else f"{mark} ", ink), *row])
    return rows
