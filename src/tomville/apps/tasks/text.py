"""Cards as the command line prints them."""

from tomville.apps.tasks.board import Card
from tomville.base import clock
from tomville.base.text import aligned, one_line
from tomville.boards.words import COLUMNS, PRIORITIES


def when(stamp: str) -> str:
    """An agent can have written anything there."""
    try:
        return clock.local(stamp)
    except (ValueError, OverflowError):
        return "?"


def remarks(card: Card) -> list[str]:
    """Whatever sets a card apart from a plain one."""
    if card["column"] == "done":
        return []
    found = {
        card["priority"]: card["priority"] != "normal",
        f"blocked: {one_line(card['blocked'] or '', 80)}": card["blocked"],
        f"waits on {', '.join(card['waits_on'])}": card["waits_on"],
        f"due {card['due'] and when(card['due'])}": card["due"],
        f"round {card['rounds']}": card["rounds"] > 1,
        "outside author": card["outside"],
    }
    return [remark for remark, applies in found.items() if applies]


def cards_text(cards: list[Card]) -> str:
    urgency = {priority: place for place, priority in enumerate(PRIORITIES)}
    ordered = sorted(
        cards, key=lambda card: (COLUMNS.index(card["column"]), urgency.get(card["priority"], 0))
    )
    return "\n".join(
        aligned([[card["id"], card["column"], card["agent"] or "-", _headline(card)] for card in ordered])
    )


def card_text(card: Card) -> str:
    return cards_text([card])


def details_text(card: Card) -> str:
    lines = [
        card["url"],
        card["depends_on"] and f"Depends on: {', '.join(card['depends_on'])}",
        card["needed_by"] and f"Needed by: {', '.join(card['needed_by'])}",
        card["body"].replace("\n", "\n  "),
        *(
            f"{when(note['time'])} {note['from']}: " + note["text"].replace("\n", "\n    ")
            for note in card["notes"]
        ),
    ]
    return "\n  ".join([card_text(card), *filter(None, lines)])


def _headline(card: Card) -> str:
    return f"{card['title']}  [{'; '.join(found)}]" if (found := remarks(card)) else str(card["title"])
