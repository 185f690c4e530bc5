"""Lays Markdown out as rows. HTML in it stays text, and a link shows where it leads."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from tomville.art.widths import width
from tomville.base.text import clean, one_line
from tomville.staging.look import Look
from tomville.staging.stamps import Ink, Piece, Pieces, cells_of
from tomville.tui.pages.flowing import flowed
from tomville.tui.pages.parts import Part

# Longer lines are hard to read.
_MEASURE = 100
_NARROWEST_COLUMN = 8
_NARROWEST_TEXT = 12
_LONGEST_ADDRESS = 300
_MOST_TOKENS = 30_000
_UNDERLINES = {"h1": ("━", "accent"), "h2": ("─", "dim")}
_TICKS = {"[ ] ": ("☐ ", "dim"), "[x] ": ("✓ ", "working"), "[X] ": ("✓ ", "working")}


@cache
def _parser() -> MarkdownIt:
    """What lies deeper than `maxNesting` would be dropped, so Python's own limit is met first."""
    return MarkdownIt("commonmark", {"html": False, "maxNesting": 10**6}).enable(["table", "strikethrough"])


def rendered(part: Part, columns: int, look: Look) -> list[Pieces]:
    rows = _set(part.opening + clean(part.text).rstrip(), min(columns, _MEASURE), look)
    if rows is None:
        rows = list(verbatim(part.text, columns, look.ink("text")))
    return [[], *rows] if part.is_set_apart or not rows else rows


def _set(text: str, columns: int, look: Look) -> list[Pieces] | None:
    """None if it is nested too deeply, or has a table of very many cells."""
    with suppress(RecursionError):
        if len(tokens := _parser().parse(text)) <= _MOST_TOKENS:
            return list(_Setter(look).blocks(Node(tokens).children, columns))
    return None


def verbatim(text: str, columns: int, ink: Ink) -> Iterator[Pieces]:
    for line in clean(text).removesuffix("\n").split("\n"):
        for row in flowed([(line.expandtabs(4), ink)], columns):
            yield [*row, (" " * (columns - cells_of(row)), ink)] if ink.ground else row


class _Setter:
    def __init__(self, look: Look) -> None:
        self._look = look

    def blocks(self, nodes: list[Node], room: int, *, tight: bool = False) -> Iterator[Pieces]:
        for at, node in enumerate(nodes):
            if at and not tight and nodes[at - 1].tag not in _UNDERLINES:
                yield []
            yield from self._block(node, room)

    def _block(self, node: Node, room: int) -> Iterator[Pieces]:
        ink = self._look.ink
        match node.type:
            case "heading":
                yield from self._heading(node, room)
            case "fence" | "code_block":
                rows = verbatim(node.content, room - 2, ink("text", "bar"))
                yield from ([("│ ", ink("rule", "bar")), *row] for row in rows)
            case "blockquote":
                mark = ("▌ ", ink("dim"))
                yield from self._indented(node, room, mark, mark)
            case "bullet_list" | "ordered_list":
                yield from self._list(node, room)
            case "table":
                yield from self._table(node, room)
            case "hr":
                yield [("─" * room, ink("rule"))]
            case _:
                yield from flowed(self._inline(node, ink("text")), room)

    def _heading(self, node: Node, room: int) -> Iterator[Pieces]:
        ink, underline = self._look.ink, _UNDERLINES.get(node.tag)
        rows = list(flowed(self._inline(node, ink("accent" if underline else "done", bold=True)), room))
        yield from rows
        if underline:
            yield [(underline[0] * max(map(cells_of, rows)), ink(underline[1]))]

    def _list(self, node: Node, room: int) -> Iterator[Pieces]:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            mark, colour = f"{number}. " if node.type == "ordered_list" else "• ", "accent"
            text = next((each.token for each in item.walk() if each.type == "text"), None)
            if text and text.content[:4] in _TICKS:
                (mark, colour), text.content = _TICKS[text.content[:4]], text.content[4:]
            ink = self._look.ink(colour)
            yield from self._indented(item, room, (mark, ink), (" " * width(mark), ink))

    def _indented(self, node: Node, room: int, first: Piece, others: Piece) -> Iterator[Pieces]:
        if room - width(first[0]) < _NARROWEST_TEXT:
            first = others = ("", first[1])
        tight = any(child.type == "paragraph" and child.hidden for child in node.children)
        rows = list(self.blocks(node.children, room - width(first[0]), tight=tight)) or [[]]
        return ([others if at else first, *row] for at, row in enumerate(rows))

    def _table(self, node: Node, room: int) -> Iterator[Pieces]:
        ink = self._look.ink
        table = [
            [self._inline(cell, ink("text", bold=cell.type == "th")) for cell in row.children]
            for section in node.children
            for row in section.children
        ]
        widths = [max(cells_of(cells[at]) or 1 for cells in table) for at in range(len(table[0]))]
        while sum(widths) + 3 * (len(widths) - 1) > room and max(widths) > _NARROWEST_COLUMN:
            widths[widths.index(max(widths))] = min(room, max(widths) - 1)
        if sum(widths) + 3 * (len(widths) - 1) > room:
            yield from self._records(table, room)
            return
        for at, cells in enumerate(table):
            folded = [list(flowed(cell, columns)) for cell, columns in zip(cells, widths, strict=True)]
            for line in range(max(map(len, folded))):
                row: list[Piece] = []
                for lines, columns in zip(folded, widths, strict=True):
                    part = lines[line] if line < len(lines) else []
                    row += [*part, (" " * (columns - cells_of(part)), ink("text")), (" │ ", ink("dim"))]
                yield row[:-1]
            if not at:
                yield [("─┼─".join("─" * columns for columns in widths), ink("dim"))]

    def _records(self, table: list[list[list[Piece]]], room: int) -> Iterator[Pieces]:
        """A table with too many columns for the window: each cell on a row, after its column's name."""
        head, *body = table
        if not body:
            yield from (row for name in head for row in flowed(name, room))
        for at, cells in enumerate(body):
            if at:
                yield []
            for name, cell in zip(head, cells, strict=True):
                yield from flowed([*name, (": ", self._look.ink("dim")), *cell], room)

    def _inline(self, node: Node, ink: Ink) -> list[Piece]:
        theme = self._look.theme

        def inside(inner: Ink) -> list[Piece]:
            return [piece for child in node.children for piece in self._inline(child, inner)]

        match node.type:
            case "text":
                return [(node.content.replace("\n", " "), ink)]
            case "code_inline":
                # With no colour to set it apart, it keeps its marks.
                marks = "`" * self._look.colourless
                return [(marks + node.content + marks, ink._replace(colour=theme["working"]))]
            case "softbreak" | "hardbreak":
                return [(" " if node.type == "softbreak" else "\n", ink)]
            case "strong":
                return inside(ink._replace(bold=True))
            case "em":
                return inside(ink._replace(colour=theme["unknown"]))
            case "s":
                struck = ink._replace(colour=theme["dim"])
                return [("~", struck), *inside(struck), ("~", struck)]
            case "link" | "image":
                words = inside(ink._replace(colour=theme["done"]))
                address = one_line(
                    str(node.attrs.get("href") or node.attrs.get("src") or ""), _LONGEST_ADDRESS
                )
                is_told = address in ("", "".join(text for text, _ in words))
                return words if is_told else [*words, (f" ({address})", Ink(theme["dim"]))]
        return inside(ink)
