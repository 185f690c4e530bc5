"""An agent's Markdown as styled text.

Only marks of style are taken away. Links, HTML, lists and tables stay as written, so nothing can be hidden.
"""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tomville.phone.pages import MOST_CHARACTERS, Span, safe

_PARSER = MarkdownIt("zero").enable(["heading", "fence", "emphasis", "strikethrough", "backticks"])
_STYLES = {"strong": "bold", "em": "italic", "s": "strikethrough"}


def styled(text: str, stressed: Sequence[str] = (), *, only_keys: bool = False) -> list[Span]:
    """A line that holds one of `stressed` is bold."""
    source = safe(text[:MOST_CHARACTERS], only_keys=only_keys)
    lines, stressed = source.split("\n"), [safe(sentence) for sentence in stressed]
    spans: list[Span] = []
    last_line, is_heading = 0, False
    for token in _PARSER.parse(source):
        if token.type in ("fence", "inline") and token.map:
            if spans:
                spans.append(("\n\n" if token.map[0] > last_line else "\n", ""))
            if token.type == "fence":
                spans.append(_block(token))
            else:
                first = lines[token.map[0]]
                spans.append((first[: len(first) - len(first.lstrip())], ""))
                spans += _inline(token, [""] if is_heading else stressed)
            last_line = token.map[1]
        is_heading = token.type == "heading_open"
    return spans


def _block(fence: Token) -> Span:
    info, code = fence.info.strip(), fence.content.removesuffix("\n")
    return (code, f"pre:{info}") if re.fullmatch(r"[\w+#-]{0,20}", info) else (f"{info}\n{code}", "pre")


def _inline(paragraph: Token, stressed: Sequence[str]) -> Iterator[Span]:
    is_bold = [any(each in line for each in stressed) for line in paragraph.content.split("\n")]
    # For each pair of marks that is open, its style, or "" if the marks are a part of the text.
    opened: list[str] = []
    line, before = 0, " "
    for token in paragraph.children or []:
        text = token.content
        if token.type == "code_inline":
            yield text, "code"
            before = "`"
            continue
        if token.nesting > 0:
            # As in `__init__.py` and `src/*/tests/*/`.
            is_text = token.markup == "__" or not (before.isspace() or before in "([\"'“")
            opened.append("" if is_text else _STYLES[token.tag])
            text = token.markup if is_text else ""
        elif token.nesting < 0:
            text = "" if opened.pop() else token.markup
        for piece in re.findall(r"[^\n]+\n*|\n+", text):
            yield piece, " ".join(sorted({*filter(None, opened), *["bold"] * is_bold[line]}))
            line, before = line + piece.count("\n"), piece[-1]
