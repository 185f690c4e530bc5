"""What is laid over the office: the help, a notice, and the sign on a room that is empty or cut off."""

from tomville.art.widths import cut, padded, width
from tomville.base.text import one_line
from tomville.staging.look import Look
from tomville.staging.rooms import Room
from tomville.staging.stamps import Stamp, cells_of, line
from tomville.tui.canvas import box, fill
from tomville.tui.keys import Key
from tomville.tui.sidebar import Row
from tomville.tui.targets import Target
from tomville.world.geometry import Rect

_LONGEST_NOTICE = 600
_MOST_ROWS_OF_DETAIL = 2
_HELP_COLUMN = 42
_WIDE_ENOUGH_FOR_TWO = 76
_HABITS = (
    ("working", "reads, types or runs a command"),
    ("blocked", "jumps: it needs you"),
    ("done", "waits in the review zone"),
    ("idle", "strolls the lounge, then sleeps"),
    ("unknown", "stands still, with a ?"),
)


def help_text(within: Rect, keys: list[Key], look: Look) -> tuple[list[Stamp], list[Target]]:
    text, strong = look.ink("text"), look.ink("accent", bold=True)
    # On a low screen they go two abreast, so that each can still be tapped.
    needed = len(keys) + 2 + (len(_HABITS) + 2) * (within.width >= _WIDE_ENOUGH_FOR_TWO)
    abreast = 1 if needed <= within.height else 2
    pitch = min(_HELP_COLUMN, (within.width - 4) // abreast)
    cells = [
        [(key.shown.ljust(6), strong), (padded(cut(key.meaning, pitch - 7), pitch - 6), text)] for key in keys
    ]
    rows = [
        Row([piece for cell in cells[at : at + abreast] for piece in cell])
        for at in range(0, len(keys), abreast)
    ]
    rows += [
        Row([]),
        *(Row([(status.ljust(9), look.ink(status)), (habit, text)]) for status, habit in _HABITS),
    ]
    rows.append(Row([("envelope ", strong), ("a message not yet delivered", text)]))
    area, stamps = _framed(within, "Help", rows, look, share=0.5)
    taps = [
        Target(Rect(area.x + 2 + at % abreast * pitch, area.y + 1 + at // abreast, pitch, 1), key.action)
        for at, key in enumerate(keys)
    ]
    return stamps, [*taps, Target(within, "toggle_help")]


def empty_office(within: Rect, room: Room, look: Look, *, has_key: bool) -> tuple[list[Stamp], list[Target]]:
    """The key starts the team of the room that the owner is in."""
    text = look.ink("text")
    press = (
        [("Press ", text), (" U ", look.chip(look.theme["accent"], bold=True))]
        if has_key
        else [("Tap here", text)]
    )
    rows = [Row([]), Row([*press, (" to start the team.", text)]), Row([])]
    area, stamps = _framed(within, "Nobody is in", rows, look, share=0.5)
    return stamps, [Target(area, f"start_team({room.machine!r})")]


def outage(within: Rect, room: Room, look: Look) -> tuple[list[Stamp], list[Target]]:
    news, details = room.outage()
    rows = [Row([(text, look.ink("unknown", bold=True))]) for text in _lines(news, within)]
    rows += [
        Row([(text, look.ink("dim"))]) for text in _lines(details, within)[:_MOST_ROWS_OF_DETAIL] if text
    ]
    return _framed(within, "", rows, look, share=1)[1], []


def notice(within: Rect, text: str, look: Look) -> tuple[list[Stamp], list[Target]]:
    rows = [Row([(text, look.ink("text"))]) for text in _lines(text, within)]
    area, stamps = _framed(within, "", rows, look, share=1)
    return stamps, [Target(area, "dismiss_all")]


def _lines(text: str, within: Rect) -> list[str]:
    room = max(1, min(72, within.width - 6))
    lines = [""]
    for word in one_line(text, _LONGEST_NOTICE).split():
        if lines[-1] and width(f"{lines[-1]} {word}") > room:
            lines.append("")
        lines[-1] = f"{lines[-1]} {cut(word, room)}".lstrip()
    return lines


def _framed(
    within: Rect, title: str, rows: list[Row], look: Look, *, share: float
) -> tuple[Rect, list[Stamp]]:
    """`share` is how far down it goes: 0.5 for the middle, 1 for the bottom."""
    columns = min(within.width, 4 + max(cells_of(row.pieces) for row in rows))
    height = min(within.height, len(rows) + 2)
    area = Rect(
        within.x + (within.width - columns) // 2,
        within.y + int((within.height - height) * share),
        columns,
        height,
    )
    stamps = fill(area, look.theme["panel"]) + box(area, look.ink("accent"))
    if title:
        stamps.append(Stamp(area.x + 2, area.y, f" {title} ", look.ink("accent", bold=True)))
    for y, row in enumerate(rows[: max(0, height - 2)], area.y + 1):
        stamps += line(area.x + 2, y, columns - 4, row.pieces)
    return area, stamps
