import random

import pytest
from markdown_it import MarkdownIt

from tomville.apps.docs import sections
from tomville.base.errors import Problem

GUIDE = """\
---
title: Not a heading
# nor this
---
Guide
=====
## Setup ##
### Linux
```sh
# a comment
```
    # indented code
> # quoted
### macOS
~~~
## fenced
~~~
Use `Vec<T>` -> *fast*
----------------------
### Linux
#hashtag
## Twice
## Twice
## Café
""".splitlines()


def picked(typed, lines=GUIDE):
    section = sections.find(sections.outline(lines), typed, "guide.md")
    return section.start + 1, section.end


def refused(typed, lines=GUIDE):
    with pytest.raises(Problem) as raised:
        picked(typed, lines)
    return raised.value.message.split("\n  ")


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("Guide", (5, 24)),
        ("Setup", (7, 17)),
        ("Setup > Linux", (8, 13)),
        (" guide>SETUP › linux ", (8, 13)),
        ("## Setup > ### macOS", (14, 17)),
        ("Guide > macOS", (14, 17)),
        ("Use Vec<T> -> fast", (18, 21)),
        ("Use `Vec<T>` -> *fast* > Linux", (20, 21)),
        ("Twice @23", (23, 23)),
        ("Cafe\u0301", (24, 24)),
    ],
)
def test_a_heading_path_picks_its_lines(typed, lines):
    assert picked(typed) == lines


def test_a_name_that_matches_several_headings_lists_them():
    assert refused("Linux")[1:] == ["Guide > Setup > Linux", "Guide > Use Vec<T> -> fast > Linux"]
    assert refused("Twice")[1:] == ["Guide > Twice @22", "Guide > Twice @23"]


@pytest.mark.parametrize(
    "typed", ["a comment", "fenced", "quoted", "indented code", "nor this", "hashtag", ""]
)
def test_what_only_looks_like_a_heading_is_missing_and_the_real_ones_are_listed(typed):
    said, *choices = refused(typed)
    assert "has no section" in said
    assert (len(choices), choices[0], choices[-1]) == (9, "Guide", "Guide > Café")


def test_a_rule_on_the_first_line_is_no_front_matter():
    assert picked("Title", ["---", "# Title", "text", "", "---"]) == (2, 5)


def test_a_doc_of_too_many_lines_is_refused():
    assert "300,000 lines" in refused("a", ["# a"] * 300_001)[0]


def test_a_long_list_of_choices_is_cut():
    assert refused("Nope", [f"# H{number}" for number in range(100)])[-1] == "… and 70 more"


def test_every_choice_that_is_offered_picks_its_own_section_whatever_the_titles():
    dice = random.Random(7)
    pieces = [
        "a",
        "A",
        "b",
        " ",
        ">",
        " > ",
        "›",
        "#",
        "`",
        "*",
        "\\",
        "@2",
        "ß",
        "e\u0301",
        "&gt;",
        "<i>",
        "[x](y)",
    ]
    for _ in range(300):
        titles = ["".join(dice.choices(pieces, k=dice.randint(0, 3))) for _ in range(dice.randint(1, 6))]
        lines = [f"{'#' * dice.randint(1, 4)} {title}" for title in titles]
        choices = refused("no such thing", lines)[1:]
        assert [picked(choice, lines)[0] for choice in choices] == list(range(1, len(lines) + 1)), lines


def test_the_headings_are_those_that_a_parser_finds_in_the_whole_text():
    pieces = (
        *("", "", "", " ", "text", "text", "- item", "- item", "* item", "1. item", "2. item", "-", "- - -"),
        *("# A", "## B", "  # C", "#no", "- # D", "===", "---", "  ---", "  text", "    code", "\ttext"),
        *("```", "  ```", "- ```", "~~~", "> quote", "> # E", "<div>", "<b>", "<!--", "- end -->", "[a]: b"),
    )
    chance, parser = random.Random(7), MarkdownIt("commonmark").disable(["inline", "text_join"])
    for _ in range(2000):
        lines = chance.choices(pieces, k=12)
        tokens = parser.parse("\n".join(lines))
        wanted = [token.map[0] for token in tokens if token.type == "heading_open" and not token.level]
        assert [section.start for section in sections.outline(lines)] == wanted, lines
