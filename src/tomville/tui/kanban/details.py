"""All that there is to say of one card."""

from collections.abc import Mapping

from tomville.apps.board.branches import Branch, shared_lines, size_text
from tomville.apps.tasks import board
from tomville.apps.tasks.text import remarks, when
from tomville.base.text import clean, one_line
from tomville.store.database import Row, Store
from tomville.tui.kanban.cards import TONES
from tomville.tui.pages.sketch import Sketch, below, inset
from tomville.tui.sheets.reader import INPUT_MARK, Paragraph, Reader
from tomville.world.geometry import Rect

_MOST_NOTES = 200
_MOST_LISTED = 50
_ROOM_FOR_NOTES = 90


def facts(store: Store, task: Row, branches: Mapping[str, Branch]) -> list[Paragraph]:
    card: board.Card = board.card_of(task) | {"waits_on": [], "blocked": None}
    state = [
        task["column"],
        task["agent"] or "free",
        *remarks(card),
        f"by {task['created_by']}, {when(task['created'])}",
    ]
    paragraphs = [
        Paragraph(one_line(task["title"]), bold=True),
        Paragraph(one_line(" · ".join(state)), "dim"),
    ]
    if task["blocked"]:
        paragraphs += _listed("Blocked", [(task["blocked"], "blocked")])
    if task["column"] == "review" and (branch := branches.get(task["worker"])):
        paragraphs += _listed("Branch", [(f"{branch['branch']}: {size_text(branch)}", "text")])
        paragraphs += _listed("Shared", [(each, "unknown") for each in shared_lines(branch)])
    for label, others in (("Needs", board.dependencies_of), ("Holds up", board.dependants_of)):
        entries = [
            (f"{each['id']} ({each['column']}) {each['title']}", TONES[each["column"]])
            for each in others(store, task, _MOST_LISTED + 1)
        ]
        paragraphs += _listed(label, entries)
    if task["url"]:
        paragraphs += _listed("Issue", [(task["url"], "dim")])
    return paragraphs + ([Paragraph(clean(task["body"]), mark=INPUT_MARK)] if task["body"] else [])


def notes(store: Store, task: Row) -> list[Paragraph]:
    """The latest first."""
    paragraphs = []
    for note in board.notes_of(store, task, _MOST_NOTES):
        heading = one_line(f"{note['from']}, {when(note['time'])}")
        paragraphs += [Paragraph(heading, "accent"), Paragraph(clean(note["text"]), mark="  ")]
    return paragraphs or [Paragraph("No notes", "dim")]


def draw_preview(
    sketch: Sketch, area: Rect, title: str, about: list[Paragraph], said: list[Paragraph]
) -> None:
    if area.width < _ROOM_FOR_NOTES:
        _draw_start(sketch, area, title, about + said)
    else:
        left = area._replace(width=area.width * 3 // 5)
        _draw_start(sketch, left, title, about)
        _draw_start(sketch, area._replace(x=left.right + 1, width=area.width - left.width - 1), "Notes", said)


def _draw_start(sketch: Sketch, area: Rect, title: str, paragraphs: list[Paragraph]) -> None:
    look, reader, inner = sketch.look, Reader(paragraphs), inset(below(area, 1))
    rows = reader.show(inner.width, inner.height)
    sketch.heading(area, title, [] if reader.all_shown else [(" Enter shows all ", look.ink("dim"))])
    sketch.rows(
        inner,
        ([(row.mark, look.ink("dim")), (row.text, look.ink(row.colour, bold=row.bold))] for row in rows),
    )


def _listed(label: str, entries: list[tuple[str, str]]) -> list[Paragraph]:
    shown = entries if len(entries) <= _MOST_LISTED else [*entries[:_MOST_LISTED], ("and more", "dim")]
    return [
        Paragraph(one_line(text), colour, mark=f"{'' if at else label:<9}")
        for at, (text, colour) in enumerate(shown)
    ]
