"""What every full screen has: tabs, a bar of keys, a way to Needs you, and news of the ville."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.staging.look import Look, Record
from tomville.staging.rooms import HERE, Room, rooms_of
from tomville.staging.stamps import Stamp, cells_of
from tomville.tui.bars import title_bar
from tomville.tui.needs_panel import colour_of_all
from tomville.tui.pages.key_rows import key_rows
from tomville.tui.pages.sketch import Sketch, below, inset
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Reader
from tomville.tui.sheets.sheet import Sheet
from tomville.tui.sheets.wrapping import wrapped
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

# Under this, a page shows its list or what is chosen in it, and not both.
_WIDE = 76
_SMALLEST = 30, 12
_MOST_EVENTS = 200
# Ages grow, and files are saved, with no event to say so.
_STALE_SECONDS = 30.0
_MOST_TROUBLE_ROWS = 3


class Page(Sheet):
    is_page = True
    # The beginnings of the types of event after which it loads again.
    topics: tuple[str, ...] = ()

    def __init__(self, reception: "Reception") -> None:
        super().__init__(reception, "", Reader([]))
        self.status: Record = reception.status
        self.is_wide = True
        self._seq: int | None = None
        self._age = 0.0
        self._selected = ""
        # For each action under way, the call that is to follow it.
        self._fetching: dict[str, Callable[[], None] | None] = {}

    def load(self) -> None:
        """Reads what it shows."""

    def turn_to(self, agent: str) -> None:
        """Called on opening, if another agent has been selected in the office."""

    def draw_body(self, sketch: Sketch, area: Rect) -> None:
        raise NotImplementedError

    def move(self, key: str, character: str | None) -> None:
        """Takes a key that no button has."""

    def follow(self, status: Record) -> None:
        self.status, since, self._seq = status, self._seq, status["seq"]
        if since is None or self._has_news(since):
            self.reload()
        if self._selected != self.reception.selected:
            self._selected = self.reception.selected
            self.turn_to(self._selected)

    def tick(self, seconds: float) -> bool:
        self._age += seconds
        if is_stale := self._age >= _STALE_SECONDS:
            self.reload()
        return is_stale

    def reload(self) -> None:
        self._age = 0.0
        try:
            self.load()
        except Problem as problem:
            self.trouble = problem.message

    def fetch(self, action: str, then: Callable[[Any], None], **values: object) -> None:
        """Reads off the thread that draws. Of the calls that pile up behind a slow one, the last counts."""
        if action in self._fetching:
            self._fetching[action] = partial(self.fetch, action, then, **values)
            return

        def ended(hear: Callable[[Any], None], outcome: object) -> None:
            if newer := self._fetching.pop(action):
                newer()
            else:
                hear(outcome)
                self.reception.redraw()

        self._fetching[action] = None
        self.reception.actions.start(action, partial(ended, then), partial(ended, self.complain), **values)

    @property
    def is_fetching(self) -> bool:
        return bool(self._fetching)

    def room_of(self, agent: Record) -> Room:
        return rooms_of(self.status)[agent["machine"] or HERE]

    def complain(self, trouble: str) -> None:
        self.trouble = trouble

    def close(self) -> None:
        self._seq = None
        super().close()

    def back_button(self, act: Callable[[], None] | None = None) -> Button:
        return Button("escape", "Esc", "back" if act else "office", act or self.close)

    def press(self, key: str, character: str | None) -> None:
        self.trouble = ""
        tabs = [tab._replace(act=tab.act or self.close) for tab in self._tabs()]
        offered = [*self._all_buttons(), *(() if self.field else (*tabs, Button("q", "Q", "", self.close)))]
        if not (button := next((button for button in offered if button.answers_to(key)), None)):
            self.move(key, character)
        elif button.act:
            button.act()

    def tap(self, x: int, y: int) -> None:
        self.trouble = ""
        super().tap(x, y)

    def draw(self, within: Rect, look: Look) -> list[Stamp]:
        sketch = Sketch(look)
        sketch.fill(within, "panel")
        self.is_wide = within.width >= _WIDE
        if within.width < _SMALLEST[0] or within.height < _SMALLEST[1]:
            sketch.placeholder(within, "The window is too small for this.", "Esc or a tap goes back.")
            sketch.spot(within, self.close)
        else:
            self._draw_tabs(sketch, within._replace(height=1))
            body = key_rows(sketch, below(within, 1), self._all_buttons())
            self.draw_body(sketch, self._draw_trouble(sketch, body))
        if self.status["needs_you"]:
            # The title bar, which tells of it.
            sketch.spot(Rect(within.x, 0, within.width, within.y), self._answer)
        for target in title_bar(within.width, self.status, look)[1]:
            if target.action == "open_ladder":
                sketch.spot(target.area, self.reception.open_ladder)
        self._spots = sketch.spots
        return sketch.stamps

    def _has_news(self, since: int) -> bool:
        if self.status["seq"] - since > _MOST_EVENTS:
            return True
        events = self.reception.read("log", since=since, limit=_MOST_EVENTS)
        return any(event["type"].startswith(self.topics) for event in events)

    def _answer(self) -> None:
        self.reception.open_need(0)

    def _all_buttons(self) -> list[Button]:
        buttons = self.buttons()
        if not (needs := self.status["needs_you"]):
            return buttons
        is_taken = self.field or any(button.answers_to("n") for button in buttons)
        key, shown = ("ctrl+n", "^N") if is_taken else ("n", "N")
        return [*buttons, Button(key, shown, "answer", self._answer, colour_of_all(needs))]

    def _tabs(self) -> list[Button]:
        """Its own cannot be pressed."""
        own = f"{type(self).__module__}:{type(self).__name__}"
        return [
            Button(
                key.shown.lower(),
                key.shown,
                key.word,
                None if key.maker == own else self._switch_to(key.maker),
            )
            for key in self.reception.keys
            if key.maker
        ]

    def _switch_to(self, maker: str) -> Callable[[], None]:
        def switch() -> None:
            self.close()
            self.reception.open_page(maker)

        return switch

    def _draw_tabs(self, sketch: Sketch, area: Rect) -> None:
        look, tabs = sketch.look, self._tabs()
        sketch.fill(area, "bar")
        # In a narrow window the letters go, and the words stay to be tapped.
        has_letters = sum(tab.cells for tab in tabs) <= area.width
        x = area.x
        for tab in tabs:
            letter, word = f" {tab.shown}" * has_letters, f" {tab.label.capitalize()} "
            if tab.act:
                pieces = [(letter, look.ink("accent", bold=True)), (word, look.ink("dim"))]
            else:
                pieces = [(letter + word, look.chip(look.theme["wall"], bold=True))]
            place = Rect(x, area.y, min(cells_of(pieces), max(0, area.right - x)), 1)
            sketch.row(place, pieces)
            if tab.act:
                sketch.spot(place, tab.act)
            x = place.right + has_letters

    def _draw_trouble(self, sketch: Sketch, area: Rect) -> Rect:
        lines = wrapped(one_line(self.trouble, 400), area.width - 4)
        rows = [row for row in islice(lines, _MOST_TROUBLE_ROWS) if row]
        ink = sketch.look.ink("blocked", bold=True)
        rest = area._replace(height=area.height - len(rows))
        marked = ([(f"{' ' if at else '!'} {row}", ink)] for at, row in enumerate(rows))
        sketch.rows(inset(below(area, rest.height)), marked)
        return rest
