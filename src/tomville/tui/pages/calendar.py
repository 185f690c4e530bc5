"""The calendar: a month at a glance, the agenda from the chosen day, and the chosen item's details."""

from datetime import date, timedelta
from functools import partial
from typing import TYPE_CHECKING

from dateutil.relativedelta import relativedelta

from tomville.base import clock, dates
from tomville.base.text import clean
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Ink, Pieces
from tomville.tui.pages import agenda
from tomville.tui.pages.agenda import Item
from tomville.tui.pages.chooser import Chooser
from tomville.tui.pages.flowing import flowed, labelled
from tomville.tui.pages.month import days_around, draw_month
from tomville.tui.pages.page import Page
from tomville.tui.pages.scroller import Scroller
from tomville.tui.pages.sketch import Sketch, below, inset
from tomville.tui.sheets.frame import Button
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_MOST_OCCURRENCES = 5000
_MOST_A_DAY = 3
# The agenda runs on past the month, so that its last day too has something ahead.
_DAYS_BEYOND = 14
_ROOM_FOR_DETAILS = 24
_ROOM_FOR_TALL_DAYS = 40
# A title, facts and a text.
Details = tuple[str, tuple[tuple[str, str], ...], str]


class Calendar(Page):
    topics = ("calendar.", "schedule.")

    def __init__(self, reception: "Reception") -> None:
        super().__init__(reception)
        self._day = agenda.today()
        # None until the month has been read.
        self._days: dict[date, list[Item]] | None = None
        self._items: dict[str, Item] = {}
        self._list = Chooser(self._item_chosen)
        self._details = Scroller(_rows_of)
        self._described_key = ""
        self._shows_details = False
        # The scheduled message that a second key would cancel.
        self._to_cancel = ""

    @property
    def _item(self) -> Item | None:
        return self._items.get(self._list.chosen)

    @property
    def _last(self) -> date:
        return days_around(self._day)[-1] + timedelta(days=_DAYS_BEYOND)

    def load(self) -> None:
        first = days_around(self._day)[0]
        days = [first + timedelta(days=ahead) for ahead in range((self._last - first).days + 1)]
        self.fetch(
            "calendar list",
            partial(self._listed, days),
            since=clock.stamp(agenda.midnight(days[0])),
            until=clock.stamp(agenda.midnight(days[-1] + timedelta(days=1)) - 1),
            per_day=_MOST_A_DAY,
            disabled=True,
            limit=_MOST_OCCURRENCES,
        )

    def buttons(self) -> list[Button]:
        item = self._item
        if item and item.id == self._to_cancel:
            cancel = partial(self._change, "scheduled cancel", item.id)
            return [
                # Long enough to lie where X was, so that a double tap cancels nothing.
                Button("escape", "Esc", "no, keep it for its time", partial(self._ask_to_cancel, "")),
                Button("y", "Y", "cancel it", cancel, "blocked"),
            ]
        if self._shows_details:
            return [self._switch(item), self.back_button(self._toggle_details)]
        return [
            Button("enter", "Enter", "details", self._toggle_details if item else None),
            self._switch(item),
            Button("t", "T", "today", partial(self._go_to, agenda.today())),
            self.back_button(),
        ]

    def move(self, key: str, character: str | None) -> None:
        if self._shows_details:
            self._details.press(key)
        elif key in ("left", "right"):
            self._go_to(self._day + timedelta(days=1 if key == "right" else -1))
        elif key in ("pageup", "pagedown"):
            self._turn_month(1 if key == "pagedown" else -1)
        elif self._item:
            self._list.press(key)
        elif key == "up" and self._items:
            self._list.choose(self._list.keys[-1])

    def scroll(self, rows: int) -> None:
        self.move("down" if rows > 0 else "up", None)

    def draw_body(self, sketch: Sketch, area: Rect) -> None:
        if self._shows_details and self._item:
            self._draw_details(sketch, area, self._item)
            return
        weeks = len(days_around(self._day)) // 7
        if self.is_wide:
            month = area._replace(width=area.width - max(40, min(58, area.width // 3)))
            rest = area._replace(x=month.right, width=area.width - month.width)
        else:
            month = area._replace(height=2 + weeks * (2 if area.height >= _ROOM_FOR_TALL_DAYS else 1))
            rest = below(area, month.height)
        self._draw_month(sketch, month)
        if self._item and rest.height >= _ROOM_FOR_DETAILS:
            rest, details = rest._replace(height=rest.height * 3 // 5), below(rest, rest.height * 3 // 5)
            sketch.spot(details, self._toggle_details)
            self._draw_details(sketch, details, self._item)
        self._draw_agenda(sketch, rest)

    def _draw_month(self, sketch: Sketch, area: Rect) -> None:
        look, x = sketch.look, area.right - 1
        sketch.heading(area, f"{self._day:%B %Y}")
        for label, step in ((" PgDn ▸ ", 1), (" ◂ PgUp ", -1)):
            place = Rect(x - len(label), area.y, len(label), 1)
            sketch.row(place, [(label, look.ink("text", bold=True))])
            sketch.spot(place, partial(self._turn_month, step))
            x = place.x - 1
        draw_month(sketch, inset(below(area, 1)), self._day, self._days or {}, self._go_to)

    def _draw_agenda(self, sketch: Sketch, area: Rect) -> None:
        look, items = sketch.look, list(self._items.values())
        sketch.heading(area, "Agenda")
        if not self._item:
            if self._days is not None:
                nothing = f"Nothing from {self._day.day} {self._day:%b} to {self._last.day} {self._last:%b}."
                sketch.placeholder(below(area, 1), nothing, "`tmv calendar create` adds an event.")
            return

        def draw_item(place: Rect, at: int) -> None:
            item, dim = items[at], look.ink("dim")
            is_first = place.y == area.y + 1 or item.day != items[at - 1].day
            day = "Today" if item.day == agenda.today() else f"{item.day:%a} {item.day.day}"
            if item.day.month != self._day.month and day != "Today":
                day = f"{item.day.day} {item.day:%b}"
            more = f" +{item.record['more']}" if item.record.get("more") else ""
            pieces = [
                (
                    (day * is_first).ljust(7),
                    look.ink("accent" if item.day == self._day else "text", bold=True),
                ),
                ((item.time or "  -").ljust(6), dim),
                (f"{item.mark} ", Ink(item.colour(look))),
                (item.title, dim if item.is_off else look.ink("text")),
            ]
            aside = "off" if item.is_off else more or (item.for_whom[:14] if place.width > 44 else "")
            sketch.row(place, pieces, [(aside, dim)] if aside else [])

        self._list.draw(sketch, below(area, 1), 1, draw_item, self._tapped)

    def _draw_details(self, sketch: Sketch, area: Rect, item: Item) -> None:
        sketch.heading(area, f"{'Scheduled message' if item.is_message else 'Event'} {item.id}")
        self._details.draw(sketch, below(area, 1))

    def _switch(self, item: Item | None) -> Button:
        if item and item.is_message:
            return Button("x", "X", "cancel it", partial(self._ask_to_cancel, item.id))
        verb = "enable" if item and item.is_off else "disable"
        return Button("e", "E", verb, partial(self._change, f"calendar {verb}", item.id) if item else None)

    def _listed(self, days: list[date], events: list[Record]) -> None:
        if len(events) == _MOST_OCCURRENCES:
            self.trouble = (
                f"Too many events to show: none after {clock.local(events[-1]['start'])} is listed."
            )
        self.fetch("scheduled list", partial(self._show, days, events), limit=0)

    def _show(self, days: list[date], events: list[Record], messages: list[Record]) -> None:
        self._days = agenda.by_day(days, events, messages)
        self._items = {item.key: item for items in self._days.values() for item in items}
        self._list.keys = list(self._items)
        if not self._item or self._item.day != self._day:
            self._choose_first()
        self._describe()

    def _choose_first(self) -> None:
        """The first item on or after the chosen day. With none, nothing is chosen."""
        first = next((key for key, item in self._items.items() if item.day >= self._day), "")
        if first != self._list.chosen:
            self._list.chosen, self._shows_details = first, False
            self._list.bring_to_top()
            self._details.go_to(0)

    def _describe(self) -> None:
        if (item := self._item) and item.is_message:
            self._details.blocks = [("", tuple(agenda.facts_of(item)), item.record["text"])]
        elif item:
            if self._described_key != item.key:
                self._details.blocks = [(item.title, tuple(agenda.facts_of(item)), "")]
            self.fetch("calendar show", partial(self._described, item), id=item.id)
        self._described_key = self._list.chosen

    def _described(self, item: Item, event: Record) -> None:
        if item == self._item:
            times = {"Next": event["next"], "Last": event["last"]}
            shown = [
                (name, dates.shown(clock.seconds_of(at), event["timezone"]))
                for name, at in times.items()
                if at
            ]
            facts = (*agenda.facts_of(item), *shown * bool(event["every"]))
            self._details.blocks = [(item.title, facts, event["description"])]

    def _item_chosen(self) -> None:
        if item := self._item:
            self._set_day(item.day)
        self._details.go_to(0)
        self._describe()

    def _go_to(self, day: date) -> None:
        if day.year in dates.YEARS[1:-1]:
            self._set_day(day)
            self._choose_first()
            self._describe()

    def _set_day(self, day: date) -> None:
        before, self._day, self._to_cancel = self._day, day, ""
        if (before.year, before.month) != (day.year, day.month):
            self.reload()

    def _turn_month(self, step: int) -> None:
        self._go_to(self._day + relativedelta(months=step))

    def _tapped(self, key: str) -> None:
        if key == self._list.chosen:
            self._toggle_details()
        else:
            self._list.choose(key)

    def _toggle_details(self) -> None:
        self._shows_details = not self._shows_details

    def _ask_to_cancel(self, message_id: str) -> None:
        self._to_cancel = message_id

    def _change(self, action: str, item_id: str) -> None:
        self._to_cancel = ""
        self.carry_out(action, lambda _: self.reload(), id=item_id)


def _rows_of(details: Details, columns: int, look: Look) -> list[Pieces]:
    title, facts, text = details
    rows: list[Pieces] = [*flowed([(title, look.ink("text", bold=True))], columns)] if title else []
    rows += labelled(facts, columns, look)
    return [*rows, [], *flowed([(clean(text), look.ink("text"))], columns)] if text else rows
