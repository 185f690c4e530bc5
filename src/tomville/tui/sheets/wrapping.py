"""Breaks text into rows and loses none of it."""

from collections.abc import Iterator
from functools import lru_cache

from tomville.art.widths import cells, width

_TAB = "⇥   "


def exactly(text: str) -> str:
    """With an escape for each character that the canvas would drop, merge or replace."""
    return text if text.isascii() and text.isprintable() else "".join(map(_exact, text))


def wrapped(line: str, room: int, *, exact: bool = False) -> Iterator[str]:
    """Pieces that add up to the line, each at most `room` cells wide. Lazy, since a line may be megabytes."""
    start = used = after_space = 0
    for at, character in enumerate(line):
        needs = width(_exact(character) if exact else character)
        while used + needs > room and at > start:
            end = after_space if after_space > start + (at - start) // 2 else at
            yield line[start:end]
            start, used = end, sum(width(_exact(each) if exact else each) for each in line[end:at])
        used += needs
        if character == " ":
            after_space = at + 1
    yield line[start:]


@lru_cache(maxsize=1024)
def _exact(character: str) -> str:
    if character == "\t":
        return _TAB
    return character if "".join(cells(character)) == character else ascii(character)[1:-1]
