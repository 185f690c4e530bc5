"""Tells a decision from a double tap, and from words that were meant for another window."""

_STILL_SECONDS = 0.6
# A stalled office shows nothing and may have keys queued up, so a long tick counts for no more than this.
_LONGEST_TICK = 0.2


class Hands:
    def __init__(self) -> None:
        self._still_for, self._just_moved = 0.0, True
        # Whether they have been still at any time since the dialog opened.
        self.have_paused = False

    @property
    def are_still(self) -> bool:
        return self._still_for >= _STILL_SECONDS

    def rest(self, seconds: float) -> None:
        # The tick in which they moved counts for nothing.
        self._still_for += 0 if self._just_moved else min(seconds, _LONGEST_TICK)
        self._just_moved = False
        self.have_paused |= self.are_still

    def move(self) -> None:
        self._still_for, self._just_moved = 0, True
