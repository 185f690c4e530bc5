"""Collects what a page draws, and which parts of it answer a tap."""

from collections.abc import Callable, Iterable
from itertools import islice

from tomville.art.widths import width
from tomville.staging.figures import stamped
from tomville.staging.look import Look
from tomville.staging.stamps import Pieces, Stamp, cells_of, line
from tomville.tui.canvas import fill
from tomville.tui.sheets.frame import Spot
from tomville.tui.sheets.wrapping import wrapped
from tomville.world.geometry import PetSize, Rect


def below(area: Rect, rows: int) -> Rect:
    """What is left of the area under its first rows."""
    return Rect(area.x, area.y + rows, area.width, max(0, area.height - rows))


def inset(area: Rect, columns: int = 1) -> Rect:
    return Rect(area.x + columns, area.y, max(0, area.width - 2 * columns), area.height)


class Sketch:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.stamps: list[Stamp] = []
        # Topmost first.
        self.spots: list[Spot] = []

    def fill(self, area: Rect, colour: str) -> None:
        self.stamps += fill(area, self.look.theme[colour])

    def spot(self, area: Rect, act: Callable[[], None]) -> None:
        self.spots.insert(0, Spot(area, act))

    def row(self, area: Rect, left: Pieces, right: Pieces = ()) -> None:
        """The area's first row. What is on the left gives way to what is on the right."""
        taken = min(area.width, cells_of(right))
        if area.height > 0:
            self.stamps += line(area.x, area.y, area.width - taken - bool(taken), left)
            self.stamps += line(area.right - taken, area.y, taken, right)

    def rows(self, area: Rect, rows: Iterable[Pieces]) -> None:
        for at, pieces in enumerate(islice(rows, area.height)):
            self.row(below(area, at), pieces)

    def rule(self, area: Rect, left: Pieces = (), right: Pieces = ()) -> None:
        """A line across the area's first row, with words set into it."""
        gap = (" ", self.look.ink("text"))
        self.row(inset(area), [("─" * (area.width - 2), self.look.ink("rule"))])
        self.row(area, *([gap, *words, gap] if words else [] for words in (left, right)))

    def heading(self, area: Rect, title: str, aside: Pieces = (), *, lit: bool = True) -> None:
        self.rule(area, [(title, self.look.ink("accent" if lit else "dim", bold=True))], aside)

    def placeholder(self, area: Rect, *sentences: str) -> None:
        """For a part with nothing in it. The first sentence stands out."""
        rows = [
            (row.strip(), self.look.ink("dim" if at else "text", bold=not at))
            for at, sentence in enumerate(sentences)
            for row in wrapped(sentence, max(2, area.width - 4))
        ]
        top = max(0, area.height - len(rows)) // 2
        for at, piece in enumerate(rows, top):
            self.row(inset(below(area, at), max(0, area.width - width(piece[0])) // 2), [piece])

    def pet(self, area: Rect, name: str, pose: str = "standing") -> None:
        """In the largest form that fits, standing on the area's last row."""
        look = self.look
        sprite = next(look.sprites(name, PetSize(area.width, area.height)))
        place = Rect(
            area.x + (area.width - sprite.width) // 2,
            area.bottom - sprite.height,
            sprite.width,
            sprite.height,
        )
        self.stamps += stamped(sprite.frame(pose), place, look.theme, look.colour(name), look.colourless)

    def scroll_bar(self, area: Rect, first: float, last: float, turn: Callable[[int], None]) -> None:
        """In the area's last column. `first` and `last` are the shares of the whole where the view lies."""
        if (first, last) == (0, 1) or area.height < 3:
            return
        x, track, look = area.right - 1, area.height - 2, self.look
        top = min(track - 1, int(first * track))
        thumb = range(top, max(top + 1, round(last * track)))
        self.stamps += [
            Stamp(x, area.y + 1 + at, *(("┃", look.ink("dim")) if at in thumb else ("│", look.ink("rule"))))
            for at in range(track)
        ]
        self.stamps.append(Stamp(x, area.y, "▲", look.ink("accent" if first > 0 else "rule")))
        self.stamps.append(Stamp(x, area.bottom - 1, "▼", look.ink("accent" if last < 1 else "rule")))
        # Each half of the bar turns a page, and is wide enough for a fingertip.
        half = area.height // 2
        self.spot(Rect(x - 2, area.y, 3, half), lambda: turn(-1))
        self.spot(Rect(x - 2, area.y + half, 3, area.height - half), lambda: turn(1))


def list_and_rest(sketch: Sketch, area: Rect) -> tuple[Rect, Rect]:
    """Divides the area with a line: a list on the left, and what is chosen in it on the right."""
    listed = area._replace(width=max(27, min(44, area.width * 3 // 11)))
    sketch.stamps += [
        Stamp(listed.right, y, "│", sketch.look.ink("rule")) for y in range(area.y, area.bottom)
    ]
    return listed, area._replace(x=listed.right + 1, width=area.width - listed.width - 1)
