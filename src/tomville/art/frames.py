"""A sprite: frames of coloured cells for each pose, and how pixels become cells."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from tomville.art.widths import cells, width

# `running` is running a command.
POSES = ("standing", "walking", "typing", "reading", "running", "jumping", "sleeping")
# Stands for the colour of whichever agent wears the sprite.
AGENT = "agent"

# By which quarters are inked: 1 upper left, 2 upper right, 4 lower left, 8 lower right.
BLOCKS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"

STAND_INS = {"reading": "typing", "running": "typing", "typing": "walking"}

_Drawn = TypeVar("_Drawn")
_MIRRORED = str.maketrans("()[]{}<>/\\`'▌▐▖▗▘▝▙▟▛▜▚▞╱╲", ")(][}{><\\/'`▐▌▗▖▝▘▟▙▜▛▞▚╲╱")


class Run(NamedTuple):
    """Neighbouring cells of the same colours. With no ground, what lies behind them shows."""

    x: int
    y: int
    text: str
    colour: str
    ground: str | None = None


Frame = tuple[Run, ...]
# Rows of colours; None is transparent. A cell is two pixels high, and one wide unless `across` says two.
Pixels = Sequence[Sequence[str | None]]


class Sprite(NamedTuple):
    width: int
    height: int
    # Only those that were drawn, which always include `standing`.
    poses: Mapping[str, tuple[Frame, ...]]
    palette: Mapping[str, str]

    def loop(self, pose: str) -> tuple[Frame, ...]:
        return tuple(loop_of(self.poses, pose))

    def frame(self, pose: str, beat: int = 0, *, left: bool = False) -> Frame:
        loop = self.loop(pose)
        frame = loop[beat % len(loop)]
        return _mirrored(frame, self.width) if left else frame


def loop_of(poses: Mapping[str, Sequence[_Drawn]], pose: str) -> Sequence[_Drawn]:
    """The pose's frames, or those of the nearest pose that was drawn."""
    if pose in poses:
        return poses[pose]
    return loop_of(poses, STAND_INS[pose]) if pose in STAND_INS else poses["standing"][:1]


def joined(runs: Iterable[Run]) -> Frame:
    """The same cells, given in reading order, in as few runs as their colours allow."""
    frame: list[Run] = []
    end = None
    for run in runs:
        if end == (run.x, run.y, run.colour, run.ground):
            frame[-1] = frame[-1]._replace(text=frame[-1].text + run.text)
        else:
            frame.append(run)
        end = run.x + width(run.text), run.y, run.colour, run.ground
    return tuple(frame)


def quarters_of(pixels: Pixels, across: int) -> Iterator[tuple[int, int, list[str | None]]]:
    """Each cell's place and its four quarters, where a cell is `across` pixels wide."""
    # With an odd number of rows, the spare half is on top, so that feet touch the floor.
    rows = [[], *pixels] if len(pixels) % 2 else pixels
    for y in range(len(rows) // 2):
        columns = [*zip_longest(rows[2 * y], rows[2 * y + 1]), (None, None)]
        for x in range(0, len(columns) - 1, across):
            left, right = columns[x], columns[x + across - 1]
            yield x // across, y, [left[0], right[0], left[1], right[1]]


def frame_of(pixels: Pixels, across: int = 1) -> Frame:
    runs = []
    for x, y, quarters in quarters_of(pixels, across):
        if colour := next(filter(None, quarters), None):
            inked = sum(1 << at for at, quarter in enumerate(quarters) if quarter == colour)
            ground = next((quarter for quarter in quarters if quarter != colour), colour)
            # Many fonts leave a seam around a whole block, and none around a ground.
            runs.append(Run(x, y, "▀" if ground == colour else BLOCKS[inked], colour, ground))
    return joined(runs)


def pixels_of(frame: Frame, columns: int, rows: int) -> Pixels | None:
    """None if the frame holds anything but half and whole blocks."""
    pixels: list[list[str | None]] = [[None] * columns for _ in range(2 * rows)]
    for run in frame:
        for x, cell in enumerate(run.text, run.x):
            if cell not in "▀▄█":
                return None
            pixels[2 * run.y][x] = run.ground if cell == "▄" else run.colour
            pixels[2 * run.y + 1][x] = run.ground if cell == "▀" else run.colour
    return pixels


def sprite_of(poses: Mapping[str, Sequence[Pixels]], palette: Mapping[str, str], across: int = 1) -> Sprite:
    first = poses["standing"][0]
    frames = {pose: tuple(frame_of(pixels, across) for pixels in loop) for pose, loop in poses.items()}
    return Sprite((len(first[0]) // across + 1) // 2 * 2, (len(first) + 1) // 2, frames, palette)


@lru_cache(maxsize=1024)
def _mirrored(frame: Frame, columns: int) -> Frame:
    return tuple(
        run._replace(
            x=columns - run.x - width(run.text), text="".join(cells(run.text)[::-1]).translate(_MIRRORED)
        )
        for run in frame
    )
