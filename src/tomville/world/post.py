"""Envelopes: on their way, or lying on a desk until the message is delivered."""

import math
from dataclasses import dataclass

from tomville.world.pet import Walk

# A message that was delivered before its envelope got there still shows on the desk for a moment.
_SHORTEST_LIE = 1.2


@dataclass
class Letter:
    to: str
    # What the recipient says on opening it.
    answer: str
    # Set when no pet carries it.
    flight: Walk | None = None
    lands: float = math.inf
    delivered: float = math.inf
    # What the phone says that brings it, if one does.
    call: str = ""
    lies: float = _SHORTEST_LIE
    # From another room, and not yet at this one's door.
    is_awaited: bool = False

    @property
    def opens(self) -> float:
        return max(self.lands + self.lies, self.delivered)


class Post:
    """The store knows how many messages wait for an agent. This knows which are still crossing the room."""

    def __init__(self) -> None:
        self.letters: dict[str, Letter] = {}

    def land(self, letter_id: str | None, now: float) -> None:
        if (letter := self.letters.get(letter_id or "")) and not letter.is_awaited:
            letter.lands = min(letter.lands, now)

    def deliver(self, letter_id: str, now: float) -> None:
        if letter := self.letters.get(letter_id):
            letter.delivered = min(letter.delivered, now)

    def hand_over(self, letter_id: str, now: float) -> None:
        """For a message that its recipient has already: the envelope travels, and never lies on the desk."""
        if letter := self.letters.get(letter_id):
            letter.delivered, letter.lies = now, 0

    def awaited(self) -> list[str]:
        return [key for key, letter in self.letters.items() if letter.is_awaited]

    def next_to_open(self) -> tuple[float, str]:
        return min(((letter.opens, key) for key, letter in self.letters.items()), default=(math.inf, ""))

    def flights(self, now: float) -> list[tuple[Walk, str]]:
        """Each with its phone's words, or with none for an envelope."""
        return [
            (each.flight, each.call) for each in self.letters.values() if each.flight and now < each.lands
        ]

    def on_desk(self, name: str, unread: int, now: float) -> int:
        for letter in self.letters.values():
            if letter.to == name:
                unread += (letter.lands <= now) - (letter.delivered > now)
        return max(0, unread)
