"""How another machine is reached."""

from typing import NamedTuple


class Machine(NamedTuple):
    name: str
    destination: str
    folder: str
    # Empty if a login shell is to find `tmv`.
    program: str
    # Seconds of silence after which it counts as unreachable.
    patience: int
