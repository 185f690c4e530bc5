import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomville.base.text import one_line
from tomville.boards.tasks_md.document import Document
from tomville.boards.words import COLUMNS

CLEAN = """\
| id | title | status | agent |
| --- | --- | --- | --- |
| T1 | Fix a \\| b | doing | ann |
| T2 | Docs | todo | - |
"""
HEADER, RULE, FIRST, SECOND = CLEAN.splitlines(keepends=True)
AS_TYPED = {
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "headers": CLEAN.replace("id | title | status | agent", "**ID** | Task | State | Assigned to"),
    "order": "|Agent|Status|Title|Age|Id|\n|:-|:-:|-:|-|-|\n|ann|doing|Fix a \\| b|3|T1|\n||todo|Docs||T2|\n",
    "words": CLEAN.replace("doing", "🚧 In Progress").replace("todo", "To-Do").replace("ann", "@Ann"),
    "WIP": CLEAN.replace("doing", "`WIP`").replace("| - |", "| — |"),
    "no outer pipes": "".join(f"{line[2:-3]}\n" for line in (HEADER, RULE, FIRST, SECOND)),
    "no rule": HEADER + FIRST + SECOND,
    "indented": "".join(f"  {line}" for line in (HEADER, RULE, FIRST, SECOND)),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "empty rows": f"{HEADER}{RULE}| | | | |\n{FIRST}\n|\n{RULE}{SECOND}| | | | |\n",
    "a rule between rows": HEADER + RULE + FIRST + RULE + SECOND,
    "last cell left off": CLEAN.replace("todo | - |", "todo |"),
    "prose": f"# Tasks\nUse a | or so.\n{CLEAN}\nSee `ls | wc`.\n",
    "other tables": f"|a|b|\n|-|-|\n|1|2|\n\n{CLEAN}\n|a|b|c|d|\n|-|-|-|-|\n| T9 | x | todo | - |\n",
    "two tables": f"{HEADER}{RULE}{FIRST}\n## Later\n\n|status|id|title|who|\n|-|-|-|-|\n|todo|T2|Docs||\n",
    "a heading between rows": f"{HEADER}{RULE}{FIRST}\n## Later\n\n{SECOND}\nSee a | b.\n",
    "conflict markers": f"{HEADER}{RULE}<<<<<<< HEAD\n{FIRST}=======\n{SECOND}>>>>>>> other\n",
    "example": f"```md\n{HEADER}{RULE}| T8 | Example | todo | - |\n```\n{CLEAN}",
    "comments": f"{HEADER}{RULE}<!-- |T8|No|todo|-| -->\n{FIRST}<!--\n|T9|No|todo|-|\n-->\n{SECOND}",
}


def read(text):
    return [(row.id, row.fields, row.fault) for row in Document(text).rows]


def test_the_clean_file_reads_as_it_says():
    assert read(CLEAN) == [
        ("T1", {"title": "Fix a | b", "column": "doing", "agent": "ann", "blocked": False}, ""),
        ("T2", {"title": "Docs", "column": "todo", "agent": None, "blocked": False}, ""),
    ]


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
def test_a_file_as_people_type_it_reads_like_the_clean_one_and_takes_a_new_row(text):
    assert read(text) == read(CLEAN)
    document = Document(text)
    assert document.text() == text
    fields = {"title": "New", "column": "review", "agent": "bob"}
    document.add(fields | {"id": "T3"})
    assert sorted(read(document.text())) == [*read(CLEAN), ("T3", fields | {"blocked": False}, "")]


def test_a_table_that_is_lined_up_stays_so():
    text = "| id  | title      | status |\n|-----|------------|--------|\n| T1  | Fix it     | review |\n"
    document = Document(text)
    document.change(document.rows[0], {"column": "done"})
    document.add({"id": "T2", "title": "More", "column": "todo"})
    assert document.text() == text.replace("review", "done  ") + "| T2  | More       | todo   |\n"


TEXTS = st.text(st.sampled_from("ab é|\\-:`<!~#>猫"), min_size=1, max_size=8).map(one_line).filter(bool)
PROSE = st.lists(st.sampled_from(["# Title", "", "Words.  ", "\tcode", "- [ ] list", "\x0c\x85"]), max_size=3)


@st.composite
def files(draw):
    """A task table amid prose, with another table after it."""
    names = draw(st.permutations(["id", "title", "status", "agent", "extra"]))
    outer, pad = draw(st.sampled_from(["|", ""])), st.sampled_from([" ", "  ", "\t"])
    rows = [names, ["---"] * 5]
    for number in range(draw(st.integers(1, 4))):
        cells = {"id": f"T{number}", "status": draw(st.sampled_from(["WIP", "Todo"])), "agent": "ann"}
        rows.append([cells.get(name) or "x" + draw(TEXTS).replace("|", "\\|") for name in names])
    table = [outer + "|".join(draw(pad) + cell + draw(pad) for cell in row) + outer for row in rows]
    lines = [*draw(PROSE), *table, "", *draw(PROSE), "| other | table |", "|-|-|", "| T0 | doing |"]
    ending = st.sampled_from(draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"]])))
    return draw(st.sampled_from(["", "\ufeff"])) + "".join(line + draw(ending) for line in lines)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    files(),
    st.integers(0, 3),
    st.fixed_dictionaries(
        {},
        optional={
            "title": TEXTS,
            "column": st.sampled_from(COLUMNS),
            "agent": st.sampled_from([None, "bob"]),
        },
    ),
)
def test_rewriting_a_row_leaves_every_other_byte_alone(text, choice, fields):
    document = Document(text)
    row = document.rows[choice % len(document.rows)]
    document.change(row, fields)
    assert read(document.text()) == [
        (each.id, each.fields | (fields if each is row else {}), "") for each in document.rows
    ]
    before, after = (
        text.encode().splitlines(keepends=True),
        document.text().encode().splitlines(keepends=True),
    )
    old, new = (re.split(rb"(?<!\\)\|", lines.pop(row.line)) for lines in (before, after))
    assert after == before
    changed = {row.table.places[name] + (row.table.header.before is not None) for name in fields}
    # A row with no outer pipes gains one if its first cell would now open a comment or a block of code.
    new = new[len(new) - len(old) :]
    assert [cell for at, cell in enumerate(new) if at not in changed] == [
        cell for at, cell in enumerate(old) if at not in changed
    ]
