"""A doc as lines. Edits work on what the lines say, and leave the way that they were saved."""

import re

from tomville.apps.docs.differences import Hunk, applied, hunks
from tomville.base.text import clean

BOM = "\ufeff"

# Whatever `clean` turns into a line break.
_ENDS = "\r\n\x85\u2028\u2029"
_LINE = re.compile(f"[^{_ENDS}]*(?:\r\n|[{_ENDS}])|[^{_ENDS}]+")


def as_saved(text: str) -> list[str]:
    """Each line with its end."""
    return _LINE.findall(text.removeprefix(BOM))


def split(text: str) -> list[str]:
    """Each line as `tmv doc read` prints it."""
    text = text.removeprefix(BOM)
    lines = clean(text).split("\n")
    return lines if text and text[-1] not in _ENDS else lines[:-1]


def rewritten(text: str, lines: list[str]) -> str:
    """The text changed to say these lines. Those that it had keep every byte, and new ones end as most do."""
    saved = as_saved(text)
    both = text.count("\r\n")
    ends = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    end = max(ends, key=ends.__getitem__)
    changes = [
        Hunk(change.start, change.end, [line + end for line in change.lines])
        for change in hunks(split(text), lines)
    ]
    result = applied(saved, changes)
    for at, line in enumerate(result[:-1]):
        # The old last line may have had no end. And a lone \r before an empty line would swallow it.
        if line[-1] not in _ENDS:
            result[at] += end
        if result[at][-1] == "\r" and result[at + 1] == "\n":
            result[at] += "\n"
    return BOM * text.startswith(BOM) + "".join(result)
