"""A program that a command turns into, or starts in a pane."""

from typing import NamedTuple


class Program(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    folder: str
