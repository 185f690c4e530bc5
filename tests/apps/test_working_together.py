"""The ways of working that agents are taught, each line as an agent would type it."""

import shlex

import pytest

from tests.cli.running import data, refusal, tmv


@pytest.fixture(autouse=True)
def _team():
    data("new", "--yes", "--team", "peers", *(f"--agent={name}=claude" for name in ("alice", "bob", "carol")))
    for number in (1, 2, 3):
        data("task", "new", f"Part {number}")


def types(agent, *lines):
    __tracebackhide__ = True
    return [data(*shlex.split(line), "--as", agent) for line in lines][-1]


def card(task):
    shown = data("task", "show", task)
    return shown["column"], shown["agent"], [note["text"] for note in shown["notes"]]


def test_discovering_teammates_and_writing_to_each_kind_of_address(sandbox):
    sandbox.tmv(
        "hook", "claude", stdin='{"hook_event_name": "SessionStart"}', env={"TOMVILLE_AGENT": "alice"}
    )
    alice = types("bob", "org-chart")["agents"][0]
    _, of_alice, of_bob, _ = tmv("org-chart", "--as", "bob").out.splitlines()
    for part in (alice["session"], f"[{alice['dna']}]", "last seen"):
        assert part in of_alice
    assert of_bob.endswith("(you)")

    types(
        "bob",
        f"message {alice['session']} 'Can you review the report?'",
        "message agent:alice '50% complete'",
    )
    types("bob", "message human:default 'I am waiting for input'")
    assert [each["text"] for each in types("alice", "conversation bob")] == [
        "Can you review the report?",
        "50% complete",
    ]
    assert [each["from"] for each in data("inbox")] == ["bob"]


def test_managing_a_task():
    assert len(types("alice", "task list")) == 3
    types("alice", "task show T2", "task claim T2", "task status T2 in-progress", "task note T2 'Validated'")
    assert card("T2") == ("doing", "alice", ["Validated"])
    types("alice", "task status T2 completed 'Results: 95% accuracy'")
    assert card("T2") == ("done", "alice", ["Validated", "Results: 95% accuracy"])
    assert types("alice", "task depends T3 T1")["waits_on"] == ["T1"]
    assert types("alice", "task depends T3 --remove T1")["waits_on"] == []


def test_a_handoff_goes_through_review_since_a_card_has_one_holder():
    types("alice", "task claim T1", "task status T1 in-progress", "task note T1 'Ready for Bob'")
    types("alice", "message agent:bob 'T1 is ready for you'")
    assert "alice" in refusal("task", "claim", "T1", "--as", "bob", exit_code=3)["message"]
    types("alice", "task status T1 review")
    types(
        "bob",
        "task show T1",
        "task claim T1",
        "task status T1 in-progress",
        "task status T1 completed Reviewed",
    )
    assert card("T1") == ("done", "bob", ["Ready for Bob", "Reviewed"])


def test_parallel_work_and_asking_for_help():
    for number, agent in enumerate(("alice", "bob", "carol"), 1):
        types(agent, f"task claim T{number}", f"task note T{number} 'At a checkpoint'")
    assert [card(f"T{number}")[1] for number in (1, 2, 3)] == ["alice", "bob", "carol"]

    types("bob", "task status T2 blocked 'No API key'", "message human:default 'I need the key for T2'")
    assert [(need["agent"], need["text"]) for need in data("status")["needs_you"]] == [
        ("bob", "I need the key for T2")
    ]
    assert types("bob", "task status T2 in-progress")["blocked"] is None
