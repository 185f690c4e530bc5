"""A doc's headings, as CommonMark reads them, and the heading paths that pick one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from tomville.apps.docs.merging import without_dividers
from tomville.base.errors import Problem
from tomville.base.normal_forms import normalised
from tomville.base.text import one_line, suggestion

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MOST_LINES = 300_000
_MOST_HEADINGS = 30_000
_MOST_MARKED_UP = 250_000
_MOST_BLOCKS = 100_000
_MOST_CHOICES = 30
_LONGEST_TITLE = 1000
_ON_LINE = re.compile(r"(.*)@([0-9]{1,9})", re.DOTALL)
# Here every paragraph, quote and list item above has ended.
_FRESH_START = re.compile(r"\n(?=#{1,6} |[-*+] \S)|(?<=\n)\n(?=\S)")
# What can be a heading, or open or close a fence or an HTML block.
_MAY_MATTER = re.compile(r"^ {0,3}(?:[#<]|```|~~~|[-=]+[ \t]*$)|>", re.MULTILINE)
_MARKUP = re.compile(r"[*_`\[<&\\]")
_FRONT_MATTER_KEY = re.compile(r"""["']?[\w. -]+["']?:(\s|$)""")


class Heading(NamedTuple):
    level: int
    # Without its markup.
    title: str
    # The ways to type it, folded.
    names: frozenset[str]


class Section(NamedTuple):
    """From its heading's line up to the next heading of the same or a higher level."""

    start: int
    end: int
    # From the outermost heading down to its own.
    headings: tuple[Heading, ...]

    @property
    def path(self) -> str:
        return " > ".join(heading.title for heading in self.headings).strip()


class _Tokens(list["Token"]):
    """Stops the parser in time: one short line can open twenty lists and quotes."""

    blocks = 0

    def append(self, token: "Token") -> None:
        self.blocks += token.nesting > 0
        _check_size(self.blocks, _MOST_BLOCKS, "headings, paragraphs, lists and quotes")
        super().append(token)


def outline(lines: list[str]) -> list[Section]:
    _check_size(len(lines), _MOST_LINES, "lines")
    sections: list[Section] = []
    open_ones: list[int] = []
    for start, heading in _headings(lines):
        while open_ones and sections[open_ones[-1]].headings[-1].level >= heading.level:
            ended = open_ones.pop()
            sections[ended] = sections[ended]._replace(end=start)
        above = sections[open_ones[-1]].headings if open_ones else ()
        open_ones.append(len(sections))
        sections.append(Section(start, len(lines), (*above, heading)))
    return sections


def find(sections: list[Section], typed: str, doc: str) -> Section:
    """The one section that a heading path picks. Headings above it may be left out."""
    found = matching(sections, typed)
    if len(found) == 1:
        return found[0]
    name = one_line(typed, 200)
    if found:
        raise Problem(
            "ambiguous_section",
            f"`{name}` matches {len(found)} headings in {doc}. Give one of:{_choices(sections, found)}",
        )
    near = suggestion(name, [section.headings[-1].title for section in sections])
    has = f"{near} It has:{_choices(sections, sections)}" if sections else " It has no headings."
    raise Problem("no_section", f"{doc} has no section `{name}`.{has}")


def matching(sections: list[Section], typed: str) -> list[Section]:
    if on_line := _ON_LINE.fullmatch(typed.strip()):
        there = [section for section in sections if section.start + 1 == int(on_line[2])]
        if found := _named(there, on_line[1]):
            return found
    return _named(sections, typed)


def _check_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise Problem("too_large", f"--section works in docs of up to {most:,} {what}. Leave it out.")


def _named(sections: list[Section], typed: str) -> list[Section]:
    wanted = _folded(typed)
    return [section for section in sections if _picks(wanted, section.headings)]


def _picks(wanted: str, headings: tuple[Heading, ...]) -> bool:
    """Matched from the right, and not split at `>`, which a title may hold."""
    for name in headings[-1].names:
        if wanted == name:
            return True
        if wanted.endswith(f">{name}"):
            rest = wanted.removesuffix(f">{name}")
            if any(_picks(rest, headings[:depth]) for depth in range(1, len(headings))):
                return True
    return False


def _choices(sections: list[Section], offered: list[Section]) -> str:
    """Each picks its section. Where the whole path would not, the heading's line is added."""
    shown = [
        each.path if matching(sections, each.path) == [each] else f"{each.path} @{each.start + 1}"
        for each in offered[:_MOST_CHOICES]
    ]
    if more := len(offered) - len(shown):
        shown.append(f"… and {more} more")
    return "".join(f"\n  {choice}" for choice in shown)


def _folded(text: str) -> str:
    parts = normalised("NFKC", text).casefold().replace("›", ">").split(">")
    return ">".join(" ".join(part.split()) for part in parts)


def _headings(lines: list[str]) -> Iterator[tuple[int, Heading]]:
    """Those inside a quote or a list start no section."""
    skipped = _front_matter_length(lines)
    numbers, text = _worth_parsing("\n".join(without_dividers(lines[skipped:])))
    parser, tokens = _parser(), _Tokens()
    parser.block.parse(text, parser, {}, tokens)
    found = [
        (numbers[token.map[0]], int(token.tag[1]), one_line(tokens[at + 1].content, _LONGEST_TITLE))
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    _check_size(len(found), _MOST_HEADINGS, "headings")
    marked_up = {source for *_, source in found if _MARKUP.search(source)}
    _check_size(sum(map(len, marked_up)), _MOST_MARKED_UP, "characters in headings with markup")
    titles = {source: _without_markup(source) for source in marked_up}
    for number, level, source in found:
        title = titles.get(source, source)
        names = (title, source, f"{'#' * level} {source}")
        yield skipped + number, Heading(level, title, frozenset(map(_folded, names)))


def _worth_parsing(text: str) -> tuple[list[int], str]:
    """The lines that decide the headings, with the place of each. The parser is slow, above all on lists."""
    kept: dict[int, str] = {}
    start = 0
    for block in _FRESH_START.split(text):
        own, matters = block.split("\n"), _MAY_MATTER.search(block)
        kept.update((at, line) for at, line in enumerate(own, start) if matters or not line.strip(" \t"))
        start += len(own)
    return list(kept), "\n".join(kept.values())


def _without_markup(source: str) -> str:
    pieces = _parser().parseInline(source)[0].children or []
    return one_line("".join(piece.content for piece in pieces if piece.type != "html_inline")) or source


def _front_matter_length(lines: list[str]) -> int:
    """Its closing `---` would otherwise underline a heading."""
    if len(lines) < 3 or lines[0].rstrip() != "---":
        return 0
    end = next((at for at in range(1, len(lines)) if lines[at].rstrip() in ("---", "...")), 0)
    first = next((line for line in lines[1:end] if line.strip() and not line.startswith("#")), "")
    return end + 1 if _FRONT_MATTER_KEY.match(first) else 0


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")
