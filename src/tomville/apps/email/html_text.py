"""The words of a part that is HTML."""

import re
from html.parser import HTMLParser

_UNSEEN = ("script", "style", "title", "template")
_PARAGRAPHS = ("p", "blockquote", "pre", "table", "ul", "ol", "hr", "h1", "h2", "h3", "h4", "h5", "h6")
_LINES = ("div", "tr", "li", "dt", "dd")


def text_of(html: str) -> str:
    reader = _Reader()
    # The parser gives up at a `<![word]>` that it does not know. With a space, it is a comment.
    reader.feed(html.replace("<![", "<! ["))
    reader.close()
    lines = (line.rstrip() for line in "".join(reader.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self._unseen = self._link = ""
        self._keeps_spaces = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._break_at(tag)
        self._keeps_spaces |= tag == "pre"
        if tag in _UNSEEN:
            self._unseen = tag
        elif tag == "a":
            self._link = dict(attrs).get("href") or ""
        elif tag == "br":
            self.pieces.append("\n")
        elif tag == "li":
            self.pieces.append("- ")
        elif tag in ("td", "th", "img"):
            self.handle_data(f" {dict(attrs).get('alt') or ''}")

    def handle_endtag(self, tag: str) -> None:
        self._break_at(tag)
        self._keeps_spaces &= tag != "pre"
        if tag == self._unseen:
            self._unseen = ""
        elif tag == "a" and self._link.startswith("http") and self._link != self.pieces[-1].strip():
            self.pieces.append(f" <{self._link}>")

    def handle_data(self, data: str) -> None:
        if not self._keeps_spaces:
            data = re.sub(r"\s+", " ", data)
            data = data.lstrip() if self.pieces[-1][-1].isspace() else data
        if data and not self._unseen:
            self.pieces.append(data)

    def _break_at(self, tag: str) -> None:
        if tag in _PARAGRAPHS:
            self.pieces.append("\n\n")
        elif tag in _LINES and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")
