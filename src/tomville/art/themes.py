"""Colour themes, built in and the user's. Each colour on the screen has a name in `night.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tomville.art.colours import brightness, mix
from tomville.art.mistakes import Mistakes
from tomville.art.theme_files import read_theme
from tomville.base.errors import Problem
from tomville.base.files import version_of
from tomville.base.paths import config_dir
from tomville.base.text import one_line

DEFAULT_THEME = "night"
BUILT_IN_THEMES = (DEFAULT_THEME, "game-boy", "green-screen", "day")

_FOLDER = Path(__file__).parent / "data" / "themes"


class Theme:
    def __init__(self, name: str, colours: dict[str, str], agents: list[str], shades: list[str]) -> None:
        self.name = name
        self.colours = colours
        self.agents = agents
        # Darkest first. Empty in a theme of many hues.
        self.shades = shades

    def __getitem__(self, name: str) -> str:
        return self.colours[name]

    def agent_colour(self, position: int) -> str:
        return self.agents[position % len(self.agents)]

    def tint(self, colour: str) -> str:
        """The colour as this theme shows it: one with shades has no others."""
        return _tinted(colour, self.shades)

    def ink_on(self, colour: str) -> str:
        """A text colour that can be read on this one."""
        return self["ink"] if brightness(colour) > 0.45 else self["paper"]


def own_themes() -> dict[str, Path]:
    files = sorted((config_dir() / "themes").glob("*.toml"))
    return {path.stem: path for path in files if re.fullmatch(r"\w[\w -]{0,63}", path.stem)}


def theme_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN_THEMES, *own_themes()]))


def load_theme(name: str) -> Theme:
    if path := own_themes().get(name):
        return _own(path, version_of(path))
    if name not in BUILT_IN_THEMES:
        choices = ", ".join(theme_names())
        raise Problem("no_theme", f"There is no theme `{one_line(name, 60)}`. Choose from {choices}.")
    return _built_in(name)


def fault_of(name: str) -> str | None:
    """Why this theme cannot be loaded."""
    try:
        load_theme(name)
    except Problem as problem:
        return problem.message
    return None


def theme_or_default(name: str) -> Theme:
    return _built_in(DEFAULT_THEME) if fault_of(name) else load_theme(name)


@cache
def _built_in(name: str) -> Theme:
    table = tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))
    if name == DEFAULT_THEME:
        return Theme(name, table["colours"], table["agents"], [])
    return _derived(name, table, _built_in(DEFAULT_THEME))


@lru_cache(maxsize=32)
def _own(path: Path, _version: str) -> Theme:
    try:
        table = read_theme(path, BUILT_IN_THEMES, _built_in(DEFAULT_THEME).colours)
    except Mistakes as mistakes:
        raise Problem("theme_broken", f"{path}: {mistakes}") from None
    base = table.get("base", path.stem if path.stem in BUILT_IN_THEMES else DEFAULT_THEME)
    return _derived(path.stem, table, _built_in(base))


def _derived(name: str, table: dict[str, Any], base: Theme) -> Theme:
    """What the table leaves out is the base's, turned into the table's `shades` if it has any."""
    shades = sorted(table.get("shades", ()), key=brightness)
    colours = {part: _tinted(colour, shades) for part, colour in base.colours.items()}
    agents = table.get("agents") or [_tinted(colour, shades) for colour in base.agents]
    return Theme(name, colours | table.get("colours", {}), agents, shades or base.shades)


def _tinted(colour: str, shades: list[str]) -> str:
    if not shades:
        return colour
    place = brightness(colour) * (len(shades) - 1)
    below = min(int(place), len(shades) - 2)
    return mix(shades[below], shades[below + 1], place - below)
