"""The org chart: a tree of cards where that fits, and an outline where not."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.apps.identity.chart import branches
from tomville.art.widths import width
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Pieces
from tomville.tui.pages import people
from tomville.tui.pages.chooser import Chooser
from tomville.tui.pages.flowing import labelled
from tomville.tui.pages.org_tree import Tree
from tomville.tui.pages.page import Page
from tomville.tui.pages.sketch import Sketch, below, inset
from tomville.tui.sheets.frame import Button
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_CONVERSATIONS = "tomville.tui.pages.conversations:Conversations"
_ARROWS = ("up", "down", "left", "right")
_FACT_ROWS = 6
_ROOM_FOR_FACTS = 18
_ROOM_BESIDE = 110
_PROFILE_COLUMNS = 44


class OrgChart(Page):
    topics = ("agent.", "task.", "machine.")

    def __init__(self, reception: "Reception") -> None:
        super().__init__(reception)
        self._chart: Record = {"owner": self.status["owner"], "agents": []}
        self._team: dict[str, Record] = {}
        # For each agent, the lines that lead to it in the outline.
        self._lines: dict[str, str] = {}
        self._chooser = Chooser()
        self._tree: Tree | None = None

    def turn_to(self, agent: str) -> None:
        self._chooser.choose(agent)

    def load(self) -> None:
        self._chart = self.reception.read("org-chart")
        self._team = people.team_of(self.status, self._chart)
        self._lines = {
            agent["name"]: lines
            for lines, agent in branches(dict(self._chart))
            if agent["name"] in self._team
        }
        self._chooser.offer(list(self._lines))

    def buttons(self) -> list[Button]:
        name = self._chooser.chosen
        is_online = name and self._team[name]["online"]
        return [
            Button("enter", "Enter", "chat", self._open_conversation if name else None),
            Button("p", "P", "pane", partial(self.reception.open_pane, name) if is_online else None),
            *[Button("tab", "Tab", "next", self._chooser.cycle if name else None)] * self.is_wide,
            self.back_button(),
        ]

    def move(self, key: str, character: str | None) -> None:
        if self._tree and self._chooser.chosen in self._tree.places and key in _ARROWS:
            self._chooser.choose(self._tree.beside(self._chooser.chosen, key))
        else:
            self._chooser.press(key)

    def scroll(self, rows: int) -> None:
        self._chooser.scroll(rows)

    def draw_body(self, sketch: Sketch, area: Rect) -> None:
        self._tree = None
        if not self._chooser.chosen:
            sketch.placeholder(area, "There is no team yet.", "`tmv create` adds an agent.")
            return
        agent, tree = self._team[self._chooser.chosen], Tree(self._chart["owner"], self._team)
        online = sum(each["online"] for each in self._team.values())
        sketch.heading(area, "Org chart", [(f"{online} of {len(self._team)} online", sketch.look.ink("dim"))])
        area = below(area, 1)
        fact_rows = _FACT_ROWS if area.height < 2 * _ROOM_FOR_FACTS or self.is_wide else _FACT_ROWS + 3
        above = area._replace(height=area.height - fact_rows * (area.height >= _ROOM_FOR_FACTS))
        if tree.fits(above) or tree.fits(area):
            self._tree, above = tree, above if tree.fits(above) else area
            tree.draw(sketch, above, agent["name"], self._tapped)
        elif area.width >= _ROOM_BESIDE:
            above = area._replace(width=area.width - _PROFILE_COLUMNS)
            self._draw_outline(sketch, above)
            self._draw_profile(sketch, area._replace(x=above.right, width=_PROFILE_COLUMNS), agent)
        else:
            self._draw_outline(sketch, above)
        if (rest := below(area, above.height)).height:
            sketch.heading(rest, agent["name"])
            sketch.rows(inset(below(rest, 1)), self._facts(agent, rest.width - 2, sketch.look))

    def _draw_outline(self, sketch: Sketch, area: Rect) -> None:
        look, names = sketch.look, self._chooser.keys
        sketch.row(inset(area, 2), people.owner_pieces(self._chart["owner"], look))

        def draw_entry(place: Rect, at: int) -> None:
            agent = self._team[names[at]]
            # A long chain of managers must leave room for the names.
            lines = self._lines[names[at]][-3 * max(1, (place.width - 32) // 3) :]
            onward = lines.replace("├─", "│ ").replace("└─", "  ")
            stems = [lines, onward, onward + "│" * bool(people.reports_of(names[at], self._team))]
            sketch.rows(place, [[(stem, look.ink("dim"))] for stem in stems])
            sketch.pet(Rect(place.x + width(lines), place.y, 4, 2), agent["name"])
            text = place._replace(x=place.x + width(lines) + 5, width=place.width - width(lines) - 5)
            title = (f"  {people.title_of(agent)}", look.ink("text"))
            sketch.row(text, [*people.name_pieces(agent, look), title], [people.state_piece(agent, look)])
            session = [(agent["session"] or "no session", look.ink("dim"))]
            sketch.row(below(text, 1), session, [(people.last_seen(agent), look.ink("dim"))])

        self._chooser.draw(sketch, below(area, 1), 2, draw_entry, self._tapped)

    def _draw_profile(self, sketch: Sketch, area: Rect, agent: Record) -> None:
        look, text = sketch.look, inset(below(area, 1), 2)
        sketch.fill(area, "bar")
        sketch.pet(text._replace(width=8, height=4), agent["name"], people.pose_of(agent))
        head = [
            people.name_pieces(agent, look),
            [(people.title_of(agent), look.ink("text"))],
            [people.state_piece(agent, look)],
        ]
        sketch.rows(Rect(text.x + 10, text.y + 1, text.width - 10, len(head)), head)
        sketch.rows(below(text, 5), self._facts(agent, text.width, look))

    def _facts(self, agent: Record, columns: int, look: Look) -> list[Pieces]:
        room = self.room_of(agent)
        facts = {
            "Link": " ".join(room.outage()) if room.is_cut_off else "",
            "Reports to": agent["reports_to"],
            "Runs": " · ".join(filter(None, (agent["kind"], agent["branch"]))),
            "Task": agent["task"] and f"{agent['task']} {room.title_of(agent['task'])}",
            "Duties": agent["duties"],
            "Leads": ", ".join(people.reports_of(agent["name"], self._team)),
        }
        return labelled(facts.items(), columns, look)

    def _tapped(self, name: str) -> None:
        if name == self._chooser.chosen:
            self._open_conversation()
        else:
            self._chooser.choose(name)

    def _open_conversation(self) -> None:
        from tomville.tui.pages.conversations import Conversations

        if isinstance(page := self.reception.open_page(_CONVERSATIONS), Conversations):
            page.write_to(self._chooser.chosen)
