import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest import mock

from tests.cli.running import TEAM, data, refusal, tmv, write_ville
from tomville.actions.context import Context
from tomville.apps.docs import briefing, noticing
from tomville.base import clock
from tomville.base.paths import find_ville


def sql(statement):
    with closing(sqlite3.connect(".tomville/state/ville.db")) as store, store:
        return store.execute(statement).fetchall()


def test_the_log_its_copy_and_the_journal_tell_the_same_changes(plan):
    first = plan.version()
    second = plan.edit("- more", "--append", "--section", "Rollout")["version"]
    plan.save(plan.text + "by hand\n")
    log = data("doc", "log", plan.path)
    assert [(each["who"], each["op"], each["section"], each["before"], each["after"]) for each in log] == [
        ("test", "seen", "", "", first),
        ("ann", "edit", "Rollout", first, second),
        ("test (editor)", "edit", "", second, plan.version()),
    ]
    assert list(map(json.loads, Path(".tomville/doc-log.jsonl").read_text().splitlines())) == log
    assert data("doc", "log", plan.path, "-n", "2") == data("doc", "log") == log[1:]
    assert f"edit  {first} → {second}  notes/plan.md › Rollout" in tmv("doc", "log", plan.path).out
    events = map(json.loads, tmv("log", "--json", "--since", "0").out.splitlines())
    changed = [(e["path"], e["by"], e["op"], e["section"]) for e in events if e["type"] == "doc.changed"]
    assert changed == [(plan.path, "ann", "edit", "Rollout"), (plan.path, "test (editor)", "edit", "")]


def test_diff_starts_before_the_latest_change_or_at_a_version_and_patch_accepts_it(plan, sandbox):
    first, text = plan.version(), plan.text
    assert tmv("doc", "diff", plan.path).out == f"No changes since version {first}.\n"
    plan.edit(text.replace("# Plan", "# The\n\nplan"))
    plan.edit("- more", "--append")
    assert data("doc", "diff", plan.path)["diff"].endswith(" ## Rollout\n - first\n+- more\n")
    sandbox.git("apply", "--reverse", "-p0", stdin=tmv("doc", "diff", plan.path, "--since", first).out)
    assert plan.text == text


def test_each_line_of_the_log_has_its_own_diff(doc):
    data("doc", "new", "notes/a.md", "--title", "A")
    for text in ("one", "two"):
        doc("notes/a.md").edit(text)
    diffs = [
        data("doc", "diff", "notes/a.md", "--since", each["before"], "--until", each["after"])
        for each in data("doc", "log", "notes/a.md")
    ]
    assert diffs[0]["diff"].endswith("@@ -0,0 +1,5 @@\n+# A\n+\n+## Summary\n+\n+## Notes\n")
    assert diffs[2]["diff"].endswith("@@ -1,1 +1,1 @@\n-one\n+two\n")
    assert [data("doc", "diff", "notes/a.md", "--until", each["version"]) for each in diffs] == diffs


def test_revert_restores_the_very_bytes_or_keeps_what_changed_since_its_base(plan):
    text = plan.save(plan.text.replace("\n", "\r\n")).text
    first = plan.version()
    second = plan.save(text.replace("\r\n", "\n").replace("one", "1")).version()
    plan.edit("- more", "--append")
    data("doc", "revert", plan.path, first, "--base", second)
    assert plan.text == text.replace("\r\n", "\n") + "- more\n"
    plan.save(plan.text.replace("one", "uno"))
    assert tmv("doc", "revert", plan.path, first, "--base", second).code == 3
    plan.file.unlink()
    assert data("doc", "revert", plan.path, first.upper(), "--as", "bob")["version"] == first
    assert (plan.text, plan.log()[-1]) == (text, ("bob", "revert"))


def test_only_the_last_versions_are_kept_and_one_that_was_only_read_for_a_week(plan):
    write_ville(f"[docs]\nkeep_versions = 3\n{TEAM}")
    versions = [plan.version(), *(plan.edit(f"{number}", "--append")["version"] for number in range(4))]

    def kept():
        return [tmv("doc", "diff", plan.path, "--since", version).code == 0 for version in versions]

    assert kept() == [False, False, True, True, True]
    with mock.patch.object(noticing, "lock", return_value=None):
        versions.append(plan.save("read while a writer held the lock\n").version())
    plan.save("something else\n")
    assert kept() == [False, False, False, True, True, True]
    with mock.patch.object(clock, "now", return_value=clock.now() + 8 * 86400):
        plan.edit("later", "--append")
    assert kept() == [False, False, False, False, True, False]


def test_a_store_that_an_agent_wrote_cannot_pass_off_other_text_or_block_a_doc(plan):
    first = plan.version()
    plan.edit("- more", "--append")
    sql("UPDATE doc_versions SET text = 'forged'")
    sql("""UPDATE docs SET pending = '{"no": "change"}', own_markers = 'x'""")
    assert refusal("doc", "revert", plan.path, first)["code"] == "no_version"
    assert plan.edit("- again", "--append")["changed"]


def test_list_takes_the_last_change_from_the_log_then_git_then_the_files_time(plan, doc, sandbox):
    sandbox.init_git()
    plan.edit("- more", "--append")
    os.utime(doc("docs/loose.md").save("Loose\n=====\n").file, (1e9, 1e9))
    doc("notes/binary.md").save("\0")
    for unlisted in ("node_modules/x/README.md", ".hidden/a.md", "env/pyvenv.cfg", "env/lib/a.md", "a.txt"):
        doc(unlisted).save("# No\n")
    assert [each["path"] for each in data("doc", "list")] == ["notes/binary.md", "notes/plan.md"]
    listed = data("doc", "list", ".")
    assert [(each["path"], each["title"], each["by"]) for each in listed] == [
        ("notes/binary.md", "", ""),
        ("notes/plan.md", "Plan", "ann"),
        ("README.md", "Project", "Test Owner"),
        ("docs/loose.md", "Loose", ""),
    ]
    assert listed[3]["time"] == "2001-09-09T01:46:40Z"
    assert "--limit 0" in tmv("doc", "list", ".", "--limit", "1").err


def test_the_brief_gets_each_docs_latest_change_and_no_deleted_doc(plan, doc):
    for name in ("a", "gone"):
        data("doc", "new", f"notes/{name}.md", "--title", name, "--as", "bob")
    doc("notes/only-read.md").save("text\n").version()
    plan.edit("x", "--append", who="bob")
    plan.edit("y", "--append", "--section", "Beta")
    Path("notes/gone.md").unlink()
    with closing(Context(find_ville())) as ctx:
        noticing.look_through_notes(ctx)
        changed = briefing.changed_docs(ctx, 5)
        assert briefing.changed_docs(ctx, 1) == changed[:1]
    assert [(each["path"], each["by"], each["section"]) for each in changed] == [
        ("notes/plan.md", "ann", "Beta"),
        ("notes/a.md", "bob", ""),
    ]
