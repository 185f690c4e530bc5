"""The names that agents, channels and the owner may have."""

from tomville.base.errors import WrongUsage

UNKNOWN = "?"
TOMVILLE = "tomville"
NAME_RULE = "a lower-case letter, then up to 31 of a-z, 0-9, _ and -"

_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789_-")


def is_name(text: str) -> bool:
    return text[:1].isalpha() and len(text) <= 32 and _NAME_CHARACTERS.issuperset(text)


def branch_of(agent: str) -> str:
    """The branch of the worktree that `tmv up` makes for it."""
    return f"{TOMVILLE}/{agent}"


def check_name(text: str, what: str) -> None:
    if not is_name(text):
        raise WrongUsage(f"`{text}` cannot be {what}'s name: use {NAME_RULE}.")
