"""Checks a setting's value, whether it came from a TOML file or was typed."""

import json
from typing import Any

from tomville.base.text import one_line
from tomville.config.declared import Setting

_YES_NO = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def checked(setting: Setting, value: Any) -> Any:
    """The value in its setting's type. Raises ValueError, which says what the setting takes."""
    kind = type(setting.default)
    # A default needs no check, which saves compiling its regular expression.
    if type(value) is kind and value == setting.default:
        return value
    if isinstance(value, str) and (kind is not str or setting.choices):
        value = _from_text(kind, value.strip())
    if kind in (int, float) and type(value) in (int, float):
        fits = not setting.bounds or setting.bounds[0] <= value <= setting.bounds[1]
        value = int(value) if fits and value % 1 == 0 else value
    elif kind is list:
        fits = isinstance(value, list) and all(isinstance(item, str) and "\0" not in item for item in value)
    else:
        fits = type(value) is kind and setting.has_form(value)
    if not fits or (setting.choices and value not in setting.choices):
        raise ValueError(f"must be {wanted(setting)}, not {one_line(shown(value), 60)}")
    return value


def wanted(setting: Setting) -> str:
    if setting.choices:
        return "one of " + ", ".join(map(shown, setting.choices))
    if setting.bounds:
        return "a number from {:g} to {:g}".format(*setting.bounds)
    if setting.form:
        return setting.form[1]
    return {bool: "true or false", list: 'a list of strings, like ["--flag"]', str: "text"}[
        type(setting.default)
    ]


def shown(value: Any) -> str:
    """As it is written in TOML."""
    plain = int(value) if type(value) is float and value.is_integer() else value
    return json.dumps(plain, ensure_ascii=False, default=str)


def _from_text(kind: type, text: str) -> Any:
    if kind is str:
        return text.lower()
    if kind is bool:
        return _YES_NO.get(text.lower(), text)
    try:
        if kind is not list:
            return float(text)
        from tomville.base.toml_text import table_in

        return table_in(f"list = {text}")["list"]
    except ValueError:
        return text
