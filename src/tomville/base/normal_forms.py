"""Unicode's normal forms, for text of any length."""

import re
from typing import Literal
from unicodedata import normalize

# Sorting a pile of accents takes time by the square of its height, so a pile is taken in pieces.
_PILE = re.compile(r"([^\w\0-\x7f]{64})")


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    return "".join([normalize(form, piece) for piece in _PILE.split(text)])
