"""Breaks inked text into rows."""

import re
from collections.abc import Iterable, Iterator

from tomville.art.widths import width
from tomville.base.text import one_line
from tomville.staging.look import Look
from tomville.staging.stamps import Piece, Pieces
from tomville.tui.sheets.wrapping import wrapped

_LONGEST_FACT = 1000
_WORD = re.compile(r"(?=.)([^ ]*)( *)", re.DOTALL)


def flowed(pieces: Pieces, room: int) -> Iterator[list[Piece]]:
    """Each piece keeps its ink. A line break in one starts a row."""
    waiting = [piece for piece in reversed(pieces) if piece[0]]
    for line in "".join(text for text, _ in pieces).split("\n"):
        for part in _broken_at_spaces(line, max(2, room)):
            kept = len(part.rstrip(" "))
            yield _take(waiting, kept)
            # No row shows the spaces at its end, or the line break.
            _take(waiting, len(part) - kept)
        _take(waiting, 1)


def labelled(facts: Iterable[tuple[str, str]], columns: int, look: Look) -> list[Pieces]:
    """A row or more for each fact that has a value."""
    given = [(label, one_line(text[:_LONGEST_FACT])) for label, text in facts if text]
    indent = 2 + max((width(label) for label, _ in given), default=0)
    return [
        [(("" if at else label).ljust(indent), look.ink("dim")), *row]
        for label, text in given
        for at, row in enumerate(flowed([(text, look.ink("text"))], columns - indent))
    ]


def _broken_at_spaces(line: str, room: int) -> Iterator[str]:
    """Parts that add up to the line. Only a word that is longer than a row is broken."""
    part, used = "", 0
    for word, spaces in _WORD.findall(line):
        cells = len(word) if word.isascii() else width(word)
        if part and used + cells > room:
            yield part
            part, used = "", 0
        *whole_rows, rest = wrapped(word, room) if cells > room else (word,)
        yield from whole_rows
        part, used = part + rest + spaces, used + (width(rest) if whole_rows else cells) + len(spaces)
    yield part


def _take(waiting: list[Piece], characters: int) -> list[Piece]:
    """Removes so many characters from `waiting`, whose next piece is its last."""
    taken = []
    while characters and waiting:
        text, ink = waiting.pop()
        if text[characters:]:
            waiting.append((text[characters:], ink))
        taken.append((text[:characters], ink))
        characters = max(0, characters - len(text))
    return taken
