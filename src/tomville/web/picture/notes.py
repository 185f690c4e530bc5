"""On a phone the board is narrow and tall, so there a card unfolds to show its title under its id."""

from itertools import groupby

from tomville.art.widths import broken, cut, padded, width
from tomville.base.text import one_line
from tomville.staging.stamps import Stamp
from tomville.world.world import World

_LINES = 3
# In cells.
_WIDTHS = range(7, 12)
_FRAME_AND_HEADING = 3


def unfolded(written: list[Stamp], world: World) -> list[Stamp]:
    titles = {card.id: one_line(card.title[:80]) for card in world.board.cards}
    most = (world.plan.board.height - _FRAME_AND_HEADING) // _LINES
    stamps: list[Stamp] = []
    # A heading comes between one column's notes and the next's.
    for is_note, group in groupby(written, lambda stamp: stamp.kind == "note"):
        notes = list(group)
        fits = len(notes) <= most and all(
            note.whose in titles and width(note.text) in _WIDTHS for note in notes
        )
        if not (is_note and fits):
            stamps += notes
            continue
        for at, note in enumerate(notes):
            room = width(note.text)
            first, rest = broken(titles[note.whose], room - 1)
            for y, line in enumerate((note.whose, first, cut(rest, room - 1)), notes[0].y + at * _LINES):
                stamps.append(note._replace(y=y, text=padded(f" {line}", room)))
    return stamps
