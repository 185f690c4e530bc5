"""The Events panel: the journal in plain words, newest first."""

from collections.abc import Sequence

from tomville.art.widths import broken, width
from tomville.staging.entries import Entry
from tomville.staging.look import Look
from tomville.staging.stamps import Ink
from tomville.tui.sidebar import Row


class EventsPanel:
    def __init__(self, entries: Sequence[Entry], look: Look) -> None:
        self._entries = entries
        self._look = look

    def title(self) -> str:
        return "Events"

    def wanted_rows(self) -> int:
        return len(self._entries)

    def rows(self, columns: int, room: int) -> list[Row]:
        look = self._look
        rows: list[Row] = []
        for time, who, text, colour, sign in reversed(self._entries):
            if len(rows) >= room:
                break
            margin = f" {time} " if columns >= 30 else " "
            picture = f"{look.sign(sign)} " if sign else ""
            first, rest = broken(text, columns - width(margin + picture)) if room >= 8 else (text, "")
            name = (first[: len(who)], Ink(look.colour(who, "accent"), bold=True))
            rows.append(
                Row([(margin + picture, look.ink("dim")), name, (first[len(who) :], look.ink(colour))])
            )
            if rest:
                rows.append(Row([(" " * max(3, len(margin)) + rest, look.ink(colour))]))
        return rows[:room] or [Row([(" Nothing has happened yet.", look.ink("dim"))])][:room]
