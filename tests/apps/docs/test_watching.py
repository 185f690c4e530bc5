import json

from tests.cli.running import TEAM, data, tmv, write_ville


def heard(who="boss"):
    return tmv("watch", "--timeout", "0", "--as", who).out.splitlines()


def test_watch_starts_silently_then_tells_of_others_changes(plan, doc):
    first = plan.version()
    plan.save(plan.text + "before the first run\n")
    doc("notes/old.md").save("there already\n")
    assert heard() == heard("ann") == heard("test") == []

    plan.edit("- more", "--append", "--section", "Rollout")
    assert heard("ann") == []
    data("doc", "revert", plan.path, first, "--as", "bob")
    doc("notes/sub/fresh.md").save("# Fresh\n")
    assert heard() == [
        "Doc notes/plan.md changed by ann · section Rollout",
        "Doc notes/plan.md reverted by bob",
        "Doc notes/sub/fresh.md created by test (editor)",
    ]
    assert len(heard("test")) == 3

    doc("notes/old.md").file.touch()
    doc("notes/read.md").save("read before anybody looked\n").version()
    assert heard() == ["Doc notes/read.md created by test (editor)"]
    write_ville(f"[apps]\ndocs = false\n{TEAM}")
    plan.save("while docs are off\n")
    assert heard() == []


def test_a_waiting_watch_exits_when_a_note_is_saved_in_an_editor(plan, sandbox):
    assert heard() == []
    watch = sandbox.spawn("tmv", "watch", "--json", "--as", "boss")
    plan.file.write_text("# Saved just now\n")
    (change,) = json.loads(watch.communicate(timeout=60)[0])
    assert (change["path"], change["op"], change["after"]) == (plan.path, "edit", plan.version())
