"""Cuts a sprite file into its parts: the frames of each pose, still as lines, and the palette."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from tomville.art.colours import is_colour
from tomville.art.frames import AGENT, POSES
from tomville.art.mistakes import Mistake, Mistakes
from tomville.base.normal_forms import normalised

# The frames above the first pose's heading.
UNNAMED = ""

_MOST_MISTAKES = 100
# The ways to draw in letters, and how many letters wide a cell is in each.
_ACROSS = {"pixels": 1, "quarters": 2}
_HEADINGS = (*POSES, *_ACROSS, "palette")
_HEADING = re.compile(r"\[ *([A-Za-z]{4,12}) *\](?:\s+#.*)?")
# `#` is also something to draw with, so a comment is one that a word follows, if only after an "A" or "(c)".
_COMMENT = re.compile(r"\s*#+ +(?:\w\w|[^\s#]{1,3} \w[a-z]{2})|\s*#[^\W\d_]{4}")
_ENTRY = re.compile(r"""(["']?)(\S)\1\s*=\s*["'“”]?(#?\w+)["'“”]?\s*(?:#.*)?""")


class Line(NamedTuple):
    number: int
    text: str


class Block(NamedTuple):
    """The lines after a heading or a `---`, which stands on line `start`."""

    pose: str
    start: int
    lines: list[Line]


class Parts(NamedTuple):
    blocks: list[Block]
    palette: dict[str, str]
    # 0 for a drawing in characters.
    across: int
    mistakes: list[Mistake]


def parts_of(text: str) -> Parts:
    blocks = [Block(UNNAMED, 1, [])]
    palette: dict[str, str] = {}
    mistakes: list[Mistake] = []
    seen: list[str] = []
    for line in _lines(text):
        if len(mistakes) >= _MOST_MISTAKES:
            raise Mistakes(*mistakes)
        if heading := _heading(line, seen, mistakes):
            seen.append(heading)
            if heading != "palette":
                blocks.append(Block(heading if heading in POSES else blocks[-1].pose, line.number, []))
        elif seen[-1:] == ["palette"]:
            mistakes += _add_colour(line, palette)
        elif line.text.strip() == "---":
            blocks.append(Block(blocks[-1].pose, line.number, []))
        else:
            blocks[-1].lines.append(line)
    drawn = [block for block in blocks if block.lines]
    empty = {block.pose for block in blocks} - {block.pose for block in drawn} - {UNNAMED}
    mistakes += [Mistake(f"[{each.pose}] has no frame", each.start) for each in blocks if each.pose in empty]
    across = max((_ACROSS.get(heading, 0) for heading in seen), default=0)
    return Parts(drawn, palette, across, mistakes)


def _lines(text: str) -> Iterator[Line]:
    # A drawing copied from a web page has no-break spaces.
    plain = normalised("NFC", text).replace("\xa0", " ")
    for number, line in enumerate(plain.splitlines(), 1):
        if line.strip() and not _COMMENT.match(line):
            yield Line(number, line.rstrip())


def _heading(line: Line, seen: list[str], mistakes: list[Mistake]) -> str | None:
    """A word in brackets that is near no heading is part of a drawing."""
    match = _HEADING.fullmatch(line.text.strip())
    if not match:
        return None
    word = match[1].lower()
    near = [word] if word in _HEADINGS else get_close_matches(word, _HEADINGS, n=1, cutoff=0.7)
    if not near:
        return None
    column = line.text.index("[") + 1
    if near[0] != word:
        mistakes.append(Mistake(f"there is no [{match[1]}]; did you mean [{near[0]}]?", line.number, column))
    elif near[0] in seen:
        mistakes.append(Mistake(f"[{near[0]}] is here twice", line.number, column))
    return near[0]


def _add_colour(line: Line, palette: dict[str, str]) -> Iterator[Mistake]:
    entry = line.text.lstrip()
    indent = len(line.text) - len(entry)
    if entry.startswith("#"):
        return
    if not (match := _ENTRY.fullmatch(entry)):
        yield Mistake('a palette line is one letter and its colour: O = "#ff8800"', line.number, indent + 1)
        return
    letter, colour = match[2], match[3].lower()
    if letter in palette or letter == ".":
        cause = "stands for no colour" if letter == "." else "already has a colour"
        yield Mistake(f"`{letter}` {cause}", line.number, indent + 1)
    elif colour != AGENT and not is_colour(colour):
        text = f'`{match[3]}` is not a colour like "#ff8800", nor "{AGENT}"'
        yield Mistake(text, line.number, indent + match.start(3) + 1)
    palette[letter] = colour
