"""The strip of rooms under the title, and the name over each room that shares the screen."""

import math
from collections.abc import Sequence

from tomville.art.widths import cut_name, width
from tomville.base import clock
from tomville.base.text import one_line
from tomville.staging.look import Look
from tomville.staging.rooms import Room
from tomville.staging.stamps import Stamp, line
from tomville.tui.canvas import fill
from tomville.tui.targets import Target
from tomville.world.geometry import Rect

_NARROWEST_TAB, _WIDEST_TAB = 13, 44
_COMFORTABLE_TAB = 16
_ROWS_OF_SCREEN_FOR_EACH = 16
_MOST_ROWS = 3
_MORE_CELLS = 8


def strip_rows(rooms: int, columns: int, screen_rows: int) -> int:
    """It depends on no count, so that the rooms do not jump when one changes."""
    if rooms == 1:
        return 0
    wanted = math.ceil(rooms / max(1, columns // _COMFORTABLE_TAB))
    return max(1, min(wanted, _MOST_ROWS, screen_rows // _ROWS_OF_SCREEN_FOR_EACH))


def strip(area: Rect, rooms: Sequence[Room], current: str, look: Look) -> tuple[list[Stamp], list[Target]]:
    """When not all fit, a last tab counts the rest and what needs you there, and leads on to them."""
    stamps, targets = fill(area, look.theme["bar"]), []
    shown, columns = rooms, area.width
    if len(rooms) > area.height * (columns // _NARROWEST_TAB):
        columns -= _MORE_CELLS
        page = area.height * max(1, columns // _NARROWEST_TAB)
        first = [room.machine for room in rooms].index(current) // page * page
        shown, rest = rooms[first : first + page], [*rooms[first + page :], *rooms[:first]]
        if rest:
            needs = sum(room.needs for room in rest)
            more = Rect(area.x + columns, area.bottom - 1, _MORE_CELLS, 1)
            pieces = [
                (f" +{len(rest)}", look.ink("text")),
                (f" !{needs}" if needs else " ›", look.ink("blocked" if needs else "dim")),
            ]
            stamps += line(more.x, more.y, more.width, pieces)
            targets.append(Target(more, f"enter_room({rest[0].machine!r})"))
    abreast = math.ceil(len(shown) / area.height)
    for y, first in enumerate(range(0, len(shown), abreast), area.y):
        row, x = shown[first : first + abreast], area.x
        for room, cells in zip(row, _widths(row, columns), strict=True):
            tab, is_current = Rect(x, y, cells, 1), room.machine == current
            stamps += _tab(tab, room, look, is_current=is_current)
            targets.append(Target(tab, "zoom" if is_current else f"enter_room({room.machine!r})"))
            x = tab.right
    return stamps, targets


def heading(over: Rect, room: Room, look: Look, *, is_current: bool) -> list[Stamp]:
    project = one_line(room.facts["project" if room.machine else "name"], 100)
    pieces = [
        (f" {room.label} ", look.chip(look.theme["accent" if is_current else "wall"], bold=True)),
        (f" {project} " * bool(project), look.ink("text" if is_current else "dim")),
    ]
    return line(over.x, over.y - 1, over.width, pieces)


def _widths(rooms: Sequence[Room], columns: int) -> list[int]:
    """Each gets what its shortest wording takes, and an even share of the rest or of the lack."""
    widths = [2 + len(room.label) + _cells(_wordings(room)[-1]) for room in rooms]
    while sum(widths) > columns:
        widths[widths.index(max(widths))] -= 1
    share = (columns - sum(widths)) // len(widths)
    return [max(cells, min(cells + share, _WIDEST_TAB)) for cells in widths]


def _cells(facts: list[tuple[str, str]]) -> int:
    return sum(1 + width(text) for text, _ in facts)


def _tab(area: Rect, room: Room, look: Look, *, is_current: bool) -> list[Stamp]:
    """The fullest wording that leaves room for the name."""
    cells, wordings = area.width - 2, _wordings(room)
    spare = [cells - _cells(facts) for facts in wordings]
    at = next((at for at, left in enumerate(spare) if left >= len(room.label)), -1)
    pieces = [
        ("▸" if is_current else " ", look.ink("accent")),
        (cut_name(room.label, max(4, spare[at])), look.ink("accent" if is_current else "text", bold=True)),
        *((f" {text}", look.ink(colour, bold=colour == "blocked")) for text, colour in wordings[at]),
    ]
    ground = look.theme["selection" if is_current else "bar"]
    edge = Stamp(area.right - 1, area.y, "│", look.ink("rule"))
    return [
        *fill(area._replace(width=area.width - 1), ground),
        *line(area.x, area.y, area.width - 1, pieces, ground),
        edge,
    ]


def _wordings(room: Room) -> list[list[tuple[str, str]]]:
    """From the fullest to the shortest, each fact with its colour."""
    needs, queued, working = room.needs, room.queued, room.working
    waiting = [f"! {needs} need{'s' * (needs == 1)} you", *[f"!{needs}"] * 3] if needs else [""] * 4
    mail = [f"{queued} queued", f"{queued} queued", "", ""] if queued and room.is_cut_off else [""] * 4
    if room.link == "lost":
        since, time = clock.local(room.facts["since"]), clock.time_of_day(room.facts["since"])
        states, colour = [f"× lost since {since}", f"× lost {time}", "× lost", "×lost"], "unknown"
    elif room.link == "connecting":
        states, colour = ["… connecting", "… connecting", "…", "…"], "unknown"
    else:
        states = [f"● {working} working", f"● {working} working", f"●{working}", f"●{working}"]
        colour = "working" if working else "dim"
    return [
        [fact for fact in zip(texts, (colour, "dim", "blocked"), strict=True) if fact[0]]
        for texts in zip(states, mail, waiting, strict=True)
    ]
