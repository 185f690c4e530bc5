"""What an edit makes of a doc's lines."""

from tomville.apps.docs import sections
from tomville.apps.docs.merging import Merge, merge
from tomville.apps.docs.sections import Section
from tomville.base.errors import Problem
from tomville.base.text import one_line

# An underlined heading can take several.
_HEADING_LINES = 100


def edited(
    base: list[str], now: list[str], text: list[str], *, section: str | None, append: bool, doc: str
) -> Merge:
    """`text` was written against `base`, and the doc has since become `now`."""
    if section is None:
        return Merge(now + text, []) if append else merge(base, text, now)
    outline = sections.outline(base)
    place = sections.find(outline, section, doc)
    if append and (moved := place if now == base else _same_section(place, outline, sections.outline(now))):
        # It goes to the section's end as it is now, so it can clash with nothing.
        return Merge(_appended(now, moved, text), [])
    ours = _appended(base, place, text) if append else _replaced(base, place, text)
    return merge(base, ours, now)


def _same_section(place: Section, before: list[Section], after: list[Section]) -> Section | None:
    namesakes, now = ([each for each in side if each.headings == place.headings] for side in (before, after))
    return now[namesakes.index(place)] if len(now) == len(namesakes) else None


def _appended(lines: list[str], place: Section, text: list[str]) -> list[str]:
    return _spliced(lines, place, lines[place.start : _end_of_text(lines, place)] + text)


def _replaced(lines: list[str], place: Section, text: list[str]) -> list[str]:
    first = next((at for at, line in enumerate(text) if line.strip()), None)
    if first is None:
        return lines[: place.start] + lines[place.end :]
    if first not in (section.start for section in sections.outline(text)):
        raise Problem(
            "no_heading",
            "The new text replaces the whole section, so start it with a heading, like "
            f"`{one_line(lines[place.start], 100)}`. Or add to the section with --append.",
        )
    return _spliced(lines, place, text)


def _spliced(lines: list[str], place: Section, text: list[str]) -> list[str]:
    """The gap before the next heading stays, and that heading stays a heading."""
    gap = lines[_end_of_text(lines, place) : place.end] if text[-1].strip() else []
    following = lines[place.end :]
    for own in (text + gap, [*text, *gap, ""]):
        starts = (section.start for section in sections.outline(own + following[:_HEADING_LINES]))
        if not following or len(own) in starts:
            return lines[: place.start] + own + following
    raise Problem(
        "unclosed_block",
        "The new text leaves a code fence or an HTML block open, which would swallow the next section. "
        "Close it.",
    )


def _end_of_text(lines: list[str], place: Section) -> int:
    return next(at + 1 for at in reversed(range(place.start, place.end)) if lines[at].strip())
