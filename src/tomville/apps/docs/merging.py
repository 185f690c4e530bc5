"""Three-way merges. Unlike git's, changes clash only if they share a line, not if they merely touch."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tomville.apps.docs.differences import Hunk, applied, hunks

_OURS, _DIVIDER, _THEIRS = "<<<<<<< ours", "=======", ">>>>>>> theirs"
_MARKER = re.compile(r"(<{7}|>{7})(\s|$)")
_HEADING = re.compile(r"\s*(#{1,6}\s|\S.*\n(=+|-+) *(\n|$))")


class Merge(NamedTuple):
    # With markers around each clash.
    lines: list[str]
    # Their changes that clash with ours.
    clashes: list[Hunk]
    # How many pairs of markers were written.
    conflicts: int = 0


class _Change(NamedTuple):
    hunk: Hunk
    is_ours: bool


def merge(base: list[str], ours: list[str], theirs: list[str]) -> Merge:
    if theirs == base:
        return Merge(ours, [])
    changes = [_Change(hunk, True) for hunk in hunks(base, ours)]
    changes += [_Change(hunk, False) for hunk in hunks(base, theirs)]
    merged, clashes, conflicts = [], [], 0
    for group in _overlapping(base, sorted(changes, key=_order)):
        start, end = group[0].hunk.start, max(change.hunk.end for change in group)
        mine, other = ([each.hunk for each in group if each.is_ours == side] for side in (True, False))
        my_lines, other_lines = applied(base, mine, start, end), applied(base, other, start, end)
        lines = my_lines if mine else other_lines
        if mine and other and my_lines != other_lines:
            lines = [_OURS, *my_lines, _DIVIDER, *other_lines, _THEIRS]
            clashes += other
            conflicts += 1
        merged.append(Hunk(start, end, lines))
    return Merge(applied(base, merged), clashes, conflicts)


def marker_lines(lines: list[str]) -> list[int]:
    return [number for number, line in enumerate(lines, 1) if _MARKER.match(line)]


def without_dividers(lines: list[str]) -> Iterator[str]:
    """In Markdown, a clash's divider would underline a heading."""
    in_clash = False
    for line in lines:
        in_clash = line == _OURS or (in_clash and line != _THEIRS)
        yield "" if in_clash and line == _DIVIDER else line


def _order(change: _Change) -> tuple[int, int, bool, bool]:
    """Of two additions at one spot theirs goes first, unless it would take ours into a new section."""
    return change.hunk.start, change.hunk.end, _starts_section(change.hunk.lines), change.is_ours


def _overlapping(base: list[str], changes: list[_Change]) -> list[list[_Change]]:
    groups: list[list[_Change]] = []
    end = 0
    for change in changes:
        hunk, last = change.hunk, groups[-1][-1].hunk if groups else None
        if not last or not (hunk.start < end or hunk == last or _is_orphaned(base, hunk, last)):
            groups.append([])
        groups[-1].append(change)
        end = max(end, hunk.end)
    return groups


def _is_orphaned(base: list[str], hunk: Hunk, last: Hunk) -> bool:
    """Lines added to the very end of a deleted section would slip into the section above."""
    adds_at_its_end = hunk.start == hunk.end == last.end and not _starts_section(hunk.lines)
    return adds_at_its_end and not last.lines and _starts_section(base[last.start : last.end])


def _starts_section(lines: list[str]) -> bool:
    return bool(_HEADING.match("\n".join(lines)))
