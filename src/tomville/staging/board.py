"""The cards on the wall."""

from collections.abc import Sequence

from tomville.art.widths import broken, cut, padded
from tomville.base.text import one_line
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Ink, Stamp, on_screen
from tomville.world.plan import Plan

# Each column, and the theme colour of its heading.
_COLUMNS = {"todo": "text", "doing": "working", "review": "done", "done": "dim"}

_NARROWEST_WITH_TITLES = 12


def board(plan: Plan, cards: Sequence[Record], counts: Record, look: Look) -> list[Stamp]:
    """`cards` may hold finished ones too: a column's count says how many are not shown."""
    frame = on_screen(plan.board)
    pitch = (frame.width - 3) // len(_COLUMNS)
    left = frame.x + (frame.width - pitch * len(_COLUMNS) + 1) // 2
    rows = frame.height - 3
    stamps = []
    for at, (column, colour) in enumerate(_COLUMNS.items()):
        x, count = left + at * pitch, counts[column]
        heading = f"{column.upper()} {count}" if pitch > len("REVIEW 9") else column.upper()
        if len(column) >= pitch:
            heading = heading[:3]
        stamps.append(Stamp(x, frame.y + 1, cut(heading, pitch - 1), look.ink(colour, bold=True)))
        own = [card for card in cards if card["column"] == column]
        if pitch > _NARROWEST_WITH_TITLES and column != "done" and count * 2 <= rows:
            lay = _pinned
        else:
            lay = _stacked if pitch > _NARROWEST_WITH_TITLES or count <= rows else _packed
        for stamp in lay(own, count, pitch - 1, rows, look):
            stamps.append(stamp._replace(x=x + stamp.x, y=frame.y + 2 + stamp.y))
    return stamps


def _pinned(cards: list[Record], count: int, width: int, rows: int, look: Look) -> list[Stamp]:
    """With room to spare, a card has two rows."""
    stamps = []
    pitch = 3 if count * 3 <= rows + 1 else 2
    for at, card in enumerate(cards):
        for y, text in enumerate(broken(_caption(card), width - 2), at * pitch):
            stamps.append(Stamp(0, y, padded(f" {text}", width), _ink(card, look), "note", card["id"]))
    return stamps


def _stacked(cards: list[Record], count: int, width: int, rows: int, look: Look) -> list[Stamp]:
    shown = cards[: rows if count <= rows else rows - 1]
    stamps = [
        Stamp(0, y, padded(f" {_caption(card)}", width), _ink(card, look), "note", card["id"])
        for y, card in enumerate(shown)
    ]
    if shown and count > len(shown):
        stamps.append(Stamp(0, len(shown), padded(f" +{count - len(shown)} more", width), look.ink("dim")))
    return stamps


def _packed(cards: list[Record], count: int, width: int, rows: int, look: Look) -> list[Stamp]:
    """On a small board a card is only its id, so that several fit in a row."""
    stamps = []
    x = y = 0
    for card in cards:
        if x + len(card["id"]) > width:
            x, y = 0, y + 1
        if y >= rows:
            break
        stamps.append(Stamp(x, y, card["id"][:width], _ink(card, look), "note", card["id"]))
        x += len(card["id"]) + 1
    if stamps and len(stamps) < count:
        last = stamps.pop()
        more = f"+{count - len(stamps)}"
        stamps.append(
            Stamp(min(last.x, max(0, width - len(more))), last.y, more[:width], look.ink("dim", "board"))
        )
    return stamps


def _caption(card: Record) -> str:
    return f"{card['id']} {one_line(card['title'][:80])}"


def _ink(card: Record, look: Look) -> Ink:
    colour = look.colour(card["agent"], "paper")
    return Ink(colour) if card["column"] == "done" else look.chip(colour)
