"""Colour themes. Every colour on the screen has a name in `data/themes/night.toml`."""

import tomllib
from functools import cache
from pathlib import Path

from tomville.art.colours import brightness, mix
from tomville.base.errors import Problem

DEFAULT_THEME = "night"

_FOLDER = Path(__file__).parent / "data" / "themes"


class Theme:
    def __init__(self, name: str, colours: dict[str, str], agents: list[str]) -> None:
        self.name = name
        self.colours = colours
        self._agents = agents

    def __getitem__(self, name: str) -> str:
        return self.colours[name]

    def agent_colour(self, position: int) -> str:
        return self._agents[position % len(self._agents)]

    def ink_on(self, colour: str) -> str:
        """A text colour that can be read on this one."""
        return self["ink"] if brightness(colour) > 0.45 else self["paper"]


def theme_names() -> list[str]:
    return sorted(
        (path.stem for path in _FOLDER.glob("*.toml")), key=lambda name: (name != DEFAULT_THEME, name)
    )


@cache
def load_theme(name: str) -> Theme:
    """A theme with `shades` takes each colour it leaves out from them, by the default one's brightness."""
    if name not in theme_names():
        raise Problem("no_theme", f"There is no theme `{name}`. Choose from {', '.join(theme_names())}.")
    table = tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))
    colours = table["colours"]
    if shades := table.get("shades"):
        default = load_theme(DEFAULT_THEME).colours
        colours = {part: _shade(shades, brightness(colour)) for part, colour in default.items()} | colours
    return Theme(name, colours, table["agents"])


def _shade(shades: list[str], level: float) -> str:
    place = level * (len(shades) - 1)
    below = min(int(place), len(shades) - 2)
    return mix(shades[below], shades[below + 1], place - below)
