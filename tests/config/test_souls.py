import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cli.running import write_ville
from tomville.base.errors import Problem
from tomville.base.paths import find_ville
from tomville.base.text import clean, one_line
from tomville.config.souls import Soul, as_markdown, read_soul, soul_file

CLEAN = """\
---
name: No
dna: 0123456
title: Développeuse
title_short: Dev
sort_order: -2
role: Builds it
reports_to: boss
apps: [tasks, docs]
---

Be kind.

---

Be brief.
"""
MEANT = Soul(
    "No",
    "0123456",
    "Développeuse",
    "Dev",
    -2,
    "Builds it",
    "boss",
    ["tasks", "docs"],
    "Be kind.\n\n---\n\nBe brief.",
)


def read(content):
    write_ville()
    ville = find_ville()
    ville.private.mkdir(parents=True, exist_ok=True)
    file = soul_file(ville, "ann")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_soul(ville, "ann")


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.rstrip(),
        CLEAN.replace("---\nname", "---  \n# Who she is\n\nName"),
        CLEAN.replace("title_short", "Short Title").replace("reports_to: boss", "reports-to: agent:Boss"),
        CLEAN.replace("sort_order", "sortOrder").replace("0123456", '"#0123456"'),
        CLEAN.replace("[tasks, docs]", "task, doc"),
        CLEAN.replace(" [tasks, docs]", "\n  - Tasks\n  - docs"),
        CLEAN.replace(" [tasks, docs]", "\n  tasks: true\n  docs: true"),
        CLEAN.replace("role: ", "role:\xa0"),
        CLEAN.replace("apps: [tasks, docs]", "app: tasks; and docs"),
        CLEAN.replace("---", "-----", 2),
        CLEAN.replace("---", "\u2014", 2),
        as_markdown(MEANT),
    ],
)
def test_a_soul_reads_as_people_type_it_and_the_same_from_memory(typed):
    assert read(typed) == read(typed) == MEANT


@pytest.mark.parametrize(
    ("typed", "soul"),
    [
        ("", Soul()),
        ("Only words.", Soul(text="Only words.")),
        ("---\n---\nWords", Soul(text="Words")),
        ("---\napps:\ntitle: ~\n---", Soul()),
        ("---\nname: 'null'\n---", Soul(name="null")),
        ("---\napps: all\n---", Soul()),
        ("---\napps: []\n---", Soul(apps=[])),
        ("---\nvoice: {pitch: [low]}\n---", Soul(unknown_keys=("voice",))),
    ],
)
def test_everything_may_be_left_out(typed, soul):
    assert read(typed) == soul


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (CLEAN.replace("Builds it", "Builds: it"), "line 7 is not valid YAML"),
        (CLEAN.replace("role:", "title:"), "line 7 gives `title` a second time"),
        (CLEAN.replace("0123456", "012345"), "seven hex digits"),
        (CLEAN.replace("-2", "first"), "whole number"),
        (CLEAN.replace("Builds it", "[a, b]"), "`role` must be text"),
        (CLEAN.replace("[tasks, docs]", "[[tasks]]"), "nested too deeply"),
        (CLEAN.replace("[tasks, docs]", "{calendar: false}"), "lists what the agent has"),
        ("---\nname:Ann\n---", "with that space"),
        ("---\nname: Ann\n", "has no end"),
        ("apps: [docs]\n---\n", "starts with a field"),
        (f"# Ann\n\n{CLEAN}", "stands above its fields"),
        (f"```markdown\n{CLEAN}```", "stands above its fields"),
        ("x" * 40_000, "32 KiB"),
        ("---\napps: " + "[" * 20_000 + "\n---", "not valid YAML"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
    ids=range(15),
)
def test_a_broken_soul_names_its_file_and_the_cause(typed, cause):
    with pytest.raises(Problem, match=r"SOUL\.md") as refusal:
        read(typed)
    assert cause in refusal.value.message


def test_a_link_to_a_file_outside_the_project_is_not_read(sandbox):
    read("")
    (secret := sandbox.home / "secret").write_text("Not for a model")
    file = soul_file(find_ville(), "ann")
    file.unlink()
    file.symlink_to(secret)
    with pytest.raises(Problem, match="outside the project"):
        read_soul(find_ville(), "ann")


PIECES = [*"a1 \n\t:#'\"[]{},&*!|>%@`~\\é—\xa0\ufeff\uffff", "---", "...", "null", "name: ", "- ", "? "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
PROPERTY = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@PROPERTY
@given(TEXTS.map(one_line), TEXTS.map(one_line), TEXTS.map(clean).map(str.strip))
def test_any_soul_comes_back_from_its_file(name, role, text):
    soul = Soul(name=name, role=role, text=text)
    assert read(as_markdown(soul)) == soul


@PROPERTY
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), TEXTS), min_size=1, max_size=3))
def test_a_mistyped_soul_is_refused_or_reads_as_one_that_can_be_written_again(typos):
    typed = CLEAN
    for place, typo in typos:
        typed = typed[:place] + typo + typed[place + 1 :]
    try:
        soul = read(typed)._replace(unknown_keys=())
    except Problem:
        return
    assert read(as_markdown(soul)) == soul
