import json

import pytest

from tests.cli.running import data, refusal, tmv


def test_a_new_doc_starts_from_the_template_and_is_never_made_twice(doc):
    made = data("doc", "new", "notes/deep/idea.md", "--title", "An {idea}", "--as", "ann")
    read = data("doc", "read", "notes/deep/idea.md")
    assert (read["path"], read["version"]) == ("notes/deep/idea.md", made["version"])
    assert read["text"] == "# An {idea}\n\n## Summary\n\n## Notes\n"
    assert refusal("doc", "new", "./notes/deep/idea.md", "--title", "Again")["code"] == "doc_exists"
    assert doc("notes/deep/idea.md").log() == [("ann", "new")]


def test_what_read_prints_can_be_piped_back_in(plan):
    shown = tmv("doc", "read", plan.path, "--section", "Rollout").out
    assert shown == f"<!-- notes/plan.md › Rollout · version {plan.version()} -->\n## Rollout\n- first\n"
    assert plan.edit(shown, "--section", "Rollout")["changed"] is False
    assert "Give --section" in plan.edit(shown, run=refusal, exit_code=2)["message"]
    assert plan.log() == [("test", "seen")]


def test_a_section_is_replaced_with_its_subsections_and_the_gap_after_it_stays(plan):
    plan.edit("## Beta\nnew", "--section", "beta")
    assert plan.text == "# Plan\n\n## Alpha\none\ntwo\nthree\n\n## Beta\nnew\n\n## Rollout\n- first\n"


def test_edits_to_lines_that_touch_both_land(plan):
    base, text = plan.version(), plan.text
    plan.edit(text.replace("one", "ONE"), base=base)
    plan.save(plan.text.replace("three", "THREE"))
    assert plan.edit("## Alpha\none\nTWO\nthree\n", "--section", "Alpha", base=base, who="bob")["merged"]
    assert plan.text == text.replace("one\ntwo\nthree", "ONE\nTWO\nTHREE")
    assert plan.log()[1:] == [("ann", "edit"), ("test (editor)", "edit"), ("bob", "edit")]


@pytest.mark.parametrize("where", [(), ("--section", "Rollout")])
def test_appends_all_land_even_alike_ones(plan, where):
    base = plan.version()
    for line in ("- ok\n", "- ok\n", "- last"):
        plan.edit(line, "--append", *where, base=base)
    assert plan.text.endswith("## Rollout\n- first\n- ok\n- ok\n- last\n")


def test_an_append_follows_its_section_when_that_is_rewritten_moved_or_renamed(plan):
    base, text = plan.version(), plan.text
    plan.save("# Plan\n## Rollout\n- first\n\n## Alpha\nall new\n\n## End\n")
    plan.edit("four", "--append", "--section", "Alpha", base=base)
    assert plan.text == "# Plan\n## Rollout\n- first\n\n## Alpha\nall new\nfour\n\n## End\n"
    plan.save(text.replace("## Alpha", "## First"))
    plan.edit("four", "--append", "--section", "Alpha", base=base)
    assert "## First\none\ntwo\nthree\nfour\n\n" in plan.text


def test_lines_added_to_a_section_that_somebody_deleted_clash_in_either_order(plan):
    base, text = plan.version(), plan.text
    delete = ("doc", "edit", plan.path, "--base", base, "--section", "Rollout", "--text", "")
    data(*delete)
    assert plan.text == text.removesuffix("## Rollout\n- first\n")
    assert plan.edit("- more", "--append", "--section", "Rollout", base=base, run=tmv).code == 3
    plan.save(text + "- more\n")
    assert tmv(*delete).code == 3


def test_lines_added_to_a_section_stay_above_a_section_that_was_added_after_it(plan):
    base = plan.version()
    plan.save(plan.text + "\n## Later\nsoon\n")
    plan.edit("## Rollout\n- first\n- second\n", "--section", "Rollout", base=base)
    assert plan.text.endswith("- first\n- second\n\n## Later\nsoon\n")


def test_the_same_line_is_refused_with_the_other_change_unless_the_edits_agree(plan):
    base, text = plan.version(), plan.text
    plan.edit(text.replace("two", "ann's").replace("deep", "deeper"), base=base)
    after = plan.text
    code, out, err = plan.edit(text.replace("two", "bob's"), base=base, run=tmv)
    assert (code, out, plan.text) == (3, "", after)
    assert "\n-two\n+ann's\n" in err
    assert "deeper" not in err
    assert plan.edit(text.replace("two", "ann's"), base=base)["changed"] is False


def test_merge_writes_markers_and_the_doc_takes_no_edit_until_it_is_resolved(plan):
    tutorial = "```\n<<<<<<< HEAD\n>>>>>>> main\n```\n"
    plan.save(plan.text + tutorial)
    base, text = plan.version(), plan.text
    plan.edit(text.replace("two", "ann's"), base=base)
    assert plan.edit(text.replace("two", "bob's"), "--merge", base=base, who="bob")["conflicted"]
    assert plan.text == text.replace("two", "<<<<<<< ours\nbob's\n=======\nann's\n>>>>>>> theirs")
    assert data("doc", "list")[0]["conflicted"]
    assert data("doc", "read", plan.path, "--section", "Alpha")["text"].endswith("theirs\nthree\n\n")
    assert plan.edit("x", "--append", run=refusal, exit_code=3)["code"] == "conflicted"
    assert refusal("doc", "revert", plan.path, base, exit_code=3)["code"] == "conflicted"
    assert "lines 5, 9" in refusal("doc", "resolve", plan.path)["message"]

    plan.save(text.replace("two", "both"))
    assert plan.edit("x", "--append", run=tmv).code == 3
    assert data("doc", "resolve", plan.path, "--as", "bob")["changed"]
    assert not data("doc", "resolve", plan.path)["changed"]
    plan.edit("x", "--append")
    assert plan.log()[-3:] == [("test (editor)", "edit"), ("bob", "resolve"), ("ann", "edit")]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_line_ends_the_byte_order_mark_and_the_mode_survive(plan, bom, end):
    text = plan.text.removesuffix("\n")
    plan.save(bom + text.replace("\n", end)).file.chmod(0o640)
    plan.edit("# Plan\r\n" + text.partition("\n")[2].replace("old", "new\nnewer"), "--section", "Plan")
    expected = bom + text.replace("old", "new\nnewer").replace("\n", end)
    assert plan.text == expected
    plan.edit("- second", "--append")
    assert plan.text == f"{expected}{end}- second{end}"
    assert plan.file.stat().st_mode & 0o777 == 0o640


def test_lines_that_an_edit_leaves_keep_the_bytes_that_read_does_not_print(plan):
    plan.save("mixed\r\nform\x0cfeed\nleft\u2028right\n\u2067עברית\u2069\nold\n")
    before = plan.text
    plan.edit(tmv("doc", "read", plan.path).out.replace("old", "\x1b[1mnew"))
    assert plan.text == before.replace("old", "[1mnew")


def test_the_text_may_be_a_parameter(plan):
    params = {"path": plan.path, "base": plan.version(), "append": True}
    data("doc", "edit", "--params", json.dumps(params | {"text": "a"}))
    data("doc", "edit", "--stdin-json", stdin=json.dumps(params | {"text": "b"}))
    assert plan.text.endswith("- first\na\nb\n")


@pytest.mark.parametrize(
    ("text", "options", "code", "said"),
    [
        ("", (), 2, "no new text"),
        ("x", ("--append", "--replace"), 2, "not both"),
        ("just a body", ("--section", "Beta"), 1, "start it with a heading, like `## Beta`"),
        ("## Beta\n```\nopen", ("--section", "Beta"), 1, "code fence"),
        ("x", ("--base", "0123456789ab"), 1, "no version `0123456789ab`"),
        ("café".encode("latin-1"), (), 1, "stdin is not UTF-8"),
        pytest.param("x" * (8 * 2**20 + 1), (), 1, "8 MiB", id="too much text"),
        pytest.param("x" * (8 * 2**20 - 5), ("--append",), 1, "8 MiB", id="too long a doc"),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(plan, text, options, code, said):
    before = plan.text
    assert said in plan.edit(text, *options, run=refusal, exit_code=code)["message"]
    assert (plan.text, plan.log()) == (before, [("test", "seen")])


def test_an_underlined_heading_stays_one_when_text_comes_right_above_it(plan):
    plan.save("# One\nTwo\n===\n").edit("text", "--append", "--section", "One")
    assert plan.text == "# One\ntext\n\nTwo\n===\n"


def test_a_dry_run_says_what_would_happen_and_changes_nothing(plan):
    before, base = plan.text, plan.version()
    rehearsed = plan.edit("more", "--append", "--dry-run", base=base)
    assert (plan.text, plan.log()) == (before, [("test", "seen")])
    assert plan.edit("more", "--append", base=base)["version"] == rehearsed["version"]


def test_a_section_typed_with_backslash_n_for_its_line_breaks_does_not_become_one_heading(plan):
    before = plan.text
    assert "printf" in plan.edit("", "--section", "Beta", "--text", r"## Beta\nnew", run=tmv).err
    assert plan.text == before
