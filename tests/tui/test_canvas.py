from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tomville.tui.canvas import Canvas, Ink, Span, Stamp, fill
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
