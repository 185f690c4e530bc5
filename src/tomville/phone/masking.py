"""Masks obvious secrets in what leaves the machine.

A mask covers one word at most, and none of a shell's syntax. Even so the word may be a command, a path or a
host, as in `TOKEN=reboot; $TOKEN`. Only a random key is sure to tell a reader nothing.
"""

import re
from functools import partial

MASK = "‹masked›"

_SECRET_NAME = r"(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key)(?:[_-]?key)?"
_VALUE = r"(?P<secret>[A-Za-z0-9_+@#%^][A-Za-z0-9_+/=.@!#%^~-]{5,})"
# A summary may end with `…` in the middle of a secret.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"""(?x)(?<![\w/.-])(?P<secret>
            (?:sk-|[rs]k_(?:live|test)_|gh[opsur]_|github_pat_|glpat-|xox[abeprs]-|AIza|npm_|hf_|pypi-)
            (?=[\w-]{0,200}[0-9A-Z])[A-Za-z0-9_-]{16,}
            | A[KS]IA[0-9A-Z]{16}\b
            | eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*
        )""",
        r"(?<![0-9])[0-9]{6,12}:(?P<secret>[A-Za-z0-9_-]{30,})",
        r"://[^\s/:@]{0,100}:(?P<secret>[A-Za-z0-9_+=.!%^~-]{3,200})[@…]",
        rf"(?i)\bauthorization[\"']?: ?[\"']?(?:bearer|basic|token) {_VALUE}",
        rf"(?i){_SECRET_NAME}[\"']? ?[=:] ?[\"']{_VALUE}[\"'…]",
        rf"{_SECRET_NAME.upper()}={_VALUE}",
        rf"(?i)--(?:\w{{1,20}}-)?{_SECRET_NAME}[= ]{_VALUE}",
        # Without a digit, it is more likely a word or a variable.
        rf"(?i){_SECRET_NAME}(?:=|: | = )(?=[^\s(]{{0,100}}[0-9]){_VALUE}",
    )
]
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----.*?(?:-----END |\Z)", re.DOTALL)
_KEY_LINE = re.compile(r"(?P<secret>[A-Za-z0-9+/]{60,}=*|[A-Za-z0-9+/]+=+(?![\w\"'$/]))")
_KEY = re.compile(r"[\w+/=-]{16,}|eyJ[\w.-]+")
# Nearly half of a random key's characters are followed by one of another sort, and few of a name's.
_CHANGE_OF_SORT = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")


def masked(text: str, *, only_keys: bool = False) -> str:
    mask = partial(_mask, only_keys=only_keys)
    text = _PRIVATE_KEY.sub(lambda block: _KEY_LINE.sub(mask, block[0]), text)
    for pattern in _PATTERNS:
        text = pattern.sub(mask, text)
    return text


def _is_key(word: str) -> bool:
    return bool(_KEY.fullmatch(word)) and 4 * len(_CHANGE_OF_SORT.findall(word)) >= len(word)


def _mask(found: re.Match[str], *, only_keys: bool) -> str:
    if only_keys and not _is_key(found["secret"]):
        return found[0]
    start, end = found.span("secret")
    return found.string[found.start() : start] + MASK + found.string[end : found.end()]
