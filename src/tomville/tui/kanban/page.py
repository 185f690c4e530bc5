"""The board's keys and taps, and how its parts share the screen."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tomville.apps.board.branches import Branch
from tomville.apps.tasks import mirroring
from tomville.base.text import one_line
from tomville.boards.words import COLUMNS, PRIORITIES
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Pieces, Stamp
from tomville.store.database import Row
from tomville.tui.kanban import cards, details
from tomville.tui.kanban.dialogs import Choice, Details, Dialog, Question
from tomville.tui.kanban.lanes import Lanes
from tomville.tui.pages.page import Page
from tomville.tui.pages.sketch import Sketch, below, inset
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_ACROSS = {"left": -1, "shift+tab": -1, "right": 1, "tab": 1}
_DOWN = {"up": -1, "down": 1, "home": -(10**9), "end": 10**9}
_PAGES = {"pageup": -1, "pagedown": 1, "space": 1}
_SHIFTS = {"shift+left": -1, "shift+right": 1}
_NOBODY = "(nobody)"
_BRANCHES_SECONDS = 15
_ROOM_FOR_A_PREVIEW = 24


class Board(Page):
    topics = ("task.", "board.")

    def __init__(self, reception: "Reception") -> None:
        super().__init__(reception)
        self.dialog: Dialog | None = None
        self._store = reception.ctx.store
        self._remarks = mirroring.remarks(reception.ctx)
        self._lanes = Lanes(self._store)
        self._branches: dict[str, Branch] = {}
        self._branches_age = float(_BRANCHES_SECONDS)
        self._cards_a_page = 1

    def buttons(self) -> list[Button]:
        return [
            Button("enter", "Enter", "details", self._open_details if self._lanes.task else None),
            *self.card_buttons(),
            Button("plus", "+", "new", self._ask_for_title),
            Button("slash", "/", "find", self._ask_for_search),
            self.back_button(partial(self._lanes.search, "") if self._lanes.only.search else None),
        ]

    def card_buttons(self) -> list[Button]:
        task = self._lanes.task
        is_open = task and task["column"] != "done"
        offered: list[tuple[str, str, Callable[[Row], None], object]] = [
            ("m", "move", self._ask_for_column, task),
            ("a", "assign", self._ask_for_agent, is_open),
            ("p", "priority", self._ask_for_priority, is_open),
            ("w", "note", self._ask_for_note, task),
            ("x", "unblock" if task and task["blocked"] else "block", self._toggle_block, is_open),
        ]
        return [
            Button(key, key.upper(), label, partial(act, task) if task and applies else None)
            for key, label, act, applies in offered
        ]

    def load(self) -> None:
        self._remarks = mirroring.remarks(self.reception.ctx)
        self._lanes.reload()

    def tick(self, seconds: float) -> bool:
        """A commit leaves no event, so git is asked now and then while there is work to review."""
        self._branches_age += seconds
        if self._lanes.sizes["review"] and self._branches_age >= _BRANCHES_SECONDS and not self.is_fetching:
            self._branches_age = 0
            self.fetch("board branches", self._keep_branches)
        return super().tick(seconds)

    def close(self) -> None:
        """The page is kept, and by the time it is opened again the branches will have moved on."""
        self._branches_age = _BRANCHES_SECONDS
        super().close()

    def press(self, key: str, character: str | None) -> None:
        if self.busy and key != "escape":
            return
        if self.dialog:
            self.trouble = ""
            self.dialog.press(key, character)
        else:
            super().press(key, character)

    def move(self, key: str, character: str | None) -> None:
        task = self._lanes.task
        if key in _ACROSS:
            self._lanes.step_across(_ACROSS[key])
        elif key in _DOWN or key in _PAGES:
            self._lanes.step_down(_DOWN.get(key) or _PAGES[key] * self._cards_a_page)
        elif (
            task
            and key in _SHIFTS
            and 0 <= (at := COLUMNS.index(task["column"]) + _SHIFTS[key]) < len(COLUMNS)
        ):
            self._change("task move", task, column=COLUMNS[at])

    def scroll(self, rows: int) -> None:
        if self.dialog:
            self.dialog.scroll(rows)
        else:
            self._lanes.step_down(1 if rows > 0 else -1)

    def paste(self, text: str) -> None:
        if self.dialog and not self.busy:
            self.dialog.paste(text)

    def tap(self, x: int, y: int) -> None:
        if self.dialog and not self.busy:
            self.trouble = ""
            self.dialog.tap(x, y)
        elif not self.busy:
            super().tap(x, y)

    def draw(self, within: Rect, look: Look) -> list[Stamp]:
        stamps = super().draw(within, look)
        if self.dialog:
            self.dialog.trouble = self.trouble
            stamps += self.dialog.draw(within, look)
        return stamps

    def draw_body(self, sketch: Sketch, area: Rect) -> None:
        sketch.row(inset(area), self._headline(sketch.look))
        area = inset(below(area, 1))
        if area.height >= _ROOM_FOR_A_PREVIEW:
            title = one_line(self._lanes.task["id"]) if self._lanes.task else "No card"
            # The columns keep a whole number of cards, and the preview has the rest.
            height = cards.height_for(cards.cards_in(area.height * 3 // 4))
            details.draw_preview(sketch, below(area, height), title, *self._details())
            sketch.spot(below(area, height), self._open_details)
            area = area._replace(height=height)
        self._cards_a_page = cards.cards_in(area.height)
        cards.draw_columns(sketch, area, self._lanes, self._branches, self._tapped)

    def _headline(self, look: Look) -> Pieces:
        if search := self._lanes.only.search:
            return [(f'Cards with "{one_line(search)}"', look.ink("accent"))]
        return [(one_line(remark), look.ink("unknown")) for remark in self._remarks[:1]]

    def _details(self) -> tuple[list[Paragraph], list[Paragraph]]:
        if not (task := self._lanes.task):
            return [], []
        return details.facts(self._store, task, self._branches), details.notes(self._store, task)

    def _keep_branches(self, branches: list[Branch]) -> None:
        self._branches = {branch["agent"]: branch for branch in branches}

    def _tapped(self, column: str, position: int | None) -> None:
        before = self._lanes.task
        self._lanes.go_to(column, position)
        if position is not None and before and self._lanes.task == before:
            self._open_details()

    def _open_details(self) -> None:
        if task := self._lanes.task:
            facts, notes = self._details()
            self.dialog = Details(self, task["id"], [*facts, Paragraph(""), *notes])

    def _ask_for_title(self) -> None:
        def add(title: str) -> None:
            self._lanes.search("")
            self.carry_out("task new", self._changed, title=title)

        self.dialog = Question(self, "New task", "What is to be done?", add)

    def _ask_for_search(self) -> None:
        def search(text: str) -> None:
            self.dialog = None
            self._lanes.search(text)

        label = "Text in a card's id, title or details"
        self.dialog = Question(self, "Find", label, search, self._lanes.only.search or "")

    def _ask_for_column(self, task: Row) -> None:
        following = COLUMNS[(COLUMNS.index(task["column"]) + 1) % len(COLUMNS)]
        self.dialog = Choice(
            self,
            f"Move {task['id']}",
            list(COLUMNS),
            following,
            lambda to: self._change("task move", task, column=to),
        )

    def _ask_for_agent(self, task: Row) -> None:
        def assign(name: str) -> None:
            if name == _NOBODY:
                self._change("task release", task)
            else:
                self._change("task give", task, agent=name, tell=name != task["agent"])

        # Other machines share only a board on GitHub.
        is_shared = self.status["board"] == "github"
        agents = [agent["name"] for agent in self.status["agents"] if is_shared or not agent["machine"]]
        names = [*agents, self.status["owner"], _NOBODY]
        self.dialog = Choice(
            self, f"Give {task['id']} to an agent, and tell it", names, task["agent"], assign
        )

    def _ask_for_priority(self, task: Row) -> None:
        def choose(priority: str) -> None:
            self._change("task edit", task, priority=priority)

        self.dialog = Choice(self, f"Priority of {task['id']}", list(PRIORITIES), task["priority"], choose)

    def _ask_for_note(self, task: Row) -> None:
        self.dialog = Question(
            self, f"Note on {task['id']}", "", lambda text: self._change("task note", task, text=text)
        )

    def _toggle_block(self, task: Row) -> None:
        def block(reason: str) -> None:
            self._change("task block", task, reason=reason)

        if task["blocked"]:
            self._change("task unblock", task)
        else:
            self.dialog = Question(self, f"Block {task['id']}", "What is it stuck on?", block)

    def _change(self, action: str, task: Row, **values: object) -> None:
        self.carry_out(action, self._changed, id=task["id"], **values)

    def _changed(self, card: Record) -> None:
        self.dialog = None
        self._lanes.reload(follow=card["id"])
