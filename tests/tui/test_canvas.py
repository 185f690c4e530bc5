import re

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.color import ColorSystem
from rich.console import Console
from rich.text import Text

from tomville.staging.stamps import Ink, Stamp
from tomville.tui import view
from tomville.tui.canvas import Canvas, Span, fill
from tomville.tui.office import Office
from tomville.world.geometry import Rect

WHITE = Ink("#ffffff")
stamps = st.builds(
    Stamp, st.integers(-4, 14), st.integers(-1, 3), st.text("a 日🐱\u200d\x1b", max_size=8), st.just(WHITE)
)


def blank(width=12):
    return Canvas(width, 3, fill(Rect(0, 0, width, 3), "#000080"), ["below", "above"])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["below", "above"]), st.lists(stamps, max_size=6)), max_size=5))
def test_rows_keep_their_width_and_the_changed_spans_are_enough_to_follow_them(frames):
    canvas = blank()
    followed = [row.copy() for row in canvas.rows]
    for layer, drawn in frames:
        canvas.draw(layer, drawn)
        for span in canvas.settle():
            assert cell_len("".join(text for text, _ in canvas.runs(span))) == span.end - span.start
            followed[span.y][span.start : span.end] = canvas.rows[span.y][span.start : span.end]
        assert followed == canvas.rows
        assert [cell_len(line) for line in canvas.lines()] == [12] * 3


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(stamps, max_size=12),
    st.lists(stamps, max_size=2),
    st.lists(stamps, max_size=2),
    st.integers(0, 12),
)
def test_a_small_change_gives_what_a_fresh_drawing_would(kept, gone, come, at):
    def drawn(*frames):
        canvas = blank(30)
        for middle in frames:
            canvas.draw("above", [stamp._replace(y=0) for stamp in (*kept[:at], *middle, *kept[at:])])
            canvas.settle()
        return canvas.rows

    assert drawn(gone, come) == drawn(come)


def test_only_the_cells_that_changed_are_reported():
    canvas = blank(100)
    canvas.draw("below", [Stamp(50, 1, "🐱", WHITE), Stamp(0, 2, "still", WHITE)])
    canvas.settle()
    canvas.draw("below", [Stamp(51, 1, "🐱", WHITE), Stamp(0, 2, "still", WHITE)])
    assert canvas.settle() == [Span(1, 50, 53)]
    assert canvas.settle() == []


def test_text_without_a_background_keeps_the_one_under_it():
    canvas = blank()
    canvas.draw("above", [Stamp(0, 0, "a", WHITE)])
    canvas.settle()
    assert canvas.rows[0][0] == ("a", Ink("#ffffff", "#000080"))


def test_half_a_block_leaves_the_other_half_as_it_was():
    canvas = Canvas(2, 1, [Stamp(0, 0, "▀▀", Ink("#111111", "#222222"))], ["pets"])
    canvas.draw("pets", [Stamp(0, 0, "▀▄", Ink("#ffffff"))])
    canvas.settle()
    assert [ink.ground for _, ink in canvas.rows[0]] == ["#222222", "#111111"]


def test_a_patch_gives_every_cell_its_own_colours(ville_of):
    office = Office(ville_of(boss="working", ann="blocked").ctx, 140, 40)
    spans = office.changes()
    patch = re.sub(r"\x1b\[\d+;\d+H", "", view._patch(office.canvas, spans, ColorSystem.TRUECOLOR))
    shown = [
        (character, piece.style)
        for piece in Text.from_ansi(patch).render(Console())
        for character in piece.text
    ]
    cells = [cell for y, start, end in spans for cell in office.canvas.rows[y][start:end]]
    for (character, style), (wanted, ink) in zip(shown, cells, strict=True):
        assert (character, style.bgcolor.name) == (wanted, ink.ground)
        assert character == " " or (style.color.name, bool(style.bold)) == (ink.colour, ink.bold)
