"""Speech bubbles and name tags, placed where they cover no pet, no name and no other bubble."""

from tomville.art.widths import cut, cut_name, width
from tomville.staging.figures import Drawn
from tomville.staging.look import Look
from tomville.staging.rooms import local_name
from tomville.staging.space import Space
from tomville.staging.stamps import Ink, Kind, Stamp
from tomville.world.geometry import Rect
from tomville.world.plan import Desk

_LONGEST_SPEECH = 44
_SHORTEST_SPEECH = 14
_LONGEST_SELECTED = 16
_SHORTEST_TAG = 7
_GROUNDS = {"": "paper", "phone": "done", "tick": "working", "cross": "paper"}


def name_tag(pet: Drawn, space: Space, look: Look) -> list[Stamp]:
    x, _, columns, _ = pet.area
    tag = cut_name(local_name(pet.figure.name), max(_SHORTEST_TAG, columns + 1))
    place = space.claim(
        len(tag), 1, [(x + (columns - len(tag) + 1) // 2, pet.area.bottom), (x - 1, pet.area.bottom)]
    )
    ink = Ink(look.colour(pet.figure.name), look.theme["panel"])
    return [Stamp(place.x, place.y, tag, ink, whose=pet.figure.name)] if place else []


def caller(at: int) -> str:
    """What the stamps of one of the scene's phones belong to. No agent can have this name."""
    return f"phone {at}"


def speeches(pets: list[Drawn], calls: list[tuple[Rect, str]], space: Space, look: Look) -> list[Stamp]:
    """What matters most is placed first. What finds no place is left out: the panels say it too."""
    said = [(words, phone, _GROUNDS["phone"], caller(at)) for at, (phone, words) in enumerate(calls)]
    said += [
        (
            f"{look.sign(pet.figure.sign)} {pet.figure.words}".lstrip(),
            pet.area,
            _GROUNDS[pet.figure.sign],
            pet.figure.name,
        )
        for pet in sorted(pets, key=lambda pet: not pet.figure.sign)
        if pet.figure.words
    ]
    stamps = []
    for words, speaker, ground, whose in said:
        for length in (min(_LONGEST_SPEECH, space.room.width - 6), _SHORTEST_SPEECH):
            if bubble := _speech(f" {cut(words, length)} ", speaker, ground, whose, space, look):
                stamps += bubble
                break
    return stamps


def pointer(pet: Drawn, space: Space, look: Look) -> list[Stamp]:
    """Marks the selected pet."""
    texts = [f"▸{cut_name(local_name(pet.figure.name), _LONGEST_SELECTED)}◂", "▼"]
    return _label(texts, look.chip(look.theme["accent"], bold=True), pet, space)


def thought(pet: Drawn, desk: Desk, space: Space, look: Look) -> list[Stamp]:
    """No wider than its share of the row, so that every neighbour can have one too."""
    ink = Ink(look.colour(pet.figure.name), look.theme["panel"])
    if desk.is_cramped and pet.area.height < 3:
        text = pet.figure.thoughts[-1]
        place = (
            space.claim(width(text), 1, [(pet.area.x - width(text), pet.area.y)]) if width(text) < 5 else None
        )
        return [Stamp(place.x, place.y, text, ink, "thought", pet.figure.name)] if place else []
    span = max(desk.furniture.area.width * 2 if desk.furniture else 0, 2 * pet.area.width, _SHORTEST_TAG)
    *fuller, shortest = pet.figure.thoughts
    texts = [f" {text} " for text in fuller if width(text) + 2 <= span + 2 * (span >= 20)]
    if len(fuller) > 1 and span >= 12:
        # The cut title comes first, unless the fullest wording fits.
        texts.insert(1 if len(texts) == len(fuller) else 0, f" {cut(fuller[1], span - 2)} ")
    texts += [f" {cut(shortest, span - 2)} ", cut(shortest, span)]
    return _label(texts, ink, pet, space, "thought")


def _speech(text: str, area: Rect, ground: str, whose: str, space: Space, look: Look) -> list[Stamp]:
    length = width(text)
    across = (area.x + (area.width - length) // 2, area.x - 1, area.right + 1 - length)
    wishes = [(x, area.y - up) for up in (2, 1) for x in across]
    wishes += [(area.right + 2, area.y), (area.x - 1 - length, area.y)]
    wishes += [(x, y) for y in (area.y - 3, area.bottom, area.bottom + 1) for x in across]
    place = space.claim(length, 1, wishes, margin=1)
    if place is None:
        return []
    stamps = [Stamp(place.x, place.y, text, look.chip(look.theme[ground]), "speech", whose)]
    if place.y == area.y - 2 and (tail := space.claim(1, 1, [(area.x + area.width // 2, area.y - 1)])):
        stamps.append(Stamp(tail.x, tail.y, "▀", look.ink(ground), "flourish"))
    return stamps


def _label(texts: list[str], ink: Ink, pet: Drawn, space: Space, kind: Kind = "") -> list[Stamp]:
    """The first of the texts that fits over the pet's head, or else beside it."""
    area = pet.area
    for text in texts:
        length = width(text)
        across = (area.x + (area.width - length) // 2, area.right + 1 - length, area.x - 1)
        wishes = [(x, area.y - 1) for x in across]
        wishes += [(area.x - length, area.y), (area.right, area.y + 1), (area.x - length, area.y + 1)]
        if place := space.claim(length, 1, wishes, margin=length > area.width):
            return [Stamp(place.x, place.y, text, ink, kind, pet.figure.name)]
    return []
