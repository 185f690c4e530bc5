"""Styled text, cut to the size of Telegram's messages.

Styles travel as entities beside the text, so no character of the text is ever read as markup.
"""

from typing import Any

from tomville.base.text import clean, one_line
from tomville.phone.masking import MASK, masked

# A text and its style: "", "code", "pre:LANGUAGE", or any of bold, italic and strikethrough.
Span = tuple[str, str]
Page = list[Span]

MOST_PAGES = 10
# Of Telegram's 4096 UTF-16 units and 100 entities, this leaves room for a heading and a card's foot.
_BODY_UNITS = 3000
_BODY_ENTITIES = 80
# Nothing past this can be on the first pages, so it need not be laid out.
MOST_CHARACTERS = 2 * MOST_PAGES * _BODY_UNITS

_MASK_NOTE = f"\n\nWhat looks like a secret is {MASK} here. The original is unchanged."


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def safe(text: str, *, only_keys: bool = False) -> str:
    return masked(clean(text), only_keys=only_keys)


def compose(heading: str, body: list[Span], *, only_keys: bool = False) -> list[Page]:
    """One message, or several that each carry the heading."""
    pages = _cut([(safe(text, only_keys=only_keys), style) for text, style in body])
    has_masks = [any(MASK in text for text, _ in page) for page in pages]
    # The last page is the one with the buttons.
    has_masks[-1] = any(has_masks)
    for number, (page, has_mask) in enumerate(zip(pages, has_masks, strict=True), 1):
        count = f" ({number}/{len(pages)})" * (len(pages) > 1)
        if heading or count:
            page[:0] = [(one_line(safe(heading), 100) + count, "bold"), ("\n", "")]
        if has_mask:
            page.append((_MASK_NOTE, "italic"))
    return pages


def abridged(pages: list[Page], remark: str) -> list[Page]:
    if len(pages) <= MOST_PAGES:
        return pages
    return [*pages[: MOST_PAGES - 1], [*pages[MOST_PAGES - 1], (f"\n\nCut here. {remark}", "italic")]]


def encoded(page: Page) -> dict[str, Any]:
    """As `sendMessage` takes it."""
    whole = "".join(text for text, _ in page).rstrip()
    entities, offset, end = [], 0, units(whole)
    for text, style in page:
        kinds, _, language = style.partition(":")
        place = {"offset": offset, "length": min(units(text), end - offset)}
        if text.strip():
            entities += [
                {"type": kind, **place, **({"language": language} if language else {})}
                for kind in kinds.split()
            ]
        offset += units(text)
    return {"text": whole, "entities": entities}


def _cut(spans: list[Span]) -> list[Page]:
    pages: list[Page] = [[]]
    room, entities = _BODY_UNITS, 0
    for text, style in spans:
        rest, needed = text, len(style.split())
        while rest:
            head = _start_of(rest, room) if entities + needed <= _BODY_ENTITIES else ""
            if head:
                pages[-1].append((head, style))
                rest, room, entities = rest[len(head) :], room - units(head), entities + needed
            if rest:
                pages.append([])
                room, entities = _BODY_UNITS, 0
    return pages


def _start_of(text: str, room: int) -> str:
    """As much as fits, ending with a line if that wastes little."""
    head = text[:room].encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore")
    line_end = head.rfind("\n") + 1
    return head[:line_end] if len(head) < len(text) and line_end > len(head) * 0.8 else head
