"""Text as terminal cells, using only characters whose width every terminal agrees on."""

import unicodedata
from functools import lru_cache

from rich.cells import cell_len

from tomville.base.normal_forms import normalised
from tomville.base.text import clean

# The cell under the right half of a wide character.
COVERED = ""
UNSAFE = "?"

_FIRST_PICTOGRAPH = 0x1F000
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_MARKS_ON_A_LETTER = 2


@lru_cache(maxsize=2048)
def cells(text: str) -> tuple[str, ...]:
    """One entry a cell. Joined emoji fall into their parts, and a doubtful character becomes `?`."""
    if text.isascii() and text.isprintable():
        return tuple(text)
    found: list[str] = []
    for character in normalised("NFC", clean(text)):
        if not _is_accent(character):
            found += _cells_of(character)
        elif found and found[-1][:1].isalpha() and len(found[-1]) <= _MARKS_ON_A_LETTER:
            found[-1] += character
    return tuple(found)


def width(text: str) -> int:
    return len(cells(text))


def cut(text: str, room: int) -> str:
    """The text in at most `room` cells, ending in an ellipsis if some was lost."""
    whole = cells(text)
    if len(whole) <= room:
        return "".join(whole)
    if room <= 0:
        return ""
    end = room - 2 if whole[room - 1] == COVERED else room - 1
    return "".join(whole[:end]).rstrip() + "…"


def padded(text: str, room: int) -> str:
    """The text in exactly `room` cells."""
    kept = cut(text, room)
    return kept + " " * (room - width(kept))


@lru_cache(maxsize=256)
def broken(text: str, room: int) -> tuple[str, str]:
    """The text as a line of at most `room` cells, ending at a space if one is near, and the rest."""
    whole = cells(text)
    if len(whole) <= room or room < 2:
        return text, ""
    spaces = (at for at in range(room, room // 4, -1) if whole[at] == " ")
    end = next(spaces, room - (whole[room] == COVERED))
    return "".join(whole[:end]), "".join(whole[end:]).lstrip()


def cut_name(name: str, room: int) -> str:
    """Keeps the end of an agent's name, since that is where `worker11` and `worker12` differ.

    Of NAME@MACHINE, the machine gives way first.
    """
    agent, _, machine = name.partition("@")
    if machine and len(name) > room >= 8:
        agent = cut_name(agent, room - min(1 + len(machine), max(4, room // 3)))
        return f"{agent}@{_cut_machine(machine, room - len(agent) - 1)}"
    return name if len(name) <= room or room < 4 else f"{name[: room - 3]}…{name[-2:]}"


def _cut_machine(name: str, room: int) -> str:
    return name if len(name) <= room else f"{name[: room - 2]}…{name[-1]}"


def _is_accent(character: str) -> bool:
    selects_a_form = "VARIATION" in unicodedata.name(character, "")
    return unicodedata.category(character) == "Mn" and not selects_a_form and cell_len(character) == 0


@lru_cache(maxsize=1024)
def _cells_of(character: str) -> tuple[str, ...]:
    category = unicodedata.category(character)
    if character.isspace():
        return (" ",)
    if category[0] == "M" or category == "Cf" or ord(character) in _SKIN_TONES:
        return ()
    wide = unicodedata.east_asian_width(character) in "WF"
    # Flags, and pictures such as the sofa, count as one cell, yet many terminals give them two.
    narrow_picture = ord(character) >= _FIRST_PICTOGRAPH and not wide
    if category[0] == "C" or narrow_picture or cell_len(character) != 1 + wide:
        return (UNSAFE,)
    return (character, COVERED) if wide else (character,)
