"""A box to type in."""

import re

from tomville.base.text import clean
from tomville.tui.sheets.wrapping import wrapped

# Only about this much on each side of the cursor is laid out, however much was pasted.
_NEARBY = 1000


class Field:
    def __init__(self, label: str) -> None:
        self.label = label
        self.text = ""
        self._cursor = 0

    def insert(self, text: str) -> None:
        self._replace(self._cursor, self._cursor, clean(text))

    def remove_prefix(self, text: str) -> None:
        if self.text.startswith(text):
            self.text, self._cursor = self.text[len(text) :], max(0, self._cursor - len(text))

    def press(self, key: str, character: str | None) -> None:
        at, end = self._cursor, len(self.text)
        match key:
            case "left":
                self._cursor = max(0, at - 1)
            case "right":
                self._cursor = min(end, at + 1)
            case "home" | "ctrl+a":
                self._cursor = 0
            case "end" | "ctrl+e":
                self._cursor = end
            case "backspace":
                self._replace(max(0, at - 1), at)
            case "delete":
                self._replace(at, at + 1)
            case "ctrl+w":
                word = re.match(r"\s*\S*", self.text[:at][::-1])
                self._replace(at - (word.end() if word else 0), at)
            case "ctrl+u":
                self._replace(0, at)
            case "ctrl+j" | "shift+enter":
                self.insert("\n")
            case _ if character and character.isprintable():
                self.insert(character)

    def rows(self, columns: int, most: int) -> list[tuple[str, str, str]]:
        """The rows around the cursor, each as what is before it, under it and after it."""
        start = max(0, self._cursor // _NEARBY - 1) * _NEARBY
        rows: list[tuple[str, str, str]] = []
        cursor_row, ahead = 0, self._cursor - start
        for line in self.text[start : self._cursor + _NEARBY].split("\n"):
            # The space stands for the line's end, where the cursor can be too.
            for piece in wrapped(line + " ", columns):
                if 0 <= ahead < len(piece):
                    cursor_row = len(rows)
                    rows.append((piece[:ahead], piece[ahead], piece[ahead + 1 :]))
                else:
                    rows.append((piece, "", ""))
                ahead -= len(piece)
        return rows[max(0, cursor_row + 1 - most) :][:most]

    def _replace(self, start: int, end: int, text: str = "") -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self._cursor = start + len(text)
