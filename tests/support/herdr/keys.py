"""herdr's names for keys, as tmux's."""

from tests.support.herdr.protocol import Refusal

_NAMED = {
    **{name: name.title() for name in ("enter", "escape", "tab", "space", "up", "down", "left", "right")},
    **{f"f{number}": f"F{number}" for number in range(1, 13)},
    "esc": "Escape",
    "backspace": "BSpace",
    "shift+tab": "BTab",
}
_MODIFIERS = {"ctrl": "C-", "alt": "M-", "shift": "S-"}


def tmux_keys(keys: list[str]) -> list[str]:
    """One unknown key refuses them all."""
    return [_tmux_key(key) for key in keys]


def _tmux_key(key: str) -> str:
    if len(key) == 1:
        return key
    if key.lower() in _NAMED:
        return _NAMED[key.lower()]
    modifier, _, rest = key.partition("+")
    if modifier.lower() in _MODIFIERS and rest:
        return _MODIFIERS[modifier.lower()] + _tmux_key(rest)
    raise Refusal("invalid_key", f"unsupported key {key}")
