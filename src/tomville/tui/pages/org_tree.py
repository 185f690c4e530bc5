"""Draws the team as a tree of cards, from the owner down."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

from tomville.staging.look import Record
from tomville.staging.stamps import Stamp, cells_of
from tomville.tui.canvas import box
from tomville.tui.pages import people
from tomville.tui.pages.sketch import Sketch, below, inset
from tomville.world.geometry import Rect

_WIDEST_CARD, _NARROWEST_CARD = 34, 25
_CARD_ROWS, _OWNER_ROWS = 6, 3
_PET_COLUMNS = 8
# By whether a line leaves the cell upward, downward, to the left and to the right.
_JOINTS = {
    (True, True, False, False): "│",
    (True, True, True, True): "┼",
    (True, True, False, True): "├",
    (True, True, True, False): "┤",
    (True, False, True, True): "┴",
    (False, True, True, True): "┬",
    (False, True, False, True): "╭",
    (False, True, True, False): "╮",
    (False, False, True, True): "─",
}


class Tree:
    def __init__(self, owner: str, team: Mapping[str, Record]) -> None:
        self._owner, self._team = owner, team
        # Each one's depth, and the middle of its card, counted in cards from the left.
        self.places: dict[str, tuple[int, float]] = {}
        self._across = 0
        self._place(owner, 0)
        self._depth = max(depth for depth, _ in self.places.values())

    def fits(self, area: Rect) -> bool:
        return self._across * (_NARROWEST_CARD + 1) <= area.width and self._rows <= area.height

    def beside(self, name: str, key: str) -> str:
        """Where an arrow key leads from that card."""
        depth = self.places[name][0]
        if key == "up":
            return str(self._team[name]["reports_to"])
        if key == "down":
            return next(iter(people.reports_of(name, self._team)), name)
        level = [other for other, place in self.places.items() if place[0] == depth]
        return dict(pairwise(level if key == "right" else level[::-1])).get(name, name)

    def draw(self, sketch: Sketch, area: Rect, chosen: str, on_tap: Callable[[str], None]) -> None:
        pitch = min(_WIDEST_CARD + 2, area.width // self._across)
        columns = min(_WIDEST_CARD, pitch - 1)
        left = area.x + (area.width - pitch * self._across) // 2
        top = area.y + (area.height - self._rows) // 2
        middles = {name: left + int((across + 0.5) * pitch) for name, (_, across) in self.places.items()}
        for name, (depth, _) in self.places.items():
            if name == self._owner:
                card = self._draw_owner(sketch, middles[name], top)
            else:
                y = top + _OWNER_ROWS + 1 + (depth - 1) * (_CARD_ROWS + 1)
                card = Rect(middles[name] - columns // 2, y, columns, _CARD_ROWS)
                _draw_card(sketch, card, self._team[name], is_chosen=name == chosen)
                sketch.spot(card, partial(on_tap, name))
            if feet := [middles[report] for report in people.reports_of(name, self._team)]:
                _draw_lines(sketch, middles[name], feet, card.bottom)

    @property
    def _rows(self) -> int:
        return _OWNER_ROWS + self._depth * (_CARD_ROWS + 1)

    def _place(self, name: str, depth: int) -> None:
        for report in (reports := people.reports_of(name, self._team)):
            self._place(report, depth + 1)
        if reports:
            self.places[name] = depth, (self.places[reports[0]][1] + self.places[reports[-1]][1]) / 2
        else:
            self.places[name] = depth, self._across
            self._across += 1

    def _draw_owner(self, sketch: Sketch, middle: int, top: int) -> Rect:
        look = sketch.look
        words = people.owner_pieces(self._owner, look)
        columns = min(_NARROWEST_CARD, cells_of(words) + 4)
        card = Rect(middle - columns // 2, top, columns, _OWNER_ROWS)
        sketch.fill(inset(below(card, 1))._replace(height=1), "bar")
        sketch.stamps += box(card, look.ink("dim"))
        sketch.row(inset(below(card, 1), 2), words)
        return card


def _draw_card(sketch: Sketch, card: Rect, agent: Record, *, is_chosen: bool) -> None:
    look, inner = sketch.look, inset(below(card, 1))._replace(height=card.height - 2)
    sketch.fill(inner, "selection" if is_chosen else "bar")
    if is_chosen:
        sketch.stamps += box(card, look.ink("accent"), "┏┓┗┛", "━", "┃")
    else:
        sketch.stamps += box(card, look.ink("dim"))
    gap = (" ", look.ink("text"))
    sketch.row(inset(card), [gap, *people.name_pieces(agent, look), gap])
    margin = int(card.width >= _NARROWEST_CARD + 4)
    sketch.pet(inner._replace(x=inner.x + margin, width=_PET_COLUMNS), agent["name"], people.pose_of(agent))
    indent = _PET_COLUMNS + 1 + 2 * margin
    columns = inner.width - indent
    rows = [
        [(people.title_of(agent, columns), look.ink("text"))],
        [people.state_piece(agent, look)],
        [(agent["session"] or "no session", look.ink("dim"))],
        [(people.last_seen(agent), look.ink("dim"))],
    ]
    sketch.rows(inner._replace(x=inner.x + indent, width=columns), rows)


def _draw_lines(sketch: Sketch, head: int, feet: list[int], y: int) -> None:
    first, last = min(head, *feet), max(head, *feet)
    joints = (_JOINTS.get((x == head, x in feet, x > first, x < last), "─") for x in range(first, last + 1))
    sketch.stamps.append(Stamp(first, y, "".join(joints), sketch.look.ink("dim")))
