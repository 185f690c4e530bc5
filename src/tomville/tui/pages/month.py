"""Draws a month, with as much of each day as there is room for."""

from calendar import Calendar
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial

from tomville.base.dates import WEEKDAYS
from tomville.staging.stamps import Ink, Piece
from tomville.tui.pages.agenda import Item, today
from tomville.tui.pages.sketch import Sketch, below
from tomville.world.geometry import Rect

_ROOM_FOR_TITLES = 10
_ROOM_FOR_TIMES = 18


def days_around(day: date) -> list[date]:
    """The whole weeks of its month, from Monday."""
    return list(Calendar().itermonthdates(day.year, day.month))


def draw_month(
    sketch: Sketch,
    area: Rect,
    chosen: date,
    items: Mapping[date, Sequence[Item]],
    on_tap: Callable[[date], None],
) -> None:
    days, look = days_around(chosen), sketch.look
    weeks, grid = len(days) // 7, below(area, 1)
    columns = area.width // 7
    left = area.x + (area.width - 7 * columns) // 2
    rows = max(1, grid.height // weeks)
    for column, name in enumerate(WEEKDAYS):
        place = area._replace(x=left + column * columns + 1, width=columns - 1)
        sketch.row(place, [(name[: 3 if place.width > 3 else 2].title(), look.ink("dim"))])
    for at, day in enumerate(days[: 7 * grid.height]):
        week, column = divmod(at, 7)
        cell = Rect(left + column * columns, grid.y + week * rows, columns, rows)
        sketch.spot(cell, partial(on_tap, day))
        # A roomy day is a tile, with a gap to the next.
        tile = cell._replace(width=cell.width - 1, height=rows - (rows > 2)) if rows > 1 else cell
        if day == chosen or (rows > 2 and day.month == chosen.month):
            sketch.fill(tile, "selection" if day == chosen else "bar")
        _draw_day(sketch, tile, day, chosen, items.get(day, ()))


def _draw_day(sketch: Sketch, tile: Rect, day: date, chosen: date, items: Sequence[Item]) -> None:
    look = sketch.look
    ink = look.ink("text" if day.month == chosen.month else "dim", bold=day == chosen)
    number = (f"{day.day:>2}", look.chip(look.theme["accent"], bold=True) if day == today() else ink)
    head: list[Piece] = [("▸" if day == chosen else " ", look.ink("accent", bold=True)), number]
    firsts = sorted({item.id: item for item in reversed(items)}.values(), key=items.index)
    marks = [(item.mark, Ink(item.colour(look))) for item in firsts]
    if tile.height == 1:
        sketch.row(tile, head + marks[: max(1, tile.width - 4)])
    elif tile.width < _ROOM_FOR_TITLES:
        sketch.rows(tile, [head, [(" ", ink), *marks[: tile.width - 1]]])
    else:
        left_out = len(firsts) - (tile.height - 1)
        sketch.row(tile, head, [(f"+{left_out} ", look.ink("dim"))] if left_out > 0 else [])
        for row, (item, mark) in enumerate(zip(firsts, marks, strict=True), 1):
            time = f" {item.time}" if item.time and tile.width >= _ROOM_FOR_TIMES else ""
            title = look.ink("dim" if item.is_off or day.month != chosen.month else "text")
            sketch.row(below(tile, row), [mark, (time, look.ink("dim")), (f" {item.title}", title)])
