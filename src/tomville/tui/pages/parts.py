"""Cuts a long text into parts, so that only the one in view has to be laid out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SHORTEST, _LONGEST = 6000, 12000
# A blank line before one that starts a block of its own.
_GAP = re.compile(r"\n[ \t]*\n(?=\S)")
_FENCE = re.compile(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---\n([\w-]+:.*?\n)---\n", re.DOTALL)
_TABLE_HEAD = re.compile(r"^.*\|.*\n[ :|-]*\|[ :|-]*\n", re.MULTILINE)


class Part(NamedTuple):
    text: str
    # The opening of the code block or the head of the table that the part before it left unfinished.
    opening: str = ""
    # Whether a blank line lies between it and the part before.
    is_set_apart: bool = False


def lines_in_parts(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = _line_end(text, start)
        yield text[start:end]
        start = end


def markdown_in_parts(text: str) -> Iterator[Part]:
    start, opening, is_set_apart = 0, "", False
    if front := _FRONT_MATTER.match(text, 0, _LONGEST):
        yield Part(front[1], "~~~\n")
        start, is_set_apart = front.end(), True
    while start < len(text):
        gap = _GAP.search(text, start + _SHORTEST, start + _LONGEST)
        end = gap.end() if gap and len(text) - start > _LONGEST else _line_end(text, start)
        yield (part := Part(text[start:end], opening, is_set_apart))
        start, opening = end, _unfinished(part.opening + part.text)
        is_set_apart = bool(gap) and not opening


def _line_end(text: str, start: int) -> int:
    most = start + _LONGEST
    return len(text) if len(text) <= most else text.rfind("\n", start + _SHORTEST, most) + 1 or most


def _unfinished(text: str) -> str:
    fence = ""
    for marks, rest in _FENCE.findall(text) if "```" in text or "~~~" in text else ():
        if not fence:
            fence = marks
        elif marks.startswith(fence) and not rest.strip():
            fence = ""
    if fence:
        return fence[:_SHORTEST] + "\n"
    last_block = text.rpartition("\n\n")[2].split("\n", 2)
    head = _TABLE_HEAD.match("\n".join([*last_block[:2], ""])) if len(last_block[0]) < 1000 else None
    return head[0] if head and len(head[0]) < 2000 else ""
