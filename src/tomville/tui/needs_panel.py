"""The Needs-you panel: the queue in its own order, with how long each item has waited."""

from collections.abc import Sequence

from tomville.art.widths import cut_name, padded, width
from tomville.base import clock
from tomville.base.text import counted, one_line
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Ink
from tomville.tui.sidebar import Row

_WORDS = {"message": "wrote", "undelivered": "mail stuck", "draft": "has a mail", "elsewhere": "waits"}
_WAIT_CELLS = 4
_LONGEST_NAME = 14


def identity(need: Record) -> tuple[str, str]:
    """The same for as long as the item is in the queue, wherever it moves."""
    return need["kind"], need.get("id") or need["agent"]


def colour_of(need: Record) -> str:
    """A message or a draft stops nobody's work, and what is queued is decided, so those are no alarm."""
    return "accent" if need["kind"] in ("message", "draft") or "queued" in need else "blocked"


def colour_of_all(needs: Sequence[Record]) -> str:
    return "blocked" if "blocked" in map(colour_of, needs) else "accent"


class NeedsPanel:
    def __init__(self, needs: Sequence[Record], look: Look) -> None:
        self._needs = needs
        self._look = look

    def title(self) -> str:
        return f"Needs you {len(self._needs)} · press N"

    def wanted_rows(self) -> int:
        return 2 * len(self._needs)

    def rows(self, columns: int, room: int) -> list[Row]:
        count = len(self._needs)
        listed = count if count <= room else max(1, room - 1)
        rows = []
        for at, need in enumerate(self._needs[:listed]):
            rows.append(self._headline(at, need, columns))
            if at < room - count:
                text = f"   {one_line(need['text'][:400])}"
                rows.append(Row([(text, self._look.ink("text"))], action=f"open_need({at})"))
        if listed < count:
            more = f"   +{count - listed} more"
            rows.append(Row([(more, self._look.ink("dim"))], action=f"open_need({listed})"))
        return rows[:room]

    def _headline(self, at: int, need: Record, columns: int) -> Row:
        look, kind = self._look, need["kind"]
        colour = colour_of(need)
        name = cut_name(one_line(need["agent"]), min(_LONGEST_NAME, columns // 2))
        word = ("asks" if need["held"] else "waits") if kind == "request" else _WORDS.get(kind, kind)
        word = "queued" if "queued" in need else word
        room = max(0, columns - 3 - width(name) - _WAIT_CELLS)
        longer = f" {word} · holds {counted(need['holds_up'], 'task')}"
        # The panel is drawn again only now and then, so seconds would be out of date.
        wait = clock.age(need["since"], under_a_minute="<1m")
        state = longer if need["holds_up"] and len(longer) <= room else f" {word}"
        pieces = [
            (" ▸ ", look.ink(colour, bold=True)),
            (name, Ink(look.colour(need["agent"]), bold=True)),
            (padded(state, room), look.ink(colour)),
            (wait.rjust(_WAIT_CELLS), look.ink("dim")),
        ]
        return Row(pieces, action=f"open_need({at})")
