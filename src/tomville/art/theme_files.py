"""Checks a theme file that somebody typed."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from tomville.art.colours import is_colour
from tomville.art.mistakes import Mistake, Mistakes, read_text
from tomville.base.text import suggestion
from tomville.base.toml_text import table_in

_KEYS = ["base", "shades", "agents", "colours"]
_FEWEST = {"shades": 2, "agents": 1}


def read_theme(path: Path, bases: Collection[str], parts: Collection[str]) -> dict[str, Any]:
    """Its table. `parts` are the things that have a colour. Raises Mistakes."""
    try:
        table = table_in(read_text(path))
    except ValueError as error:
        raise _wrong(f"it is not valid TOML: {error}") from None
    if "colors" in table and "colours" not in table:
        table["colours"] = table.pop("colors")
    if isinstance(table.get("base"), str):
        table["base"] = table["base"].lower()
    for key, value in table.items():
        if key not in _KEYS:
            hint = " It belongs under [colours]." if key in parts else suggestion(key, _KEYS)
            raise _wrong(f"a theme has no key `{key}`.{hint}")
        if key == "base" and value not in list(bases):
            raise _wrong(f"`base` must be one of {', '.join(bases)}")
        if key in _FEWEST:
            _check_list(key, value)
    _check_parts(table.get("colours", {}), parts)
    return table


def _check_list(key: str, colours: object) -> None:
    if not isinstance(colours, list) or len(colours) < _FEWEST[key]:
        raise _wrong(f'`{key}` must be a list of {_FEWEST[key]} or more colours, like ["#102030", "#f0e0d0"]')
    for colour in colours:
        _check_colour(key, colour)


def _check_parts(colours: object, parts: Collection[str]) -> None:
    if not isinstance(colours, dict):
        raise _wrong("`colours` must be a table: [colours]")
    for part, colour in colours.items():
        if part not in parts:
            hint = " It belongs above [colours]." if part in _KEYS else suggestion(part, list(parts))
            raise _wrong(f"nothing is called `{part}`.{hint or ' `tmv theme show night` lists the names.'}")
        _check_colour(part, colour)


def _check_colour(key: str, colour: object) -> None:
    if not is_colour(colour):
        raise _wrong(f'`{key}` has `{colour}`, which is not a colour like "#ff8800"')


def _wrong(text: str) -> Mistakes:
    return Mistakes(Mistake(text))
