"""Speech bubbles and name tags, placed where they cover no pet, no name and no other bubble."""

from collections.abc import Iterable

from tomville.art.widths import cut, cut_name, width
from tomville.tui.canvas import Ink, Stamp
from tomville.tui.figures import Drawn
from tomville.tui.look import Look
from tomville.world.geometry import Rect

_LONGEST_SPEECH = 44
_LONGEST_THOUGHT = 16
_LONGEST_TAG = 7
_GROUNDS = {"": "paper", "phone": "done", "tick": "working", "cross": "paper"}


def covered_by(stamp: Stamp) -> Rect:
    return Rect(stamp.x, stamp.y, width(stamp.text), 1)


class _Space:
    """The room's cells, and which of them are spoken for."""

    def __init__(self, room: Rect, taken: Iterable[Rect]) -> None:
        self._room = room
        self._rows = dict.fromkeys(range(room.y, room.bottom), 0)
        for area in taken:
            self.take(area)

    def take(self, area: Rect) -> None:
        for y in range(area.y, area.bottom):
            if y in self._rows:
                self._rows[y] |= ((1 << area.width) - 1) << max(0, area.x)

    def claim(self, length: int, wishes: Iterable[tuple[int, int]]) -> Rect | None:
        """The first of the wished-for places that is free, moved inside the walls."""
        for wished_x, y in wishes:
            x = max(self._room.x + 1, min(wished_x, self._room.right - 1 - length))
            if y in self._rows and not self._rows[y] >> x & ((1 << length) - 1):
                self.take(Rect(x - 1, y, length + 2, 1))
                return Rect(x, y, length, 1)
        return None


def bubbles(
    pets: list[Drawn],
    phones: list[tuple[Stamp, str]],
    keep_clear: Iterable[Rect],
    room: Rect,
    selected: str,
    look: Look,
) -> list[Stamp]:
    """What matters most is placed first. What finds no place is left out: the panels say it too."""
    space = _Space(room, keep_clear)
    for pet in pets:
        jump = pet.figure.pose in ("jumping", "sleeping")
        beside = 2 if pet.figure.status != "working" or pet.figure.has_letter else 0
        carried = len(pet.figure.card or "")
        space.take(
            Rect(pet.area.x, pet.area.y - jump, pet.area.width + max(beside, carried), pet.area.height + jump)
        )
    stamps = []
    speeches = [(words, covered_by(phone), _GROUNDS["phone"]) for phone, words in phones]
    speeches += [
        (f"{look.sign(pet.figure.sign)} {pet.figure.words}".lstrip(), pet.area, _GROUNDS[pet.figure.sign])
        for pet in sorted(pets, key=lambda pet: not pet.figure.sign)
        if pet.figure.words
    ]
    for words, speaker, ground in speeches:
        text = cut(words, min(_LONGEST_SPEECH, room.width - 6))
        stamps += _speech(f" {text} ", speaker, ground, space, look)
    for pet in sorted(pets, key=lambda pet: pet.figure.name != selected):
        if pet.figure.name == selected:
            tag = f"▸{cut_name(selected, _LONGEST_THOUGHT)}◂"
            stamps += _label([tag, "▼"], look.chip(look.theme["accent"], bold=True), pet, space)
        elif pet.figure.thought and not pet.figure.words:
            shorter = cut(pet.figure.thought.partition(" ")[0], _LONGEST_TAG)
            texts = (
                [shorter]
                if pet.cramped
                else [f" {cut(pet.figure.thought, _LONGEST_THOUGHT)} ", f" {shorter} "]
            )
            ink = Ink(look.colour(pet.figure.name), look.theme["panel"])
            stamps += _label(texts, ink, pet, space)
        elif not (pet.figure.at_desk or pet.figure.words or pet.figure.pose == "walking"):
            tag = cut_name(pet.figure.name, _LONGEST_TAG)
            below = (pet.area.x + (pet.area.width + 2 - len(tag)) // 2, pet.area.bottom)
            if place := space.claim(len(tag), [below]):
                stamps.append(Stamp(place.x, place.y, tag, Ink(look.colour(pet.figure.name))))
    return stamps


def _speech(text: str, area: Rect, ground: str, space: _Space, look: Look) -> list[Stamp]:
    length = width(text)
    across = (area.x + (area.width - length) // 2, area.x - 1, area.right + 1 - length)
    wishes = [(x, area.y - up) for up in (2, 1) for x in across]
    wishes += [(area.right + 3, area.y), (area.x - 1 - length, area.y)]
    wishes += [(x, y) for y in (area.y - 3, area.bottom, area.bottom + 1) for x in across]
    place = space.claim(length, wishes)
    if place is None:
        return []
    stamps = [Stamp(place.x, place.y, text, look.chip(look.theme[ground]))]
    if place.y == area.y - 2 and (tail := space.claim(1, [(area.x + area.width // 2, area.y - 1)])):
        stamps.append(Stamp(tail.x, tail.y, "▀", look.ink(ground)))
    return stamps


def _label(texts: list[str], ink: Ink, pet: Drawn, space: _Space) -> list[Stamp]:
    """The longest of the texts that fits over the pet's head."""
    area = pet.area
    for text in texts:
        length = width(text)
        above = area.y - 1 - (pet.figure.pose in ("jumping", "sleeping"))
        middle = area.x + (area.width - length) // 2
        if place := space.claim(length, [(middle, above), (area.right - length, above)]):
            return [Stamp(place.x, place.y, text, ink)]
    return []
