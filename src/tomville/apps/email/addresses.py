"""Reads mail addresses as people type them."""

import re

from tomville.base.errors import WrongUsage
from tomville.base.text import one_line

_MOST = 50

# ASCII only, and with none of the signs that send mail on elsewhere, so an address is what it looks like.
_ADDRESS = r"[\w'+=#&/~-]+(?:\.[\w'+=#&/~-]+)*@[a-z0-9-]+(?:\.[a-z0-9-]+)*"
_ENTRY = re.compile(
    rf'(?:(?:"[^"\n]*" *|[^"<>@,;\n]*)<({_ADDRESS})>|({_ADDRESS}))(?:[,; \t]+|\Z)', re.ASCII | re.IGNORECASE
)
_LONGEST_LIST = 10_000


def addresses_in(text: str) -> list[str]:
    """From a list such as `ann@example.com, Bo <bo@example.com>`. The names are dropped."""
    rest, found = text.replace("\xa0", " ").strip(" \t\n,;"), []
    while rest and len(rest) <= _LONGEST_LIST and (entry := _ENTRY.match(rest)):
        found.append(entry[1] or entry[2])
        rest = rest[entry.end() :]
    if len(found) > _MOST or len(rest) > _LONGEST_LIST:
        raise WrongUsage(f"A mail can go to at most {_MOST} addresses.")
    if rest:
        raise WrongUsage(
            f"`{one_line(text, 80)}` is no address, or list of them on one line. "
            "Write it like ann@example.com, in ASCII."
        )
    return list(dict.fromkeys(found))
