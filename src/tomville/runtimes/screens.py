"""Reads an agent CLI's screen by the rules in `data/KIND.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

from tomville.runtimes.kinds import HOOKED_KINDS

_ESCAPE = re.compile(r"(\x1b\[[0-9;:]*m)|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-~]|\x1b")
_COLLAPSED_PASTE = re.compile(r"\[Pasted [^\[\]]*\]")
_LINES_ABOVE = 8
_DIALOG_LINES = 24


class Reading(NamedTuple):
    state: Literal["ready", "working", "dialog", "unknown"]
    # What has been typed into the input box, without dim suggestions. None when no box is in sight.
    draft: str | None = None
    # For a dialog, what the agent wants, as in "needs approval".
    detail: str = ""
    # Whether the start of the draft has scrolled out of the box.
    is_scrolled: bool = False


@cache
def _rules(kind: str) -> dict[str, Any]:
    name = kind if kind in HOOKED_KINDS else "generic"
    return tomllib.loads((Path(__file__).parent / f"data/{name}.toml").read_text("utf-8"))


def can_read(kind: str) -> bool:
    return "box" in _rules(kind)


def read(kind: str, screen: str) -> Reading:
    rules = _rules(kind)
    plain, solid = _without_styles(screen)
    box = re.search(rules["box"], plain, re.MULTILINE) if can_read(kind) else None
    # Beside a box only the footer can be a dialog's: the conversation above may quote anything.
    region = box["footer"] if box else "\n".join(last_lines(plain, _DIALOG_LINES))
    for detail, pattern in rules["dialogs"].items():
        if re.search(pattern, region, re.MULTILINE):
            return Reading("dialog", detail=detail)
    if not box or ("loading_footer" in rules and re.search(rules["loading_footer"], box["footer"])):
        return Reading("unknown")
    draft = solid[box.start("text") : box.end("text")].strip()
    if "\x1b" not in screen and draft in rules["placeholders"]:
        draft = ""
    above = "\n".join(last_lines(plain[: box.start()], _LINES_ABOVE))
    signs = ((rules.get("working_footer"), box["footer"]), (rules["working_above"], above))
    is_working = any(pattern and re.search(pattern, text, re.MULTILINE) for pattern, text in signs)
    return Reading("working" if is_working else "ready", draft, is_scrolled=bool(box["more"]))


def above_box(kind: str, screen: str) -> str:
    """The conversation, without the input box and the footer, where a draft or a clock may be moving."""
    plain = _without_styles(screen)[0]
    box = re.search(_rules(kind)["box"], plain, re.MULTILINE) if can_read(kind) else None
    return plain[: box.start()] if box else plain


def text_of(screen: str) -> str:
    return _without_styles(screen)[0]


def last_lines(screen: str, count: int) -> list[str]:
    return [line.rstrip() for line in _ESCAPE.sub("", screen).split("\n") if line.strip()][-count:]


def dialog_text(screen: str) -> str:
    """The open dialog without the conversation above it, where a rule divides them."""
    lines = last_lines(screen, _DIALOG_LINES * 2)
    rules = [index for index, line in enumerate(lines[:-4]) if line.startswith("─" * 8)]
    return "\n".join(lines[rules[-1] :] if rules else lines)


def is_only(reading: Reading, pasted: str) -> bool:
    """Whether the box shows this text, and nothing else. It may wrap, scroll or fold it.

    Its tail alone, as after a Ctrl-U amid the paste, will not do: that could begin with a slash command.
    """
    if not reading.draft:
        return False
    ours, parts = _letters(pasted), [_letters(part) for part in _COLLAPSED_PASTE.split(reading.draft)]
    has_start = reading.is_scrolled or ours.startswith(parts[0])
    return has_start and all(part in ours for part in parts) and ours.endswith(parts[-1])


def paste_pieces(kind: str, text: str) -> list[str]:
    """The text in pieces that this CLI takes as the user's own words."""
    rules = _rules(kind)
    if not can_read(kind):
        # It may know nothing of pastes, and take a line break for Enter and a tab for completion.
        return [re.sub(r"[\n\t]+", " ", text)]
    if "paste_lines" not in rules:
        return [text]
    lines, size = text.splitlines(keepends=True), rules["paste_characters"]
    groups = [
        "".join(lines[at : at + rules["paste_lines"]]) for at in range(0, len(lines), rules["paste_lines"])
    ]
    return [group[at : at + size] for group in groups for at in range(0, len(group), size)]


def _letters(text: str) -> str:
    """Without what a terminal may wrap, drop or draw in another form: spaces, emoji and accents."""
    return re.sub(r"[^!-~\w]", "", normalize("NFD", text))


def _without_styles(screen: str) -> tuple[str, str]:
    """The screen's text, and a copy of the same length in which dim text is blanked."""
    plain, solid, is_dim = "", "", False
    cursor_at = None
    for index, part in enumerate(_ESCAPE.split(screen)):
        if index % 2:
            codes = _style_codes(part or "\x1b[39m")
            is_dim = next((code == 2 for code in reversed(codes) if code in (0, 2, 22)), is_dim)
            cursor_at = len(plain) if 7 in codes else cursor_at
        elif part:
            # A drawn cursor sits on a suggestion's first letter, in reverse instead of dim.
            if is_dim and cursor_at == len(plain) - 1 and part[0] != "\n":
                solid = solid[:-1] + " "
            plain += part
            solid += re.sub(r"[^\n]", " ", part) if is_dim else part
    lines = [
        (line.rstrip(), shade)
        for line, shade in zip(plain.rstrip().split("\n"), solid.split("\n"), strict=False)
    ]
    return "\n".join(line for line, _ in lines), "\n".join(shade[: len(line)] for line, shade in lines)


def _style_codes(escape: str) -> list[int]:
    """Without colours' operands, in which a 2 does not mean dim."""
    codes = re.sub(r"\b[345]8;(5;\d+|2;\d+;\d+;\d+)|(?<![^;])\d*:[\d:]*", "39", escape[2:-1])
    return [int(code[:3] or 0) for code in codes.split(";")]
