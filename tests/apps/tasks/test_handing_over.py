import json

import pytest

from tests.cli.running import OWNER, data, refusal, tmv, write_ville


@pytest.fixture(autouse=True)
def _ville_with_anns_task(sandbox):
    write_ville()
    data("task", "new", "Fix the login test")
    data("task", "take", "T1", "--as", "ann")


def place(*command):
    card = data("task", *command)
    return card["column"], card["agent"]


def events(kind):
    return [each for each in map(json.loads, tmv("log", "--json").out.splitlines()) if each["type"] == kind]


def test_a_handoff_is_journalled_once_with_both_ends():
    for _ in range(2):
        assert place("give", "T1", "bob", "--column", "review", "--as", "ann") == ("review", "bob")
    [given] = events("task.given")
    wanted = {"id": "T1", "title": "Fix the login test", "from": "ann", "to": "bob", "column": "review"}
    assert wanted.items() <= given.items()
    assert data("inbox", "--as", "bob") == []


def test_only_its_holder_the_lead_or_the_owner_hands_a_card_on():
    for command in (("give", "T1", "bob", "Mine now"), ("release", "T1")):
        assert refusal("task", *command, "--as", "bob", exit_code=3)["code"] == "task_taken"
    assert data("task", "show", "T1")["notes"] == []
    assert place("give", "T1", "agent:bob", "--as", "boss") == ("doing", "bob")
    assert place("give", "T1", "human:default") == ("doing", OWNER)
    assert refusal("task", "give", "T1", "cy")["code"] == "unknown_agent"


def test_telling_obeys_the_rules_of_messages():
    assert refusal("task", "give", "T1", "bob", "--tell", "--as", "ann")["code"] == "not_allowed"
    assert place("show", "T1") == ("doing", "ann")
    data("task", "give", "T1", "bob", "--tell", "--as", "boss")
    assert [(each["from"], each["text"][:12]) for each in data("inbox", "--as", "bob")] == [
        ("boss", "T1 is yours.")
    ]


def test_a_released_card_is_free_and_finished_work_stays_in_review():
    assert place("release", "T1", "Too hard", "--as", "ann") == ("todo", None)
    data("task", "take", "T1", "--as", "bob")
    data("task", "move", "T1", "review")
    assert place("release", "T1") == ("review", None)


def test_a_card_in_review_goes_to_the_first_reviewer_or_the_one_it_was_given_to():
    assert data("task", "move", "T1", "review", "--as", "ann")["rounds"] == 1
    assert place("take", "T1", "--as", "bob") == ("doing", "bob")
    refusal("task", "take", "T1", "--as", "boss", exit_code=3)
    data("task", "give", "T1", "ann", "--as", "bob")
    assert data("task", "give", "T1", "bob", "--column", "review", "--as", "ann")["rounds"] == 2
    refusal("task", "take", "T1", "--as", "boss", exit_code=3)
    assert "[round 2]" in tmv("task", "list").out


def test_blocked_is_a_flag_that_keeps_the_column_until_the_work_goes_on():
    card = data("task", "status", "T1", "blocked", "No API key", "--as", "ann")
    assert (card["column"], card["blocked"]) == ("doing", "No API key")
    assert data("task", "list", "--blocked") == data("task", "list", "--column", "blocked") == [card]
    assert data("task", "status", "T1", "in-progress", "--as", "ann")["blocked"] is None
    data("task", "block", "T1", "Still none", "--as", "ann")
    assert data("task", "unblock", "T1", "It is in .env")["blocked"] is None
    assert [each["text"].partition(".")[0] for each in data("inbox", "--as", "ann")] == [
        f"T1 is ready: {OWNER} has unblocked it"
    ]
    notes = [each["text"] for each in data("task", "show", "T1")["notes"]]
    assert notes == ["Blocked: No API key", "Blocked: Still none", "It is in .env"]


def test_a_move_neither_takes_work_from_its_holder_nor_leaves_it_with_nobody():
    assert refusal("task", "move", "T1", "todo", "--as", "bob", exit_code=3)["code"] == "task_taken"
    data("task", "move", "T1", "review", "--as", "ann")
    assert place("move", "T1", "doing", "--as", "bob") == ("doing", "ann")
    data("task", "move", "T1", "review", "--as", "ann")
    data("task", "release", "T1", "--as", "ann")
    assert place("move", "T1", "doing", "--as", "bob") == ("doing", "bob")


def test_the_holder_hears_when_a_move_unblocks_its_card():
    data("task", "block", "T1", "No key", "--as", "ann")
    data("task", "status", "T1", "in-progress")
    assert data("inbox", "--as", "ann")[0]["text"].startswith("T1 is ready")


def test_an_edit_changes_only_what_it_names():
    data("task", "edit", "T1", "--body", "Two\nlines", "--priority", "P0")
    data("task", "edit", "T1", "--title", "Fix it", "--priority", "urgent")
    card = data("task", "show", "T1")
    assert (card["title"], card["body"], card["priority"]) == ("Fix it", "Two\nlines", "urgent")
    assert [each["fields"] for each in events("task.edited")] == [["body", "priority"], ["title"]]
    assert tmv("task", "show", "T1").out == "T1  doing  ann  Fix it  [urgent]\n  Two\n  lines\n"
    for wrong in ((), ("--title", " "), ("--priority", "soon")):
        refusal("task", "edit", "T1", *wrong, exit_code=2)


def test_a_due_date_is_kept_in_utc_and_can_be_cleared():
    data("config", "set", "timezone", "Europe/Berlin")
    assert data("task", "new", "Ship", "--due", "2031-03-05", "--as", "ann")["due"] == "2031-03-05T16:00:00Z"
    assert "Ship  [due 2031-03-0" in tmv("task", "list").out
    refusal("task", "edit", "T2", "--due", "whenever", exit_code=2)
    assert data("task", "edit", "T2", "--due", "none")["due"] is None
