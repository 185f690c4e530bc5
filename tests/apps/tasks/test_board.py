import json

import pytest

from tests.cli.running import OWNER, TEAM, data, refusal, tmv, write_ville


@pytest.fixture(autouse=True)
def _ville_with_a_task(sandbox):
    write_ville()
    data("task", "new", "Fix the login test")


def place(*command):
    card = data("task", *command)
    return card["column"], card["agent"]


def test_a_card_goes_from_todo_to_done_with_its_notes_and_events():
    card = {"id": "T1", "title": "Fix the login test", "column": "todo", "agent": None, "url": ""}
    card |= {"priority": "normal", "blocked": None, "waits_on": [], "rounds": 0, "outside": False}
    card |= {"due": None}
    assert data("task", "list") == [card]
    assert place("take", "T1", "--as", "ann") == ("doing", "ann")
    data("task", "note", "T1", "Half\nway", "--as", "ann")
    assert place("move", "T1", "review", "--as", "ann") == ("review", "ann")
    assert place("move", "T1", "done", "Merged") == ("done", "ann")
    notes = data("task", "show", "T1")["notes"]
    assert [(note["from"], note["text"]) for note in notes] == [("ann", "Half\nway"), (OWNER, "Merged")]
    assert "ann: Half\n    way\n" in tmv("task", "show", "T1").out
    kinds = [json.loads(line)["type"].removeprefix("task.") for line in tmv("log", "--json").out.splitlines()]
    assert kinds == ["created", "taken", "noted", "moved", "noted", "moved"]


def test_a_claim_can_be_repeated_by_its_winner_and_exits_3_for_the_rest():
    assert place("take", "T1", "--as", "ann") == place("claim", "T1", "--as", "ann")
    assert "ann's" in refusal("task", "take", "T1", "--as", "bob", exit_code=3)["message"]
    assert place("move", "T1", "todo") == ("todo", None)
    assert place("take", "T1", "--as", "bob") == ("doing", "bob")
    data("task", "move", "T1", "done")
    assert refusal("task", "take", "T1", "--as", "bob", exit_code=3)["code"] == "task_done"


def test_a_card_kept_for_one_agent_is_that_ones_to_take():
    data("task", "new", "Ann's", "--agent", "ann")
    assert refusal("task", "take", "T2", "--as", "bob", exit_code=3)["code"] == "task_taken"
    assert place("take", "T2", "--as", "ann") == ("doing", "ann")
    assert refusal("task", "new", "Nobody's", "--agent", "cy")["code"] == "unknown_agent"


def test_an_agents_move_to_doing_is_a_claim_and_a_lost_one_leaves_no_note():
    assert place("status", "T1", "in-progress", "--as", "ann") == ("doing", "ann")
    refusal("task", "move", "T1", "doing", "Starting", "--as", "bob", exit_code=3)
    assert data("task", "show", "T1")["notes"] == []


def test_the_lead_moves_an_agents_card_to_doing_without_taking_it():
    data("task", "new", "Ann's", "--agent", "ann")
    assert place("move", "T2", "doing", "--as", "boss") == ("doing", "ann")
    data("task", "move", "T2", "review")
    assert place("move", "T2", "doing", "--as", "boss") == ("doing", "ann")


def test_ids_and_columns_are_read_as_people_type_them():
    for typed in ("T1", "t1", "1", " T1 ", "task-1", "Task-1"):
        assert data("task", "show", typed)["id"] == "T1"
    for typed, column in (
        ("In Review", "review"),
        ("To-do", "todo"),
        ("WIP", "doing"),
        ("completed", "done"),
    ):
        assert place("move", "T1", typed)[0] == column
    for typed in ("T2", "T", "T-1", "task-2", "T١", "9" * 30, "T1; DROP TABLE tasks"):
        assert refusal("task", "show", typed)["code"] == "unknown_task"
    assert "todo, doing, review, done" in refusal("task", "move", "T1", "later", exit_code=2)["message"]


def test_a_cut_list_keeps_work_in_hand_and_drops_done_first():
    for column in ("done", "todo", "review", "doing"):
        data("task", "move", data("task", "new", column)["id"], column)
    assert [card["id"] for card in data("task", "list", "--limit", 3)] == ["T1", "T4", "T5"]
    assert [card["id"] for card in data("task", "list", "--column", "todo")] == ["T1", "T3"]


def test_an_empty_list_puts_nothing_on_stdout():
    assert tmv("task", "list", "--column", "done") == (0, "", "No such tasks.\n")
    assert tmv("task", "list", "--agent", "ann", "--json") == (0, "[]\n", "")


def test_the_cards_of_an_agent_that_left_can_still_be_listed():
    data("task", "take", "T1", "--as", "ann")
    write_ville(TEAM.replace("ann", "cy"))
    assert len(data("task", "list", "--agent", "ann")) == 1
    assert refusal("task", "list", "--agent", "nobody")["code"] == "unknown_agent"


def test_a_title_is_one_line_of_plain_text():
    assert data("task", "new", " [b]Fix\n\x1b[2J$(it) ")["title"] == "[b]Fix [2J$(it)"
    refusal("task", "new", " \n", exit_code=2)
    refusal("task", "note", "T1", " ", exit_code=2)


@pytest.mark.parametrize(
    ("command", "name", "longest", "limit"),
    [
        ("task new", "title", "é" * 1000, "1,000 characters"),
        ("task note T1", "text", "é" * 131_072, "256 KiB"),
        ("task move T1 done", "note", "é" * 131_072, "256 KiB"),
        ("send ann", "text", "é" * 131_072, "256 KiB"),
    ],
    ids=["title", "note", "move", "message"],
)
def test_text_at_its_limit_is_kept_and_one_more_is_refused_by_name(command, name, longest, limit):
    before = data("status")
    error = refusal(*command.split(), "--stdin-json", stdin=json.dumps({name: longest + "x"}))
    assert (error["code"], limit in error["message"]) == ("too_large", True)
    assert data("status") == before
    result = data(*command.split(), "--stdin-json", stdin=json.dumps({name: longest}))
    assert longest in json.dumps([result, data("task", "show", "T1")], ensure_ascii=False)
