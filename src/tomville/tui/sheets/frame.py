"""Draws a dialog, and says which parts of it answer a tap."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from tomville.art.widths import cut, width
from tomville.base.text import one_line
from tomville.staging.look import Look
from tomville.staging.stamps import Ink, Piece, Stamp, line
from tomville.tui.canvas import box, fill
from tomville.tui.sheets.field import Field
from tomville.tui.sheets.reader import INPUT_MARK, Line, Reader
from tomville.tui.sheets.wrapping import wrapped
from tomville.world.geometry import Rect

_WIDEST = 100
# With fewer, the longest escape would not fit on a row.
_FEWEST_COLUMNS = 20
_SCROLLER_CELLS = 20
_MOST_FIELD_ROWS = 5
_MOST_REMARK_ROWS = 3
_LONGEST_REMARK = 400
# From this height on, buttons are three rows high, for a fingertip.
_ROOMY = 30


class Button(NamedTuple):
    # As Textual names it.
    key: str
    shown: str
    label: str
    # None while it cannot be pressed.
    act: Callable[[], None] | None
    tone: str = "wall"
    # For a button that takes two keys, but only one tap.
    on_tap: Callable[[], None] | None = None

    def answers_to(self, key: str) -> bool:
        return key.lower() == self.key

    @property
    def cells(self) -> int:
        return width(self.shown) + width(self.label) + 4


class Content(NamedTuple):
    title: str
    aside: str
    tone: str
    reader: Reader
    field: Field | None
    remark: tuple[str, str]
    buttons: list[Button]
    close: Callable[[], None]


class Spot(NamedTuple):
    area: Rect
    act: Callable[[], None]


def framed(within: Rect, content: Content, look: Look, *, share: float) -> tuple[list[Stamp], list[Spot]]:
    outer = min(_WIDEST, within.width)
    columns, roomy = outer - 4, within.height >= _ROOMY
    if columns < _FEWEST_COLUMNS:
        return _too_small(within, look), [Spot(within, content.close)]
    button_rows = _in_rows(content.buttons, columns)
    pitch = 3 if roomy else 1
    under = _field(content.field, columns, look) + _remark(*content.remark, columns, look)
    footer = len(under) + len(button_rows) * pitch
    # The frame's two edges, and the rule under the text.
    room = within.height - footer - 3
    if room < 1:
        return _too_small(within, look), [Spot(within, content.close)]
    rows = content.reader.count(columns, room + 1)
    scrolls, lines = rows > room, content.reader.show(columns, min(rows, room))
    height = len(lines) + bool(lines) + footer + 2
    area = Rect(
        within.x + (within.width - outer) // 2,
        within.y + int((within.height - height) * share),
        outer,
        height,
    )
    x, y = area.x + 2, area.y + 1
    stamps, spots = _border(area, content, look), []
    for each in lines:
        stamps += _text(x, y, columns, each, look)
        if each.paragraph.on_tap:
            spots.append(Spot(Rect(x, y, columns, 1), each.paragraph.on_tap))
        y += 1
    if lines:
        stamps.append(Stamp(x, y, "─" * columns, look.ink("rule")))
        if scrolls:
            arrows, taps = _scroller(Rect(x, y, columns, 1), content, look)
            stamps += arrows
            spots += taps
        y += 1
    for pieces in under:
        stamps += line(x, y, columns, pieces)
        y += 1
    for row in button_rows:
        left = x
        for button in row:
            place = Rect(left, y, min(columns, button.cells), pitch)
            stamps += _button(place, button, look)
            if button.act:
                spots.append(Spot(place, button.on_tap or button.act))
            left = place.right + 2
        y += pitch
    return stamps, spots


def _too_small(within: Rect, look: Look) -> list[Stamp]:
    words = wrapped("The window is too small for this. Esc or a tap closes it.", within.width)
    rows = zip(range(within.y, within.bottom), words, strict=False)
    return fill(within, look.theme["panel"]) + [
        Stamp(within.x, y, text, look.ink("text")) for y, text in rows
    ]


def _border(area: Rect, content: Content, look: Look) -> list[Stamp]:
    stamps = fill(area, look.theme["panel"]) + box(area, look.ink(content.tone))
    aside = f" {content.aside} " if content.aside else ""
    title = cut(one_line(content.title), area.width - 7 - width(aside))
    return [
        *stamps,
        Stamp(area.x + 2, area.y, f" {title} ", look.chip(look.theme[content.tone], bold=True)),
        Stamp(area.right - 2 - width(aside), area.y, aside, look.ink("text")),
    ]


def _text(x: int, y: int, columns: int, row: Line, look: Look) -> list[Stamp]:
    ink = look.ink(row.colour, bold=row.bold)
    if row.paragraph.mark != INPUT_MARK:
        return line(x, y, columns, [(row.mark, look.ink("accent", bold=True)), (row.text, ink)])
    pieces = [(row.mark, look.ink("dim")), (row.text, ink)]
    return fill(Rect(x, y, columns, 1), look.theme["bar"]) + line(x, y, columns, pieces)


def _scroller(rule: Rect, content: Content, look: Look) -> tuple[list[Stamp], list[Spot]]:
    """On a row of its own, so that tapping on through the pages can never land on a decision."""
    reader, stamps = content.reader, []
    hint = f"{'PgDn' if content.field else 'Space'} reads on "
    if reader.percent < 100 and len(hint) + _SCROLLER_CELLS <= rule.width:
        stamps.append(Stamp(rule.x, rule.y, hint, look.ink("dim")))
    onward = look.chip(look.theme["wall" if reader.all_shown else "accent"], bold=True)
    up, down = Rect(rule.right - 14, rule.y, 5, 1), Rect(rule.right - 8, rule.y, 8, 1)
    stamps += [
        Stamp(rule.right - _SCROLLER_CELLS, rule.y, f"{reader.percent:>4}% ", look.ink("dim")),
        Stamp(up.x, rule.y, "  ▲  ", look.chip(look.theme["wall"], bold=True)),
        Stamp(down.x, rule.y, " ▼ more " if reader.percent < 100 else "  end   ", onward),
    ]
    return stamps, [Spot(up, partial(reader.turn, -1)), Spot(down, partial(reader.turn, 1))]


def _field(field: Field | None, columns: int, look: Look) -> list[list[Piece]]:
    if not field:
        return []
    text, cursor = look.ink("text"), look.chip(look.theme["accent"])
    rows = [[(field.label, look.ink("dim"))]] if field.label else []
    for at, (before, under, after) in enumerate(field.rows(columns - 2, _MOST_FIELD_ROWS)):
        prompt = ("  " if at else "> ", look.ink("accent", bold=True))
        rows.append([prompt, (before, text), (under, cursor), (after, text)])
    return rows


def _remark(text: str, colour: str, columns: int, look: Look) -> list[list[Piece]]:
    rows = islice(wrapped(one_line(text, _LONGEST_REMARK), columns), _MOST_REMARK_ROWS)
    return [[(row, look.ink(colour, bold=colour != "dim"))] for row in rows if row]


def _in_rows(buttons: list[Button], columns: int) -> list[list[Button]]:
    rows: list[list[Button]] = [[]]
    for button in buttons:
        if rows[-1] and sum(each.cells + 2 for each in rows[-1]) + button.cells > columns:
            rows.append([])
        rows[-1].append(button)
    return rows


def _button(place: Rect, button: Button, look: Look) -> list[Stamp]:
    y, ground = place.y + place.height // 2, look.theme[button.tone if button.act else "bar"]
    if button.act:
        key, label = look.chip(ground, bold=True), look.chip(ground)
    else:
        key = label = look.ink("dim", "bar")
    stamps = line(place.x, y, place.width, [(f" {button.shown} ", key), (f" {button.label} ", label)])
    if place.height > 1 and not look.colourless:
        edges = ((y - 1, "▄"), (y + 1, "▀"))
        stamps += [Stamp(place.x, row, half * place.width, Ink(ground)) for row, half in edges]
    return stamps
