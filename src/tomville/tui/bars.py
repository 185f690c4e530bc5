"""The title above the room and the keys below it."""

from collections.abc import Mapping

from tomville.art.widths import width
from tomville.base import clock
from tomville.base.text import one_line
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Stamp, cells_of, line
from tomville.tui.keys import Key
from tomville.tui.needs_panel import colour_of, colour_of_all
from tomville.tui.targets import Target
from tomville.world.geometry import Rect

# The mode gives way to the start of the title.
_NAME_CELLS = 11
_SHORTEST_NEWS = 16
# Keys this minor can be done by a tap on the room, so they need no place in the bar.
_LEAST = 4


def title_bar(columns: int, status: Record, look: Look) -> tuple[list[Stamp], list[Target]]:
    stamps, targets, right = [], [], columns
    if waiting := status["needs_you"]:
        text = f" ! {len(waiting)} need{'s' * (len(waiting) == 1)} you "
        right -= width(text)
        stamps.append(Stamp(right, 0, text, look.chip(look.theme[colour_of_all(waiting)], bold=True)))
        targets.append(Target(Rect(right, 0, width(text), 1), "open_need(0)"))
    mode = f" mode {status['mode']} "
    if right - len(mode) >= _NAME_CELLS:
        right -= len(mode)
        stamps.append(Stamp(right, 0, mode, look.ink("text", "selection")))
        targets.append(Target(Rect(right, 0, len(mode), 1), "open_ladder"))
    pieces = [
        (" TOMVILLE ", look.chip(look.theme["accent"], bold=True)),
        (f" {one_line(status['name'], 200)} ", look.ink("text", bold=True)),
    ]
    if status["offline_since"]:
        pieces.append((f" board offline since {clock.local(status['offline_since'])} ", look.ink("unknown")))
    if waiting and right - cells_of(pieces) >= _SHORTEST_NEWS:
        news = " · ".join(filter(None, (waiting[0]["agent"], waiting[0]["text"][:400])))
        pieces.append((f" {one_line(news)}", look.ink(colour_of(waiting[0]))))
    return stamps + line(0, 0, right - 1, pieces), targets


def key_bar(
    area: Rect, keys: list[Key], choices: Mapping[str, object], look: Look
) -> tuple[list[Stamp], list[Target]]:
    """What does not fit goes, the least first: its word, or with the least of all the whole key.

    The help has them all.
    """
    words = {key: key.word.format_map(choices) for key in keys if key.word}

    def overflows() -> bool:
        return sum(len(text) for each in words.items() for text in _texts(*each)) > area.width

    least_first = sorted(words, key=lambda key: key.minor)[::-1]
    for key in least_first:
        if overflows():
            words[key] = ""
            if key.minor >= _LEAST:
                del words[key]
    for key in least_first:
        if key.minor and overflows():
            words.pop(key, None)
    stamps, targets, x = [], [], area.x
    for key, word in words.items():
        cap, label = _texts(key, word)
        pieces = [(cap, look.chip(look.theme["wall"], bold=True)), (label, look.ink("dim"))]
        length = cells_of(pieces)
        stamps += line(x, area.y, length, pieces)
        targets.append(Target(Rect(x, area.y, length, 1), key.action))
        x += length
    return stamps, targets


def _texts(key: Key, word: str) -> tuple[str, str]:
    return f" {key.shown} ", f" {word} " if word else " "
