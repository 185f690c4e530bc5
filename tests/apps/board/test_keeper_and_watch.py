import json
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_ville
from tomville.actions.context import Context
from tomville.apps.tasks import choosing, source
from tomville.base.paths import find_ville


@pytest.fixture(autouse=True)
def _patient_on_a_busy_machine(monkeypatch):
    monkeypatch.setattr("tomville.apps.tasks.mirroring._PATIENCE_SECONDS", 30)


def watched(*options):
    return [change["text"] for change in data("watch", "--timeout", 0, "--as", "boss", *options)]


def test_the_keeper_gives_a_new_task_its_number_and_finds_an_issue_that_was_just_made(github, sandbox):
    github.open_issue("There already")
    assert [card["id"] for card in data("task", "list")] == ["#1"]
    assert data("task", "new", "Ours", "--as", "boss")["id"] == "#2"
    github.open_issue("Just made")
    assert data("task", "take", "3", "--as", "ann")["title"] == "Just made"
    sandbox.wait_for(lambda: github.labels_of(3) == ["status:doing", "agent:ann"])


def test_a_keeper_killed_as_an_issue_is_made_makes_no_second_one(github, sandbox):
    def kill_the_keeper(method, _path, usual):
        answer = usual()
        if method == "POST":
            with closing(Context(find_ville())) as ctx:
                os.kill(json.loads((ctx.ville.private / "keeper.json").read_text())["pid"], signal.SIGKILL)
        return answer

    github.interfere = kill_the_keeper
    assert data("task", "new", "Once", "--as", "boss")["id"] == "T1"
    assert (github.requests, data("keeper", "status")["running"]) == ([], False)
    sandbox.tmv("keeper", "start", check=False)
    sandbox.wait_for(lambda: github.items and not data("keeper", "status")["running"])
    assert data("board", "check")["queued"] == 0
    assert (list(github.items), [card["id"] for card in data("task", "list", "--as", "boss")]) == (
        [1],
        ["#1"],
    )


def test_the_keeper_keeps_a_file_in_step_for_an_office_that_was_given_one(sandbox):
    write_ville()
    data("task", "new", "From before")
    file = sandbox.project / "plan.md"
    options = {"board.source": "plan.md", "board.check_seconds": 30}
    with closing(Context(find_ville(), options=options)) as ctx, choosing.options_in_force(ctx):
        data("keeper", "start")
        sandbox.wait_for(file.exists)
        file.write_text(file.read_text().replace("todo", "review"))
        sandbox.wait_for(lambda: ctx.store.value('SELECT "column" FROM tasks') == "review")
        assert choosing.cycle_check_seconds(ctx).startswith("GitHub is checked every 60 s")
        choosing.cycle_check_seconds(ctx)
        assert data("board", "status")["check_seconds"] == 120
    assert data("board", "status")["source"] == "local"


def test_a_new_ville_gets_github_else_its_file_else_a_local_board(github, sandbox):
    with closing(Context(find_ville())) as ctx:
        assert choosing.suggested_source(ctx) == source.GITHUB
        github.can_push = False
        assert choosing.suggested_source(ctx) == source.LOCAL
        github.can_push = True
        github.log_out()
        (sandbox.project / "TASKS.md").touch()
        assert choosing.suggested_source(ctx) == source.FILE


def test_a_forged_link_cannot_turn_the_keeper_on_a_pull_request_or_another_path(github, no_keeper):
    github.open_pull("Not an issue")
    github.open_issue("An issue")
    data("board", "check")
    data("task", "move", "2", "done")
    with closing(sqlite3.connect(".tomville/state/ville.db")) as store, store:
        store.execute("UPDATE task_links SET key = '1'")
        store.execute("UPDATE mirrors SET version = 'x' || char(13, 10) || 'Authorization: token other'")
        store.execute("UPDATE tasks SET name = NULL")
    data("board", "check")
    assert github.writes() == []


def test_watch_starts_silently_then_reports_issues_pulls_reviews_and_ci(github):
    issue, pull = github.open_issue("Old"), github.open_pull("Old pull")
    github.review(pull, "COMMENTED")
    github.run_check(pull, "tests", "success")
    assert watched() == []
    github.edit(issue, state="closed")
    github.open_issue("Spam", by="mallory", association="NONE")
    github.review(pull, "CHANGES_REQUESTED")
    github.set_status(pull, "deploy", "failure")
    fork = github.open_pull("From a fork", from_repo="mallory/project")
    assert watched() == [
        "Task #1 moved to done on GitHub · Old",
        "Task #3 [outside author] created on GitHub · Spam",
        "PR #2 reviewed by @rev: changes requested · Old pull",
        "PR #2 CI is red (deploy) · Old pull",
        "PR #4 [outside author] opened by @octo · From a fork",
    ]
    github.push(pull)
    github.run_check(pull, "tests", "success")
    github.run_check(pull, "lint", None)
    github.edit(fork, state="closed")
    assert watched() == ["PR #2 has new commits · Old pull", "PR #4 [outside author] closed · From a fork"]
    github.run_check(pull, "lint", "skipped")
    assert watched() == ["PR #2 CI is green · Old pull"]
    github.merge(pull)
    data("task", "new", "The watcher's own", "--as", "boss")
    assert watched() == ["PR #2 merged · Old pull"]
    assert (watched(), github.writes()) == ([], [])


def test_ci_is_judged_by_all_its_checks_however_many(github):
    pull = github.open_pull("A large matrix")
    watched()
    for number in range(101):
        github.run_check(pull, f"job {number}", "success" if number < 100 else "failure")
    assert watched() == ["PR #1 CI is red (job 100) · A large matrix"]


def test_watch_saves_no_partial_baseline_and_outlasts_an_outage(github):
    for number in range(3):
        github.open_pull(f"Pull {number}")
    assert "larger --limit" in refusal("watch", "--limit", 2)["message"]
    github.is_down = True
    ran = tmv("watch", "--json", "--timeout", 0, "--as", "boss")
    assert (ran.code, ran.out, "offline since" in ran.err) == (0, "[]\n", True)
    github.is_down = False
    github.open_issue("Part of the baseline")
    assert watched("--limit", 3) == []


def test_the_keeper_reads_pull_requests_for_a_watcher_that_has_no_gh(github, sandbox):
    watched()
    github.open_pull("New")
    data("keeper", "start")
    changes = sandbox.json("watch", "--as", "boss", env={"PATH": str(sandbox.home)})
    assert [(change["type"], change["id"]) for change in changes] == [("pull.opened", "#1")]


@pytest.mark.parametrize("board", ["local", "tasks-md"])
def test_watch_wakes_on_the_other_boards(sandbox, board):
    write_ville(f'{TEAM}[board]\nsource = "{board}"\n')
    data("task", "new", "Fix it")
    assert watched() == []
    watcher = sandbox.spawn("tmv", "watch", "--as", "boss")
    if board == "local":
        data("task", "move", "T1", "review", "--as", "ann")
    else:
        file = sandbox.project / "TASKS.md"
        file.write_text(file.read_text().replace("todo", "review"))
    by = {"local": "ann", "tasks-md": "TASKS.md"}[board]
    assert watcher.communicate() == (f"Task T1 moved to review by {by} · Fix it\n", "")
