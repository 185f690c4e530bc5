"""How things are drawn in this run: the theme, the pets' style, and each agent's pet and colour."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from tomville.art.frames import Sprite
from tomville.art.painting import paint
from tomville.art.pets import default_pet
from tomville.art.sprites import STYLES, Wardrobe
from tomville.art.themes import Theme
from tomville.art.widths import cells
from tomville.staging.stamps import Ink, Piece
from tomville.world.geometry import SMALL_PET, PetSize
from tomville.world.pet import Sign

Record = Mapping[str, Any]

# In each style.
_SIGNS = {
    "": ("", "", ""),
    "phone": ("📱", "[tel]", "☎"),
    "tick": ("✅", "[v]", "✓"),
    "cross": ("❌", "[x]", "×"),
}


class Look:
    def __init__(self, theme: Theme, style: str, wardrobe: Wardrobe, *, colourless: bool) -> None:
        self.theme = theme
        self.style = style
        self.wardrobe = wardrobe
        self.colourless = colourless
        self._agents: dict[str, tuple[int, Record]] = {}

    def dress(self, agents: Sequence[Record]) -> None:
        self.wardrobe.refresh()
        # Counted for each machine, so that an agent has the colour that it has in its own ville's office.
        places: defaultdict[str | None, Iterator[int]] = defaultdict(count)
        self._agents = {agent["name"]: (next(places[agent.get("machine")]), agent) for agent in agents}

    def colour(self, name: str | None, otherwise: str = "text") -> str:
        if name not in self._agents:
            return self.theme[otherwise]
        position, agent = self._agents[name]
        return agent["color"] or self.theme.agent_colour(position)

    def pet_sizes(self, names: Iterable[str]) -> tuple[PetSize, ...]:
        """Room for every pet as it is drawn, then for all but the largest, and so on down."""
        sizes = {_size(self._sprite(name)) for name in names}
        ranked = sorted(sizes, key=lambda size: size.columns * size.rows)
        return tuple(_room_for(ranked[:kept]) for kept in range(len(ranked), 0, -1)) or (SMALL_PET,)

    def sprites(self, name: str, room: PetSize) -> Iterator[Sprite]:
        """The forms of the agent's pet that fit, from the largest down to its face alone."""
        for small in (False, True):
            if room.takes(_size(sprite := self._sprite(name, small=small))):
                yield sprite
        yield Sprite(2, 1, {"standing": (self.wardrobe.tiny(self._pet(name), self.style),)}, {})

    def portrait(self, name: str) -> Piece:
        """Two cells that stand for the agent in a list. In so few pixels all pets would look alike."""
        (run,) = self.wardrobe.tiny(self._pet(name), "emoji" if self.style == "emoji" else "ascii")
        return run.text, Ink(self.colour(name))

    def face(self, name: str) -> list[list[Piece]]:
        """The small form of its pet, cell by cell, for a list that has the room."""
        rows = [[(" ", self.ink("text"))] * SMALL_PET.columns for _ in range(SMALL_PET.rows)]
        frame = next(self.sprites(name, SMALL_PET)).frame("standing")
        for run in paint(frame, self.theme, self.colour(name), self.colourless):
            for x, cell in enumerate(cells(run.text), run.x):
                rows[run.y][x] = cell, Ink(run.colour, run.ground)
        return rows

    def ink(self, colour: str, ground: str | None = None, *, bold: bool = False) -> Ink:
        """From the names of theme colours."""
        return Ink(self.theme[colour], ground and self.theme[ground], bold)

    def chip(self, ground: str, *, bold: bool = False) -> Ink:
        """For a label with a background of its own."""
        return Ink(self.theme.ink_on(ground), ground, bold, stands_out=True)

    def envelope(self) -> Piece:
        if self.style == "blocks" and not self.colourless:
            return "╲╱", self.ink("red", "paper")
        return ("📩", self.ink("paper")) if self.style == "emoji" else ("\\/", self.chip(self.theme["paper"]))

    def page(self) -> Piece:
        return ("📄", self.ink("paper")) if self.style == "emoji" else ("==", self.chip(self.theme["paper"]))

    def sign(self, sign: Sign) -> str:
        return _SIGNS[sign][STYLES.index(self.style)]

    def alarm(self) -> Piece:
        return (
            ("❗", self.ink("blocked")) if self.style == "emoji" else ("!!", self.chip(self.theme["blocked"]))
        )

    def _sprite(self, name: str, *, small: bool = False) -> Sprite:
        return self.wardrobe.sprite(self._pet(name), self.style, small=small)

    def _pet(self, name: str) -> str:
        position, agent = self._agents[name]
        return agent["sprite"] or default_pet(position)


def _room_for(sizes: Sequence[PetSize]) -> PetSize:
    return PetSize(*map(max, SMALL_PET, *sizes))


def _size(sprite: Sprite) -> PetSize:
    return PetSize(sprite.width, sprite.height)
