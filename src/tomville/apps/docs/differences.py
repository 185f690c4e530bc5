"""Which lines differ between two texts."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import compress, count
from operator import ne
from typing import NamedTuple

_CONTEXT_LINES = 3
# difflib's time grows with the product of the two lengths, or faster. Past these, for one stretch and for
# all of a text's, a stretch that has no distinctive line counts as rewritten.
_MOST_PAIRS = 250_000
_MOST_PAIRS_IN_ALL = 1_000_000


class Hunk(NamedTuple):
    """The old text's lines from `start` up to `end` give way to these."""

    start: int
    end: int
    lines: list[str]


def hunks(old: list[str], new: list[str]) -> list[Hunk]:
    """Lines that occur once in each text are paired first, so that alike sections are never confused."""
    found: list[Hunk] = []
    start = new_start = spent = 0
    for end, new_end in [*_landmarks(old, new), (len(old), len(new))]:
        if start < end or new_start < new_end:
            hunk = _trimmed(old, Hunk(start, end, new[new_start:new_end]))
            pairs = (hunk.end - hunk.start) * len(hunk.lines)
            if 1 < pairs <= min(_MOST_PAIRS, _MOST_PAIRS_IN_ALL - spent):
                spent += pairs
                found += _divided(old, hunk)
            elif hunk.start < hunk.end or hunk.lines:
                found.append(hunk)
        start, new_start = end + 1, new_end + 1
    return found


def applied(old: list[str], changes: list[Hunk], start: int = 0, end: int | None = None) -> list[str]:
    """The lines from `start` up to `end`, with these changes made."""
    new = []
    for change in changes:
        new += old[start : change.start] + change.lines
        start = change.end
    return new + old[start:end]


def unified(old: list[str], changes: list[Hunk], old_name: str, new_name: str) -> str:
    shown = [f"--- {old_name}", f"+++ {new_name}"]
    shift = 0
    for group in _nearby(changes):
        start, end = max(0, group[0].start - _CONTEXT_LINES), min(len(old), group[-1].end + _CONTEXT_LINES)
        growth = sum(len(change.lines) - (change.end - change.start) for change in group)
        shown.append(f"@@ -{_range(start, end - start)} +{_range(start + shift, end - start + growth)} @@")
        shift += growth
        for change in group:
            shown += [f" {line}" for line in old[start : change.start]]
            shown += [f"-{line}" for line in old[change.start : change.end]]
            shown += [f"+{line}" for line in change.lines]
            start = change.end
        shown += [f" {line}" for line in old[start:end]]
    return "".join(f"{line}\n" for line in shown) if changes else ""


def _range(start: int, length: int) -> str:
    return f"{start + bool(length)},{length}"


def _nearby(changes: list[Hunk]) -> list[list[Hunk]]:
    groups: list[list[Hunk]] = []
    for change in changes:
        if not groups or change.start - groups[-1][-1].end > 2 * _CONTEXT_LINES:
            groups.append([])
        groups[-1].append(change)
    return groups


def _landmarks(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run of lines that occur once in each text, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if in_old[line] == in_new[line] == 1 and line.strip()}
    pairs = [(at, places[line]) for at, line in enumerate(old) if line in places]
    ends: list[int] = []
    lengths = []
    for _, new_at in pairs:
        length = bisect_left(ends, new_at)
        ends[length : length + 1] = [new_at]
        lengths.append(length)
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(run) - 1:
            run.append(pair)
    return run[::-1]


def _trimmed(old: list[str], hunk: Hunk) -> Hunk:
    """Without the lines at its start and its end that stay the same."""
    gone, new = old[hunk.start : hunk.end], hunk.lines
    head = _alike_at_start(gone, new)
    tail = _alike_at_start(gone[head:][::-1], new[head:][::-1])
    return Hunk(hunk.start + head, hunk.end - tail, new[head : len(new) - tail])


def _divided(old: list[str], hunk: Hunk) -> Iterator[Hunk]:
    matcher = SequenceMatcher(None, old[hunk.start : hunk.end], hunk.lines)
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            yield Hunk(hunk.start + start, hunk.start + end, hunk.lines[new_start:new_end])


def _alike_at_start(old: list[str], new: list[str]) -> int:
    return next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
