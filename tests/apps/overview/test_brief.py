import json
from pathlib import Path

from tests.cli.running import data, tmv, write_ville
from tests.support.ville import Ville


def test_a_brief_says_who_i_am_and_what_waits_and_marks_nothing_read():
    write_ville()
    data("create", "ann", "--title", "Developer")
    assert tmv("brief", "--as", "ann").out.splitlines() == [
        "You are ann, Developer, worker. You report to boss. The owner is test.",
        "Mail: none",
        "Tasks: none",
        "Team: boss (lead, offline), bob (worker, offline)",
    ]
    data("task", "new", "First")
    assert "`tmv task next` takes T1 First" in tmv("brief", "--as", "ann").out

    data("task", "new", "Second", "--agent", "ann")
    data("task", "depends", "T2", "T1")
    data("send", "ann", "Hello", "--as", "boss")
    data("doc", "new", "notes/plan.md", "--title", "Plan", "--as", "bob")
    for agent in ("ann", "bob"):
        data("calendar", "create", agent, f"Talk with {agent}", "2099-03-02T09:00:00Z")
    for _ in range(2):
        told = tmv("brief", "--as", "ann").out
        for part in (
            "1 unread (m1 from boss)",
            "T2 todo Second (waits on T1)",
            "with ann",
            "notes/plan.md by bob",
        ):
            assert part in told
    assert "with bob" not in told


def test_it_stays_near_two_kilobytes_however_large_the_ville():
    names = [f"agent-with-a-very-long-name-{number:04}" for number in range(64)]
    write_ville("".join(f'[agents.{name}]\nkind = "claude"\n' for name in names))
    me, long = names[1], "界" * 60
    for name in names[:12]:
        data("create", name, "--title", long)
        data("task", "new", long * 10, "--agent", me)
        data("send", me, long * 100, "--as", names[0])
        data("doc", "new", f"notes/{long}{name}.md", "--title", long, "--as", name)
        data("calendar", "create", me, long, "2099-03-02T09:00:00Z")
    told = tmv("brief", "--as", me).out
    assert len(told.encode()) < 2200
    assert len(tmv("brief", "--as", me, "--json").out.encode()) < 3000
    for part in ("12 unread", "and more: tmv task list", "and 55 more"):
        assert part in told


def test_each_start_of_a_session_brings_the_brief_and_one_that_was_not_launched_gets_the_rest(sandbox):
    ville = Ville(sandbox)
    data("create", "ann", "--text", "Mind the walrus.")

    def told(capture):
        return json.loads(ville.hook("ann", capture))["hookSpecificOutput"]["additionalContext"]

    for capture in ("SessionStart.startup", "SessionStart.clear", "SessionStart.compact"):
        for part in ("Mind the walrus.", "Tomville team rules", "Mail: none"):
            assert part in told(capture)

    Path(".tomville/agents/ann/SOUL.md").write_text("walrus " * 4000)
    context = told("SessionStart.clear")
    assert (len(context) < 10_000, "tmv brief --full" in context, "Mail: none" in context) == (
        True,
        True,
        True,
    )
