"""Keeps outside text as text."""

import json

# Line ends of every kind become "\n". The rest of C0 and C1 could drive a terminal, bidirectional
# overrides make text read other than it runs, and a lone surrogate cannot be stored.
_DROPPED = (*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_CONTROLS: dict[int, str | None] = dict.fromkeys(_DROPPED) | {0x09: "\t"}
_CONTROLS |= dict.fromkeys((0x0A, 0x0D, 0x85, 0x2028, 0x2029), "\n")
# JSON leaves these as they are, and a terminal or a reader of lines would act on them.
_JSON_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def clean(text: str) -> str:
    """The text without control characters. Tabs and line breaks stay."""
    if text.replace("\n", " ").replace("\t", " ").isprintable():
        return text
    return text.encode("utf-8", "replace").decode().replace("\r\n", "\n").translate(_CONTROLS)


def one_line(text: str, limit: int | None = None) -> str:
    """The text on one line, cut with an ellipsis to `limit` characters."""
    line = " ".join(clean(text).split(maxsplit=-1 if limit is None else limit))
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def as_json(data: object) -> str:
    """One line that is safe to print."""
    text = json.dumps(data, ensure_ascii=False, default=str)
    return text if text.isprintable() else text.translate(_JSON_ESCAPES)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def suggestion(typed: str, known: list[str]) -> str:
    """A sentence that offers the nearest known word, with a leading space; empty if none is near."""
    from difflib import get_close_matches

    near = get_close_matches(typed, known, n=1)
    return f" Did you mean `{near[0]}`?" if near else ""


def aligned(rows: list[list[str]], indent: str = "") -> list[str]:
    """The rows as lines, with every column but the last padded. Empty columns are left out."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        indent
        + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width).rstrip()
        for row in rows
    ]
