"""One pet: what it knows of its agent, where it is going, and what it has to say."""

import math
from collections import deque
from typing import Literal, NamedTuple

from tomville.world.geometry import Tile

_SPEECH_SECONDS = 3.2
_SHORTEST_SPEECH = 1.4
_MOST_SPEECHES = 3
# A pet with more to do than this would show old news, so further letters travel by themselves.
_MOST_ERRANDS = 3

# A picture at the start of a bubble.
Sign = Literal["", "phone", "tick", "cross"]


class Member(NamedTuple):
    """An agent, as far as the world cares."""

    name: str
    role: str = "worker"
    present: bool = True
    status: str = "unknown"
    # How long it has had that status.
    seconds: float = 0
    task: str | None = None
    tool: str = ""
    unread: int = 0
    helpers: int = 0
    # Its other half in a pair, its place in a pipeline counted from 1, and its worktree's branch.
    partner: str = ""
    stage: int = 0
    branch: str = ""


class Card(NamedTuple):
    """An open task."""

    id: str
    title: str = ""
    column: str = "doing"
    agent: str | None = None
    # How many times it has been in review.
    rounds: int = 0


class Board(NamedTuple):
    cards: tuple[Card, ...] = ()
    finished: int = 0


class Walk(NamedTuple):
    """A position that is a function of time alone, so no frame rate can change it."""

    tiles: list[Tile]
    start: float
    # Tiles a second. With `math.inf` the walk is over as it starts.
    speed: float

    @property
    def end(self) -> float:
        return self.start + (len(self.tiles) - 1) / self.speed

    def covered(self, now: float) -> float:
        return len(self.tiles) - 1 if now >= self.end else (now - self.start) * self.speed

    def position(self, now: float) -> tuple[float, float]:
        behind, share = divmod(self.covered(now), 1)
        (x, y), (next_x, next_y) = self.tiles[int(behind)], self.tiles[int(behind) + (share > 0)]
        return x + (next_x - x) * share, y + (next_y - y) * share

    def heads_left(self, now: float) -> bool:
        """Going straight up or down, it looks the way that the whole walk goes."""
        ahead = max(1, math.ceil(self.covered(now)))
        step = self.tiles[ahead - 1 : ahead + 1]
        return (step[-1][0] - step[0][0] or self.tiles[-1][0] - self.tiles[0][0]) < 0

    def cut_short(self, now: float) -> "Walk":
        """The same walk, ending on the next whole tile."""
        return self._replace(tiles=self.tiles[: math.ceil(self.covered(now)) + 1])


class Errand(NamedTuple):
    """A walk to somebody's desk, or with no host to a spot or else the door, to say something there."""

    host: str | None
    words: str
    card: str | None = None
    letter: str | None = None
    spot: Tile | None = None


class Speech(NamedTuple):
    words: str
    start: float
    end: float
    sign: Sign = ""


_SILENCE = Speech("", 0, 0)


class Pet:
    def __init__(self, member: Member, tile: Tile, now: float) -> None:
        self.member = member
        self.status_since = now - member.seconds
        self.walk = Walk([tile], now, math.inf)
        # Where it stays when it has no errand. No other pet takes that tile.
        self.place = tile
        self.errands: deque[Errand] = deque()
        self.asleep = False
        self.strolls = 0
        self.next_stroll = now
        # It stands and talks until then, whatever happens.
        self.busy_until = now
        self.next_decision = now
        self._speeches: list[Speech] = []

    @property
    def tile(self) -> Tile:
        """Where it stands, or will when this walk ends."""
        return self.walk.tiles[-1]

    @property
    def is_free(self) -> bool:
        return self.member.present and self.member.status != "blocked" and len(self.errands) < _MOST_ERRANDS

    def say(self, words: str, now: float, sign: Sign = "") -> None:
        """Follows what it is saying already, which is cut short but stays long enough to be read."""
        pending = [speech for speech in self._speeches if speech.end > now][: _MOST_SPEECHES - 1]
        start = now
        if pending:
            start = max(now, pending[-1].start + _SHORTEST_SPEECH)
            pending[-1] = pending[-1]._replace(end=start)
        self._speeches = [*pending, Speech(words, start, start + _SPEECH_SECONDS, sign)]

    def speech(self, now: float) -> Speech:
        """With no words while it is silent."""
        return next((speech for speech in self._speeches if speech.start <= now < speech.end), _SILENCE)

    def turns(self) -> list[float]:
        """When it will next decide, start to speak or fall silent."""
        return [self.next_decision, *(time for each in self._speeches for time in (each.start, each.end))]

    def interrupt(self, now: float) -> None:
        """Makes it decide again as soon as it can. An errand that is under way is finished first."""
        if not self.errands:
            self.walk = self.walk.cut_short(now)
        self.next_decision = max(now, self.walk.end, self.busy_until)
