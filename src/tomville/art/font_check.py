"""Remembers that the owner has seen this machine's font keep emoji two cells wide."""

from contextlib import suppress
from pathlib import Path

from tomville.base.paths import state_home


def emoji_are_known_to_fit() -> bool:
    return _marker().exists()


def remember_that_emoji_fit() -> None:
    """Where that cannot be saved, the question comes again."""
    with suppress(OSError):
        _marker().parent.mkdir(parents=True, exist_ok=True)
        _marker().touch()


def _marker() -> Path:
    return state_home() / "emoji-fit"
