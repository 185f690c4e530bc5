import random

import pytest

from tests.tui.page_viewer import PHONE, PageViewer
from tomville.art.sprites import Wardrobe
from tomville.art.themes import load_theme
from tomville.art.widths import width
from tomville.staging.look import Look
from tomville.tui.pages.flowing import flowed
from tomville.tui.pages.markdown import rendered
from tomville.tui.pages.parts import markdown_in_parts


@pytest.fixture
def rows_of(tmp_path):
    look = Look(load_theme("night"), "blocks", Wardrobe(tmp_path), colourless=False)

    def lay_out(text, columns=30):
        rows = (row for part in markdown_in_parts(text) for row in rendered(part, columns, look))
        return ["".join(piece for piece, _ in row).rstrip() for row in rows]

    return lay_out


def write(ville, who, text, **options):
    version = ville[who].do("doc read", path="notes/plan.md")["version"]
    ville[who].do("doc edit", path="notes/plan.md", base=version, text=text, **options)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Plan\n===\nWe **ship**\nsoon.", ["Plan", "━━━━", "We ship soon."]),
        ("3. a\n   - b\n4. c\n\n- [x] d\n- [ ] e", ["3. a", "   • b", "4. c", "", "✓ d", "☐ e"]),
        ("> [here](https://a.example)", ["▌ here (https://a.example)"]),
        ("```\n# no\n\theading\n```", ["│ # no", "│     heading"]),
        ("<script>x</script> ~~no~~", ["<script>x</script> ~no~"]),
        ("---\nname: Ann\n---\nHello", ["│ name: Ann", "", "Hello"]),
        ("a|b\n-|-\none|two", ["a   │ b", "────┼────", "one │ two"]),
        ("a|b|c|d\n-|-|-|-\n" + "|".join(["longer word"] * 4), [f"{name}: longer word" for name in "abcd"]),
    ],
)
def test_markdown_is_set_for_reading(rows_of, text, rows):
    assert rows_of(text) == rows


@pytest.mark.parametrize(
    ("head", "line", "row"),
    [("````\n", "# code {}\n\n```\n", "│ # code {}"), ("n|what\n-|-\n", "{:04}|cell\n", "{:04} │ cell")],
)
def test_a_code_block_or_a_table_goes_on_from_one_part_of_a_long_doc_to_the_next(rows_of, head, line, row):
    text = head + "".join(map(line.format, range(3000)))

    assert len(list(markdown_in_parts(text))) > 2
    assert set(map(row.format, range(3000))) <= set(rows_of(text))


@pytest.mark.parametrize(
    "text",
    ["*a " * 1500 + "b* " * 1500, "> - " * 15 + "a", "> " * 2000 + "a", "[a" * 3000, "a" * 30_000],
    ids=len,
)
def test_strange_markdown_still_shows_within_the_window(rows_of, text):
    rows = rows_of(text)

    assert "a" in "".join(rows)
    assert max(map(width, rows)) <= 30


def test_flowing_keeps_every_word_its_ink_and_the_width():
    chance = random.Random(7)
    for _ in range(300):
        pieces = [("".join(chance.choices("ab 漢\n", k=chance.randrange(12))), ink) for ink in range(5)]
        rows = list(flowed(pieces, room := chance.randrange(2, 12)))

        def inked(some):
            return [(character, ink) for text, ink in some for character in text if not character.isspace()]

        assert inked(piece for row in rows for piece in row) == inked(pieces)
        assert all(sum(width(text) for text, _ in row) <= room for row in rows)


def test_a_doc_follows_its_edits_and_each_change_has_its_own_diff(ville_of):
    ville = ville_of(boss="idle", ann="idle")
    viewer = PageViewer(ville, "docs")
    assert "There are no docs yet." in viewer.screen

    ville["boss"].do("doc new", path="notes/plan.md", title="Plan")
    write(ville, "boss", "# Plan\n\n## Rollout\n\nOn Monday\n")
    assert "On Monday" in viewer.screen
    write(ville, "ann", "## Rollout\n\nOn Friday\n", section="Rollout")
    assert "On Friday" in viewer.screen

    viewer.press("h")
    for words in ("ann edited › Rollout", "- On Monday", "+ On Friday"):
        assert words in viewer.screen
    assert "+ On Monday" in viewer.tap("older").screen
    assert "Friday" not in viewer.screen
    assert "+ # Plan" in viewer.tap("boss created it").screen


def test_a_phone_goes_from_the_list_to_either_end_of_a_long_doc_and_back(ville_of):
    ville = ville_of(boss="idle")
    root = ville.ctx.ville.root
    (root / "big.md").write_bytes(b"".join(b"## Step %d\r\n\r\nText.\r\n\r\n" % at for at in range(20_000)))
    (root / "small.md").write_text("# Small\n")
    viewer = PageViewer(ville, "docs", PHONE)

    assert "Step 1 " not in viewer.screen
    assert "Step 1 " in viewer.tap("big.md").screen
    assert "Step 19999" in viewer.press("end").screen
    assert "Step 19999" not in viewer.press("pageup").screen
    assert "Step 0" in viewer.press("home").screen
    assert "small.md" in viewer.tap("back").screen


def test_a_doc_that_cannot_be_read_says_why_and_a_deleted_one_leaves_the_list(ville_of):
    ville = ville_of(boss="idle")
    file = ville.ctx.ville.root / "huge.md"
    file.write_bytes(b"x" * (8 * 2**20 + 1))
    viewer = PageViewer(ville, "docs")
    assert "8 MiB" in " ".join(viewer.screen.split())

    file.unlink()
    assert "There are no docs yet." in viewer.wait(31).screen
