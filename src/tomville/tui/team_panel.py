"""The Team panel: every agent, its status in words, and what it is on."""

from collections.abc import Mapping

from tomville.art.widths import cut_name
from tomville.base import clock
from tomville.base.text import counted, one_line
from tomville.staging.look import Look, Record
from tomville.staging.rooms import HERE, Room
from tomville.staging.stamps import Ink, Piece
from tomville.tui.sidebar import Row
from tomville.world.activities import activity
from tomville.world.geometry import Rect

# A mark and a word for each, so that none depends on its colour.
STATES = {
    "working": ("● working", "working"),
    "blocked": ("! BLOCKED", "blocked"),
    "done": ("✓ done", "done"),
    "idle": ("○ idle", "idle"),
    "unknown": ("? unknown", "unknown"),
    "starting": ("… starting", "unknown"),
    "stopped": ("- stopped", "dim"),
    "crashed": ("× CRASHED", "blocked"),
}
_STATE_CELLS = 10
_AGE_CELLS = 4
_NAME_CELLS, _MACHINE_CELLS = 18, 8
_WIDE = 32
# Two, and one that parts it from the next.
_ROWS_WITH_A_FACE = 3
_ROOM_FOR_AN_AGE = 26
_MOST_IN_DETAIL = 10


def state_of(agent: Record) -> str:
    state: str = agent["status"] if agent["presence"] == "running" else agent["presence"]
    return state if state in STATES else "unknown"


class TeamPanel:
    def __init__(
        self, rooms: Mapping[str, Room], current: str, selected: str, look: Look, sidebar: Rect
    ) -> None:
        """`current` is the machine whose room the owner is in."""
        self._rooms, self._current = rooms, current
        self._agents = [agent for room in rooms.values() for agent in room.agents]
        self._selected = selected
        self._look = look
        self._has_faces = (
            look.style == "blocks"
            and sidebar.width > _WIDE
            and _ROWS_WITH_A_FACE * len(self._agents) <= sidebar.height // 2
        )

    def title(self) -> str:
        running = sum(agent["presence"] == "running" for agent in self._agents)
        return "Team" if running == len(self._agents) else f"Team {running}/{len(self._agents)}"

    def wanted_rows(self) -> int:
        count = len(self._agents)
        if self._has_faces:
            return _ROWS_WITH_A_FACE * count - 1
        return 2 * count if count <= _MOST_IN_DETAIL else count + sum(map(_needs_owner, self._agents))

    def rows(self, columns: int, room: int) -> list[Row]:
        agents = self._agents
        names = [agent["name"] for agent in sorted(agents, key=self._claim_to_a_row)]
        hidden = names[max(0, room - 1) :] if len(names) > room else []
        detailed = names if room >= 2 * len(names) else names[: max(0, room - len(names) - 1)]
        has_faces = self._has_faces and room >= self.wanted_rows()
        rows = []
        for agent in (agent for agent in agents if agent["name"] not in hidden):
            name, gap = agent["name"], (" ", self._look.ink("text"))
            head, chin = self._look.face(name) if has_faces else ([self._look.portrait(name)], [gap, gap])
            pointer = "▸" if name == self._selected else " ", self._look.ink("accent")
            lines = [[pointer, *head, gap, *self._headline(agent, columns - len(chin) - 2)]]
            if name in detailed:
                lines.append([gap, *chin, gap, self._detail(agent)])
            rows += [Row(pieces, name, name == self._selected) for pieces in lines]
            rows += [Row([])] * has_faces
        if hidden:
            rows.append(Row([(f"    +{len(hidden)} more (Tab)", self._look.ink("dim"))], hidden[0]))
        return rows[:room]

    def _claim_to_a_row(self, agent: Record) -> tuple[float, ...]:
        """When rows are short: the selected agent, those who need the owner, the room's own, then news."""
        room = self._room_of(agent)
        is_elsewhere = room.machine != self._current
        is_news = is_elsewhere and agent["since"] and not room.is_cut_off
        changed = clock.seconds_of(agent["since"]) if is_news else 0
        return agent["name"] != self._selected, not _needs_owner(agent), is_elsewhere, -changed

    def _room_of(self, agent: Record) -> Room:
        return self._rooms[agent["machine"] or HERE]

    def _headline(self, agent: Record, columns: int) -> list[Piece]:
        look, name = self._look, agent["name"]
        word, colour = STATES[state_of(agent)]
        # NAME@MACHINE needs the cells more than the age does, or at a pinch the word beside the mark.
        more = _MACHINE_CELLS * (len(self._rooms) > 1)
        shows_age = columns >= _ROOM_FOR_AN_AGE + more
        word = word[0] if more and columns < _ROOM_FOR_AN_AGE else word.ljust(_STATE_CELLS)
        name_cells = max(4, min(_NAME_CELLS + more, columns - len(word) - _AGE_CELLS * shows_age))
        star_fits = name_cells > (len(name) + 2 if agent["machine"] else 7)
        star = " ★" if agent["role"] == "lead" and star_fits else ""
        shown = cut_name(name, name_cells - 1 - len(star)) + star
        pieces = [
            (
                shown.ljust(name_cells),
                Ink(look.theme["blocked"] if _needs_owner(agent) else look.colour(name), bold=True),
            ),
            (word, look.ink(colour, bold=_needs_owner(agent))),
        ]
        if shows_age and agent["since"] and (age := clock.age(agent["since"], under_a_minute="")):
            pieces.append((age.rjust(_AGE_CELLS), look.ink("dim")))
        return pieces

    def _detail(self, agent: Record) -> Piece:
        room = self._room_of(agent)
        if room.is_cut_off:
            since = clock.local(room.facts["since"])
            return f"no link since {since}" if room.link == "lost" else "connecting", self._look.ink("dim")
        facts = [f"{agent['unread']} unread"] if agent["unread"] else []
        if state_of(agent) == "working" and agent["tool"]:
            facts.append(activity(agent["tool"][:200]))
        if agent["subagents"]:
            facts.append(counted(agent["subagents"], "helper"))
        if agent["presence"] == "running" and not agent["hooks"]:
            facts.append("no hooks")
        explained = state_of(agent) == "blocked" and agent["detail"]
        if explained:
            facts.insert(0, agent["detail"][:200])
        elif agent["task"]:
            facts.append(f"{agent['task']} {room.title_of(agent['task'])[:200]}")
        else:
            facts.append(" · ".join(filter(None, (agent["short_title"] or agent["role"], agent["kind"]))))
        if agent["branch"] and not explained:
            facts.append(agent["branch"])
        return one_line(" · ".join(facts)), self._look.ink("blocked" if explained else "dim")


def _needs_owner(agent: Record) -> bool:
    return state_of(agent) in ("blocked", "crashed")
