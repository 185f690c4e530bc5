"""Draws the columns and their cards."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

from tomville.apps.board.branches import Branch
from tomville.apps.tasks import board
from tomville.apps.tasks.text import remarks
from tomville.art.widths import broken, cut_name, padded
from tomville.base.text import one_line
from tomville.boards.words import COLUMNS
from tomville.staging.look import Look
from tomville.staging.stamps import Ink, Piece, Stamp
from tomville.store.database import Row
from tomville.tui.kanban.lanes import Lanes
from tomville.tui.pages.sketch import Sketch, below
from tomville.world.geometry import Rect

# Takes a column, and a card's position in it unless its heading was tapped.
OnTap = Callable[[str, int | None], None]

TONES = {"todo": "accent", "doing": "working", "review": "done", "done": "idle"}

_NARROWEST_LANE = 19
_CARD_ROWS = 3
_PITCH = _CARD_ROWS + 1
_URGENCY = {"urgent": "blocked", "high": "accent"}
_EMPTY = {
    "todo": "Nothing to do",
    "doing": "Nothing in hand",
    "review": "Nothing to review",
    "done": "Nothing yet",
}


def cards_in(height: int) -> int:
    """How many a column of this height shows, under its heading."""
    return max(1, (height - 2) // _PITCH)


def height_for(cards: int) -> int:
    return 2 + cards * _PITCH


def draw_columns(
    sketch: Sketch, area: Rect, lanes: Lanes, branches: Mapping[str, Branch], on_tap: OnTap
) -> None:
    """In a narrow window the four headings are tabs, over the one column that is chosen."""
    for column, place in zip(COLUMNS, _across(area._replace(height=1), len(COLUMNS)), strict=True):
        sketch.row(place, [_heading(place.width, column, lanes, sketch.look)])
        sketch.spot(place, partial(on_tap, column, None))
    in_view = COLUMNS if area.width // len(COLUMNS) >= _NARROWEST_LANE else (lanes.column,)
    for column, lane in zip(in_view, _across(below(area, 1), len(in_view)), strict=True):
        top, tasks = lanes.page(column, cards_in(area.height))
        for at, task in enumerate(tasks):
            place = below(lane, 1 + at * _PITCH)._replace(height=_CARD_ROWS)
            is_selected = lanes.task is not None and lanes.task["number"] == task["number"]
            _draw_card(sketch, place, task, branches.get(task["worker"]), is_selected)
            sketch.spot(place, partial(on_tap, column, top + at))
        if not tasks:
            sketch.placeholder(
                lane._replace(height=_PITCH + 1), "", "No match" if lanes.only.search else _EMPTY[column]
            )
        shown = len(tasks)
        _draw_more(sketch, lane, "▲", top, partial(on_tap, column, top - shown))
        beneath = lanes.sizes[column] - top - shown
        _draw_more(
            sketch, below(lane, shown * _PITCH), "▼", beneath, partial(on_tap, column, top + 2 * shown - 1)
        )


def _across(area: Rect, count: int) -> list[Rect]:
    edges = [area.x + (area.width + 1) * at // count for at in range(count + 1)]
    return [area._replace(x=left, width=right - left - 1) for left, right in pairwise(edges)]


def _heading(room: int, column: str, lanes: Lanes, look: Look) -> Piece:
    tone = TONES[column]
    ink = (
        look.chip(look.theme[tone], bold=True) if column == lanes.column else look.ink(tone, "bar", bold=True)
    )
    text = f" {column.upper()} {lanes.sizes[column]:,}"
    return padded(text if len(text) <= room else column.upper(), room), ink


def _draw_more(sketch: Sketch, area: Rect, arrow: str, count: int, turn: Callable[[], None]) -> None:
    if count > 0:
        sketch.row(area, [(f"{arrow} {count:,} more".center(area.width), sketch.look.ink("dim"))])
        sketch.spot(area._replace(height=1), turn)


def _draw_card(sketch: Sketch, place: Rect, task: Row, branch: Branch | None, is_selected: bool) -> None:
    look, agent, is_done = sketch.look, one_line(task["agent"] or ""), task["column"] == "done"
    colour, inner = look.colour(agent, "dim"), place._replace(x=place.x + 2, width=place.width - 3)
    sketch.fill(place, "selection" if is_selected else "bar")
    edge = Ink(look.theme["blocked"] if task["blocked"] else colour)
    sketch.stamps += [
        Stamp(place.x, y, "█" if is_selected else "▌", edge) for y in range(place.y, place.bottom)
    ]
    head = [
        (one_line(task["id"]), look.chip(look.theme["accent"], bold=True) if is_selected else look.ink("dim"))
    ]
    if task["priority"] != "normal" and not is_done:
        tone = _URGENCY.get(task["priority"], "dim")
        head.append((f" {one_line(task['priority'])}", look.ink(tone, bold=True)))
    sketch.row(inner, head, [(cut_name(agent, inner.width // 2), Ink(colour))])
    title = one_line(task["title"], 3 * inner.width)
    ink = look.ink("dim" if is_done else "text", bold=is_selected)
    footer = _footer(task, branch, look)
    rows = [[(title, ink)], footer] if footer else [[(text, ink)] for text in broken(title, inner.width)]
    sketch.rows(below(inner, 1), rows)


def _footer(task: Row, branch: Branch | None, look: Look) -> list[Piece]:
    pieces = [
        (one_line(remark), look.ink("blocked" if remark.startswith("blocked") else "unknown"))
        for remark in remarks(board.card_of(task) | {"priority": "normal"})
    ]
    if branch and task["column"] == "review":
        size = [(f"+{branch['added']}", look.ink("working")), (f"−{branch['removed']}", look.ink("blocked"))]
        shared = (
            [(f"{len(branch['shared'])} shared", look.ink("unknown", bold=True))] if branch["shared"] else []
        )
        pieces = [*size, *shared, *pieces, (branch["branch"], look.ink("dim"))]
    return [(f" {text}" if at else text, ink) for at, (text, ink) in enumerate(pieces)]
