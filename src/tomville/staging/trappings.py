"""What goes with a pet: what it carries, the mark of its status, its snores and its sub-agents."""

from tomville.art.widths import width
from tomville.staging.figures import Drawn, stamped
from tomville.staging.look import Look
from tomville.staging.space import Space
from tomville.staging.stamps import Ink, Kind, Stamp
from tomville.world.geometry import PetSize

_SNORES = ("z", "zz", "zzZ")
_MOST_HELPERS = 3
_ROWS_TO_HOLD_THINGS = 3


def trappings(pet: Drawn, space: Space, look: Look) -> list[Stamp]:
    figure, (x, y, columns, rows) = pet.figure, pet.area
    stamps = []

    def beside(kind: Kind, text: str, ink: Ink, row: int, room: int = 0, *, or_above: bool = True) -> bool:
        length = max(room, width(text))
        wishes = [(x + columns, row), (x - length, row), *[(x + columns - length, y - 1)] * or_above]
        if place := space.claim(length, 1, wishes):
            stamps.append(Stamp(place.x, place.y, text, ink, kind, figure.name))
        return place is not None

    if figure.pose == "sleeping":
        snore = _SNORES[(figure.frame + 1) % len(_SNORES)]
        beside("snore", snore, look.ink("text", bold=True), y + (rows - 1) // 2, 2)
    elif figure.status == "blocked":
        text, ink = look.alarm()
        beside("alarm", text if figure.frame % 4 < 3 else "", ink, y + (rows > 2), 2)
    elif figure.status == "unknown":
        beside("question", "?", look.chip(look.theme["unknown"], bold=True), y)
    elif figure.status == "done" and figure.pose == "standing":
        beside("tick", "✓", look.ink("done", bold=True), y)
    if figure.has_letter or figure.card:
        card = figure.card or "", look.chip(look.theme["accent"], bold=True)
        text, ink = look.envelope() if figure.has_letter else card
        kind: Kind = "envelope" if figure.has_letter else "card"
        can_hug_it = rows >= _ROWS_TO_HOLD_THINGS and width(text) <= columns // 2
        if not beside(kind, text, ink, y + rows - 1 - can_hug_it, or_above=not can_hug_it) and can_hug_it:
            stamps.append(Stamp(x + (columns - width(text)) // 2, y + rows - 1, text, ink, kind, figure.name))
    return stamps


def helpers(pet: Drawn, space: Space, look: Look) -> tuple[list[Drawn], list[Stamp]]:
    """A little one of its own kind for each sub-agent, and a count of those that find no room."""
    figure, (x, y, columns, rows) = pet.figure, pet.area
    sprite = next(look.sprites(figure.name, PetSize(columns - 1, rows)))
    step, top = sprite.width + 1, y + rows - sprite.height
    across = (x + columns + 1, x - step, x + columns + 1 + step, x - 2 * step)
    wishes = [
        (left, row) for row in (top, top + 2, y + 1 - sprite.height, y - sprite.height) for left in across
    ]
    shown: list[Drawn] = []
    while len(shown) < min(figure.helpers, _MOST_HELPERS) and (
        place := space.claim(sprite.width, sprite.height, wishes)
    ):
        frame = sprite.frame("walking", figure.frame + len(shown), left=place.x > x)
        body = stamped(frame, place, look.theme, look.colour(figure.name), look.colourless)
        shown.append(Drawn(figure, place, body, sprite))
    more = f"+{figure.helpers - len(shown)}"
    if len(shown) < figure.helpers and (place := space.claim(len(more), 1, wishes)):
        return shown, [Stamp(place.x, place.y, more, look.chip(look.colour(figure.name)), whose=figure.name)]
    return shown, []
