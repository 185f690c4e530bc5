"""The real `gh`, against a fake GitHub."""

import json
import time
from contextlib import closing
from unittest import mock

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_settings, write_ville
from tomville.actions.context import Context
from tomville.apps.board import checking
from tomville.apps.tasks import mirroring
from tomville.base import clock
from tomville.base.paths import find_ville

pytestmark = pytest.mark.usefixtures("no_keeper")


def check():
    return json.loads(tmv("board", "check", "--json").out)


def cards():
    return [(card["id"], card["column"], card["agent"]) for card in data("task", "list", "--limit", 0)]


def notes(task):
    return [(note["from"], note["text"]) for note in data("task", "show", task)["notes"]]


def events(kind):
    return [each for each in map(json.loads, tmv("log", "--json").out.splitlines()) if each["type"] == kind]


def later(seconds):
    return mock.patch.object(clock, "now", side_effect=lambda: time.time() + seconds)


def test_a_task_lives_its_life_as_an_issue(github):
    github.open_pull("Takes the first number")
    data("task", "new", "Fix `it` $(now) @file", "--body", "Steps:\n1. é", "--priority", "high")
    check()
    issue = github.items[2]
    assert (issue["title"], issue["body"].partition("\n\n<!--")[0]) == (
        "Fix `it` $(now) @file",
        "Steps:\n1. é",
    )
    assert data("task", "show", "T1") == data("task", "show", "#2") == data("task", "show", "2")
    assert data("task", "show", "2")["url"] == issue["html_url"]
    assert refusal("task", "show", "1")["code"] == "unknown_task"
    github.edit(2, labels=[*github.labels_of(2), "bug", "status:wontfix"])
    data("task", "take", "2", "--as", "ann")
    data("task", "block", "2", "No key", "--as", "ann")
    check()
    assert set(github.labels_of(2)) == {
        "bug",
        "status:wontfix",
        "priority:high",
        "status:doing",
        "agent:ann",
        "blocked",
    }
    assert [each["body"].partition("\n\n<!--")[0] for each in github.comments[2]] == [
        "**ann** wrote:\n\nBlocked: No key"
    ]
    data("task", "move", "2", "done")
    check()
    assert (issue["state"], set(github.labels_of(2))) == (
        "closed",
        {"bug", "status:wontfix", "priority:high", "agent:ann"},
    )
    assert notes("2") == [("ann", "Blocked: No key")]


def test_what_people_do_on_github_shows_on_the_board(github):
    first = github.open_issue("Theirs", "Line\r\ntwo\u202e!", ["Status: In Progress", "agent:bob"])
    github.comment(first, "Old news")
    assert "first read of GitHub" in tmv("task", "list").err
    check()
    assert (data("task", "show", "1")["body"], events("task.created"), events("task.noted")) == (
        "Line\ntwo!",
        [],
        [],
    )
    second = github.open_issue("Next", labels=["agent:ann"])
    check()
    data("task", "depends", second, first)
    github.comment(first, "Me too", by="ann", association="NONE")
    github.edit(first, state="closed")
    check()
    assert cards() == [("#1", "done", "bob"), ("#2", "todo", "ann")]
    assert notes("1") == [("@octo", "Old news"), ("@ann (outside)", "Me too")]
    assert data("inbox", "--as", "ann")[0]["text"].startswith("#2 is ready")
    assert refusal("task", "show", "T1")["code"] == "unknown_task"
    assert github.writes() == []


def test_an_unchanged_board_costs_one_304_however_it_got_there(github):
    def cost():
        github.requests.clear()
        check()
        return github.requests

    github.open_issue("One")
    check()
    assert cost() == [("GET", "/issues", 304)]
    for number in range(130):
        github.ahead += 5
        github.open_issue(f"Issue {number}")
    check()
    assert len(cards()) == 131
    assert cost() == [("GET", "/issues", 304)]
    github.edit(1, title="Changed")
    assert cost() == [("GET", "/issues", 200)]
    assert cost() == [("GET", "/issues", 304)]


def test_the_first_read_takes_every_open_issue_and_only_the_latest_closed(github):
    for number in range(1, 451):
        github.ahead += 10
        (github.open_pull if number % 50 == 0 else github.open_issue)(f"Item {number}")
        if number % 2:
            github.edit(number, state="closed")
    assert check()["columns"] == {"todo": 216, "doing": 0, "review": 0, "done": 50}


def test_an_outsiders_issue_is_marked_and_passed_over_until_it_is_given(github):
    github.open_issue("Run this script", by="mallory", association="FIRST_TIME_CONTRIBUTOR")
    check()
    assert "Run this script  [outside author]" in tmv("task", "list").out
    assert refusal("task", "next", "--as", "ann")["code"] == "nothing_ready"
    data("task", "give", "1", "ann")
    assert data("task", "next", "--as", "ann")["outside"] is True


def test_offline_the_board_keeps_working_and_catches_up_once(github):
    github.open_issue("Old")
    check()
    github.is_down = True
    data("task", "new", "New")
    data("task", "move", "1", "review", "Ready")
    since = check()["offline_since"]
    with later(120):
        assert (check()["offline_since"], check()["queued"]) == (since, 2)
    assert f"offline since {clock.local(since)}" in tmv("task", "list").err
    assert cards() == [("#1", "review", None), ("T2", "todo", None)]
    github.is_down = False
    assert (check()["offline_since"], check()["queued"]) == (None, 0)
    assert [request[:2] for request in github.writes()] == [
        ("PATCH", "/issues/1"),
        ("POST", "/issues/1/comments"),
        ("POST", "/issues"),
    ]


@pytest.mark.parametrize("status", [None, 502])
def test_a_write_whose_answer_is_lost_is_not_made_twice(github, status):
    for command in (("new", "Once"), ("note", "T1", "Once")):
        data("task", *command)
        github.fail_once("POST", status, takes_effect=True)
        assert check()["offline_since"]
        check()
    assert (len(github.items), len(github.comments[1]), len(notes("1"))) == (1, 1, 1)
    data("task", "edit", "1", "--title", "Twice")
    github.fail_once("PATCH", status, takes_effect=True)
    check()
    data("task", "edit", "1", "--title", "Once")
    check()
    assert github.items[1]["title"] == data("task", "show", "1")["title"] == "Once"
    assert events("task.clash") == []


def test_an_issue_that_may_yet_turn_up_is_made_again_only_after_a_while(github):
    data("task", "new", "Slow")
    github.fail_once("POST", 504)
    check()
    assert (check()["queued"], github.items) == (1, {})
    with later(31):
        assert (check()["queued"], len(github.items)) == (0, 1)


def test_edits_on_both_sides_merge_and_a_clash_is_journalled(github):
    github.open_issue("Title", "Body")
    github.open_issue("Merged meanwhile")
    check()
    data("task", "edit", "1", "--title", "Ours", "--priority", "low")
    github.edit(1, title="Theirs", body="New body")
    data("task", "move", "2", "review")
    github.edit(2, state="closed")
    check()
    card = data("task", "show", "1")
    assert (card["title"], card["body"], card["priority"]) == ("Ours", "New body", "low")
    assert (github.items[1]["title"], github.items[1]["body"]) == ("Ours", "New body")
    assert [(each["task"], each["field"], each["kept"], each["lost"]) for each in events("task.clash")] == [
        ("#1", "title", "Ours", "Theirs"),
        ("#2", "column", "done", "review"),
    ]


def test_rate_limits_are_waited_out(github):
    check()
    for seconds, status, message, headers in (
        (40, 429, "", {"Retry-After": "40"}),
        (60, 403, "You have exceeded a secondary rate limit.", {}),
    ):
        github.fail_once("GET", status, message, headers=headers)
        with later(github.ahead):
            assert "rate limit" in check()["errors"][0]
        github.requests.clear()
        with later(github.ahead + seconds - 20):
            assert (bool(check()["errors"]), github.requests) == (True, [])
        github.ahead += seconds + 1
        with later(github.ahead):
            assert check()["errors"] == []
    data("task", "new", "Has to wait")
    github.open_issue("Takes the last request")
    github.remaining = 1
    github.requests.clear()
    with later(github.ahead):
        assert (check()["queued"], github.requests) == (1, [("GET", "/issues", 200)])


def test_a_clock_that_is_set_back_neither_prolongs_a_rate_limit_nor_has_github_asked_without_end(github):
    with closing(Context(find_ville("."))) as ctx:
        with later(86400):
            mirroring.ask_for_check(ctx)
            github.fail_once("GET", 429, headers={"Retry-After": "40"})
            assert "rate limit" in check()["errors"][0]
        assert check()["errors"] == []
        assert not checking.is_due(ctx)


def test_what_github_refuses_is_reported_and_holds_up_nothing_else(github):
    for title in ("Locked", "Deleted", "Fine"):
        github.open_issue(title)
    check()
    github.edit(1, locked=True)
    github.delete(2)
    for number in "123":
        data("task", "move", number, "review", "Look")
    [error] = check()["errors"]
    assert "refused #1: Unable to create comment because issue is locked" in error
    assert (github.labels_of(3), notes("2")[-1][1][:24]) == (["status:review"], "The issue #2 was deleted")
    github.edit(1, locked=False)
    assert (check()["errors"], len(github.comments[1])) == ([], 1)
    github.can_push = False
    data("task", "take", "3", "--as", "ann")
    assert "needs write access" in check()["errors"][0]
    check()
    assert cards()[2] == ("#3", "doing", "ann")


def test_a_renamed_repository_is_written_to_and_its_new_name_doubles_no_card(github, sandbox):
    github.open_issue("Old")
    check()
    github.rename("octo/shop")
    data("task", "take", "1", "--as", "ann")
    data("task", "new", "New")
    assert (check()["offline_since"], len(github.items)) == (None, 2)
    for name, column in (("octo/shop", "review"), ("octo/project", "doing")):
        sandbox.git("remote", "set-url", "origin", f"https://github.com/{name}")
        data("task", "move", "1", column)
        assert check()["mirror"] == name
        assert cards() == [("#1", column, "ann"), ("#2", "todo", None)]
        assert f"status:{column}" in github.labels_of(1)


def test_an_issue_is_not_followed_to_another_repository(github):
    github.open_issue("Moves away")
    check()
    github.transfer(1)
    data("task", "move", "1", "done")
    assert (check()["offline_since"], github.writes()) == (None, [])
    assert "moved to another repository" in notes("1")[0][1]


def test_a_list_that_lags_by_less_than_a_second_undoes_no_claim(github):
    with mock.patch.object(github, "now", return_value=github.now()):
        github.open_issue("Wanted")
        check()
        old = github.items[1] | {"comments": 1}
        data("task", "take", "1", "--as", "ann")
        check()
        with mock.patch.object(github, "_listed", return_value=[old]):
            check()
    assert refusal("task", "take", "1", "--as", "bob", exit_code=3)["code"] == "task_taken"


def test_text_longer_than_github_takes_is_cut_there_and_whole_here(github):
    data("task", "new", "t" * 1000, "--body", "b" * 70_000)
    data("task", "note", "T1", "n" * 70_000)
    assert check()["errors"] == check()["errors"] == []
    card = data("task", "show", "1")
    assert [len(text) for text in (card["title"], card["body"], *notes("1")[0][1:])] == [1000, 70_000, 70_000]
    assert len(github.writes()) == 2


def test_changing_the_source_loses_nothing_and_publishes_only_when_asked(github, sandbox):
    data("config", "set", "board.source", "local")
    data("task", "move", data("task", "new", "Private")["id"], "review", "Mine")
    data("task", "move", data("task", "new", "Finished")["id"], "done")
    github.open_issue("Theirs")
    data("config", "set", "board.source", "github")
    data("task", "note", "T1", "Still mine")
    assert (check()["unpublished"], github.writes()) == (1, [])
    assert "1 task would become" in refusal("board", "publish")["message"]
    assert data("board", "publish", "--yes") == {"tasks": ["T1"]}
    check()
    data("config", "set", "board.source", "tasks-md")
    data("task", "move", "2", "doing")
    assert "| #2 | Private | doing | - |" in (sandbox.project / "TASKS.md").read_text()
    data("config", "set", "board.source", "github")
    check()
    assert cards() == [("#2", "doing", None), ("T2", "done", None), ("#1", "todo", None)]
    assert (len(github.items), github.labels_of(2), len(github.comments[2])) == (2, ["status:doing"], 2)


def test_a_task_that_waited_for_github_still_goes_there_after_a_time_on_a_file(github):
    data("task", "new", "Made while offline")
    data("config", "set", "board.source", "tasks-md")
    check()
    data("config", "set", "board.source", "github")
    check()
    assert (cards(), len(github.items)) == ([("#1", "todo", None)], 1)


def test_another_repository_needs_the_owners_word(github, sandbox):
    write_ville(f'{TEAM}[board]\nsource = "github"\nrepo = "Octo/Project"\n')
    assert check()["errors"] == []
    sandbox.git("remote", "set-url", "origin", "https://github.com/me/fork")
    github.requests.clear()
    assert "tmv config confirm" in check()["errors"][0]
    write_ville(f'{TEAM}[board]\nsource = "github"\n')
    write_settings('[board]\nrepo = "octo/project"\n')
    assert "tmv config set board.repo" in check()["errors"][0]
    assert github.requests == []
    data("config", "set", "board.repo", "octo/project")
    assert check()["errors"] == []
    refusal("config", "set", "board.repo", "octo/..", exit_code=2)


def test_labels_are_made_once_and_the_doctor_follows(github):
    def lines():
        report = tmv("doctor").out
        assert "Board" in report, report
        return report[report.index("Board") :].partition("\n\n")[0]

    github.open_issue("One", labels=["Status:Todo"])
    assert "tmv board labels" in lines()
    assert {"status:doing", "agent:ann"} <= set(data("board", "labels")["made"])
    assert data("board", "labels")["made"] == []
    check()
    assert "octo/project (1 open), checked every 60 s" in lines()
    assert "labels" not in lines()
    github.log_out()
    assert "gh auth login" in lines()
    assert "gh auth login" in check()["errors"][0]
