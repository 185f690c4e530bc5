import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tomville.art.widths import broken, cells, cut, cut_name, padded


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\u26a0\ufe0f careful", "\u26a0 careful"),
        ("\U0001f6cb sofa", "? sofa"),
        ("🧑\u200d💻", "🧑💻"),
        ("👍\U0001f3fd", "👍"),
        ("\U0001f1f3\U0001f1f4", "??"),
        ("cafe\u0301", "café"),
        ("\x1b[31mred\ttab\nline", "[31mred tab line"),
        ("日本語 น้ำ", "日本語 น้ำ"),
    ],
)
def test_only_characters_of_a_certain_width_are_shown(text, shown):
    assert "".join(cells(text)) == shown


@settings(derandomize=True, deadline=None)
@given(st.text(), st.integers(0, 30))
def test_padded_text_is_exactly_as_wide_as_asked(text, room):
    assert cell_len(padded(text, room)) == len(cells(padded(text, room))) == room


def test_a_cut_never_halves_a_wide_character():
    assert cut("日本語", 4) == "日…"


def test_a_line_breaks_at_a_space():
    assert broken("fix the login test", 10) == ("fix the", "login test")


def test_shortened_names_still_differ_at_the_end():
    assert (cut_name("reviewer11", 6), cut_name("reviewer12", 6)) == ("rev…11", "rev…12")
