"""What a part of the set-up is given, and what it answers with."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from tomville.actions.context import Context


class Wishes(NamedTuple):
    yes: bool
    kind: str
    style: str
    theme: str
    claude_settings: str


class Change(NamedTuple):
    state: Literal["written", "removed", "unchanged", "skipped"]
    # The file, or else why there is none.
    detail: str
    apply: Callable[[], object] = lambda: None
    # What the user has to do or know afterwards.
    advice: str = ""


# It may ask and refuse, but only the changes that it returns write anything.
Planner = Callable[[Context, Wishes], list[Change]]


class Part(NamedTuple):
    install: Planner
    remove: Planner
    # Whether a bare `tmv setup` includes it.
    is_standard: bool = True
