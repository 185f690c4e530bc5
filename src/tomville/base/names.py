"""The names that agents, channels and the owner may have."""

import re

from tomville.base.errors import WrongUsage

UNKNOWN = "?"
TOMVILLE = "tomville"
NAME_RULE = "a lower-case letter, then up to 31 of a-z, 0-9, _ and -"

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def check_name(text: str, what: str) -> None:
    if not is_name(text):
        raise WrongUsage(f"`{text}` cannot be {what}'s name: use {NAME_RULE}.")
