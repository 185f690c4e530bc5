"""How things are drawn in this run: the theme, the pets' style, and each agent's pet and colour."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tomville.art.pets import PETS, default_pet
from tomville.art.sprite_files import Sprite
from tomville.art.sprites import Wardrobe
from tomville.art.themes import Theme
from tomville.tui.canvas import Ink
from tomville.world.geometry import Rect
from tomville.world.pet import Sign

Record = Mapping[str, Any]

# As emoji, and in ASCII.
_SIGNS = {"": ("", ""), "phone": ("📱", "[#]"), "tick": ("✅", "[v]"), "cross": ("❌", "[x]")}


class Target(NamedTuple):
    """A part of the screen that answers a tap: with a key's action, or by selecting an agent."""

    area: Rect
    action: str = ""
    agent: str = ""


class Look:
    def __init__(self, theme: Theme, style: str, wardrobe: Wardrobe, *, colourless: bool) -> None:
        self.theme = theme
        self.style = style
        self.wardrobe = wardrobe
        self.colourless = colourless
        self._agents: dict[str, tuple[int, Record]] = {}

    def dress(self, agents: Sequence[Record]) -> None:
        self._agents = {agent["name"]: (position, agent) for position, agent in enumerate(agents)}

    def colour(self, name: str | None, otherwise: str = "text") -> str:
        if name not in self._agents:
            return self.theme[otherwise]
        position, agent = self._agents[name]
        return agent["color"] or self.theme.agent_colour(position)

    def sprite(self, name: str) -> Sprite:
        return self.wardrobe.sprite(self._pet(name), self.style)

    def portrait(self, name: str) -> str:
        """Two cells that stand for the agent in a list."""
        return PETS.get(self._pet(name), "◆ ") if self.style == "emoji" else "◆ "

    def ink(self, colour: str, ground: str | None = None, *, bold: bool = False) -> Ink:
        """From the names of theme colours."""
        return Ink(self.theme[colour], ground and self.theme[ground], bold)

    def chip(self, ground: str, *, bold: bool = False) -> Ink:
        """For a label with a background of its own."""
        return Ink(self.theme.ink_on(ground), ground, bold, stands_out=True)

    def envelope(self) -> tuple[str, Ink]:
        return ("📩", self.ink("paper")) if self.style == "emoji" else ("\\/", self.chip(self.theme["paper"]))

    def sign(self, sign: Sign) -> str:
        return _SIGNS[sign][self.style != "emoji"]

    def alarm(self) -> tuple[str, Ink]:
        return (
            ("❗", self.ink("blocked")) if self.style == "emoji" else ("!!", self.chip(self.theme["blocked"]))
        )

    def _pet(self, name: str) -> str:
        position, agent = self._agents[name]
        return agent["sprite"] or default_pet(position)
