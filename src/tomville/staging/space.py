"""Shares out the room's cells, so that no pet, name or bubble covers another."""

from collections.abc import Iterable

from tomville.art.widths import width
from tomville.staging.stamps import Stamp
from tomville.world.geometry import Rect


def covered_by(stamp: Stamp) -> Rect:
    return Rect(stamp.x, stamp.y, width(stamp.text), 1)


class Space:
    def __init__(self, room: Rect, taken: Iterable[Rect] = ()) -> None:
        self.room = room
        # A bit for each cell that is spoken for.
        self._rows = dict.fromkeys(range(room.y, room.bottom), 0)
        for area in taken:
            self.take(area)

    def copy(self) -> "Space":
        other = Space(self.room)
        other._rows.update(self._rows)
        return other

    def take(self, area: Rect) -> None:
        x = max(0, area.x)
        bits = ((1 << max(0, area.right - x)) - 1) << x
        for y in range(area.y, area.bottom):
            if y in self._rows:
                self._rows[y] |= bits

    def claim(
        self, columns: int, rows: int, wishes: Iterable[tuple[int, int]], *, margin: int = 0
    ) -> Rect | None:
        """The first of the wished-for corners that is free, moved inside the walls."""
        bits, last = (1 << columns) - 1, self.room.right - columns
        for wished_x, y in wishes if last >= 0 else ():
            x = max(0, min(wished_x, last))
            for row in range(y, y + rows):
                if self._rows.get(row, -1) >> x & bits:
                    break
            else:
                self.take(Rect(x - margin, y, columns + 2 * margin, rows))
                return Rect(x, y, columns, rows)
        return None
