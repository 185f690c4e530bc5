"""Reads TOML that somebody typed, or that a cloned project brought along."""

import re
import tomllib
from typing import Any

from tomville.base.text import one_line

_MOST_PARTS = 32
# tomllib's time and memory grow with the square of a dotted key's parts.
_LONG_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MOST_PARTS}}}"""


def table_in(text: str) -> dict[str, Any]:
    """Raises ValueError, with the cause."""
    if text.count(".") >= _MOST_PARTS and (key := re.search(_LONG_KEY, text)):
        line = text.count("\n", 0, key.start()) + 1
        raise ValueError(f"line {line} has a key of over {_MOST_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"{error}{_quoted_line(text, error)}") from None


def _quoted_line(text: str, error: Exception) -> str:
    """The line at fault, and the character by name if it only looks right, as a no-break space does."""
    from unicodedata import name

    if not (found := re.search(r"at line (\d+), column (\d+)", str(error))):
        return ""
    line = text.replace("\r\n", "\n").split("\n")[int(found[1]) - 1]
    culprit = line[int(found[2]) - 1 :][:1]
    is_odd = not (culprit.isascii() and culprit.isprintable())
    named = f" has U+{ord(culprit):04X}, a {name(culprit, 'control character').lower()}" if is_odd else ""
    return f": `{one_line(line, 60)}`{named}"
