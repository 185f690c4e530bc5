"""One line of a Markdown table, taken apart so that it can be put together again byte for byte."""

import re

from tomville.base.text import one_line

_PIPE = re.compile(r"(?<!\\)\|")


class Cells:
    def __init__(self, line: str, header: "Cells | None" = None) -> None:
        text = line.rstrip("\r\n")
        self.ending = line[len(text) :]
        self.raw: list[str] = _PIPE.split(text)
        # Without outer pipes, a blank before the first pipe is an empty cell.
        fills_a_bare_table = header and header.before is None and len(self.raw) == len(header.raw)
        is_opened = not self.raw[0].strip() and not fills_a_bare_table
        self.before: str | None = self.raw.pop(0) if is_opened else None
        is_closed = len(self.raw) > 1 and not self.raw[-1].strip() and not fills_a_bare_table
        self.after = self.raw.pop() if is_closed else None

    def __getitem__(self, position: int) -> str:
        return one_line(self.raw[position].replace("\\|", "|")) if position < len(self.raw) else ""

    def __str__(self) -> str:
        return (
            "|".join(part for part in (self.before, *self.raw, self.after) if part is not None) + self.ending
        )

    def widths(self) -> list[int]:
        return list(map(len, self.raw))

    def put(self, position: int, text: str, *, keeps_width: bool) -> None:
        self.raw += ["  "] * (position + 1 - len(self.raw))
        old, text = self.raw[position], text.replace("|", "\\|")
        left, right = (" ", " ") if not old.strip() else old.split(old.strip())
        if text.endswith("\\"):
            right = right or " "
        is_bare_start = position == 0 and self.before is None
        if is_bare_start and not text[:1].isalnum():
            # At the start of a line it could open a comment or a block of code.
            self.before = ""
        self.raw[position] = (left + text + right[:1]).ljust(len(old)) if keeps_width else left + text + right
