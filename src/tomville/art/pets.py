"""The names that a pet goes by. `tmv status` imports this, so it imports next to nothing."""

import zlib

# Each is one code point that every terminal draws two cells wide.
PETS = {
    "cat": "🐱",
    "dog": "🐶",
    "sheep": "🐑",
    "frog": "🐸",
    "fox": "🦊",
    "panda": "🐼",
    "robot": "🤖",
    "alien": "👾",
}
# As an agent's pet, this means its own avatar.
AVATAR = "avatar"
DNA_DIGITS = 7

# By the first digit of an avatar's DNA.
_AVATAR_PORTRAITS = "🐱🐶🐻🐰🐭🦊🐸🤖👾🐮🦄🐲🐥🦌🌱🐑"
_OTHER_PORTRAIT = "🐾"


def default_pet(position: int) -> str:
    """The pet of the agent at this position in the team, counted from 0."""
    return list(PETS)[position % len(PETS)]


def is_dna(text: str) -> bool:
    return len(text) == DNA_DIGITS and set(text.lower()) <= set("0123456789abcdef")


def dna_of(name: str) -> str:
    """The DNA that a name gives, for ever."""
    # A checksum alone leaves `codex1` and `codex2` with related digits, so its own digits are summed again.
    first = zlib.crc32(name.lower().encode("utf-8", "replace"))
    return f"{zlib.crc32(str(first).encode()):08x}"[:DNA_DIGITS]


def dna_like(name: str, drawing: str) -> str:
    """The name's DNA, but of the kind whose emoji is in the drawing, if one is."""
    kinds = (f"{digit:x}" for digit, emoji in enumerate(_AVATAR_PORTRAITS) if emoji in drawing)
    return next(kinds, dna_of(name)[0]) + dna_of(name)[1:]


def portrait(pet: str) -> str:
    """An emoji that stands for any pet in a list."""
    return _AVATAR_PORTRAITS[int(pet[0], 16)] if is_dna(pet) else PETS.get(pet, _OTHER_PORTRAIT)
