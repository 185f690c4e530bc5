"""How `new`, `setup`, `config` and the office's options choose and prepare the board."""

import json
from pathlib import Path

import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.counterparts import require
from tests.support.dialogue import Person
from tests.support.github import FakeGitHub

pytestmark = pytest.mark.usefixtures("no_keeper")

TASKS = "| id | title | status | agent |\n|---|---|---|---|\n| T4 | From the file | doing | - |\n"


@pytest.fixture
def remote(sandbox):
    require("gh")
    with FakeGitHub(sandbox) as fake:
        yield fake


def test_new_picks_github_else_an_existing_file_else_local(remote):
    def picked():
        return data("new", "--yes", "--dry-run")["board"]

    Path("TASKS.md").write_text(TASKS)
    assert picked() == "github"
    remote.log_out()
    assert picked() == "tasks-md"
    Path("TASKS.md").unlink()
    assert picked() == "local"
    assert remote.writes() == []


def test_new_asks_about_github_and_makes_labels_only_on_a_yes(remote):
    answers = {"many seconds": ["5", "15"], "watch it": ["y"], "labels": ["n"]}
    Person(answers).runs("new", no_start=True)
    status = data("status")
    assert (status["board"], status["check_seconds"], remote.writes()) == ("github", 15, [])
    assert "claude keeps `tmv watch` running" in Path("AGENTS.md").read_text()
    data("config", "set", "board.watch", "false")
    assert "tmv watch" not in Path("AGENTS.md").read_text()

    def labels(*options):
        (change,) = data("setup", "labels", *options)["changes"]
        return change["state"], len(remote.writes())

    assert labels("--dry-run") == ("written", 0)
    state, made = labels()
    assert (state, made > 3) == ("written", True)
    assert [labels(), labels("--remove")] == [("unchanged", made), ("skipped", made)]


def test_offline_status_says_since_when_and_setup_does_the_rest(github):
    github.is_down = True
    tmv("board", "check")
    assert "offline since" in tmv("status").out
    changes = {change["part"]: change["state"] for change in data("setup", "--yes")["changes"]}
    assert (changes["labels"], changes["rules"]) == ("skipped", "written")


def test_a_markdown_board_is_made_by_new_and_read_by_status_and_brief():
    assert "a .md file" in refusal("new", "--yes", "--board", "trello", exit_code=2)["message"]
    data("new", "--yes", "--board", "plan/Board.md")
    assert "| id" in Path("plan/Board.md").read_text().lower()
    Path("plan/Board.md").write_text(TASKS)
    assert [card["title"] for card in data("brief")["tasks"]] == ["From the file"]
    Path("plan/Board.md").write_text(TASKS.replace("doing", "review"))
    assert data("status")["columns"]["review"] == 1


def test_the_offices_board_option_holds_for_every_command_while_it_is_open(sandbox):
    require("tmux")
    write_ville()
    Path("TASKS.md").write_text(TASKS)
    pane = sandbox.open_pane()
    sandbox.type(pane, "tmv --board tasks-md --board-check 30\r")
    sandbox.wait_for_screen(pane, "T4")
    assert [data("status")[key] for key in ("board", "check_seconds")] == ["tasks-md", 30]
    sandbox.press(pane, "q")
    sandbox.wait_for(
        lambda: json.loads(tmv("status", "--json").out)["board"] == "local", what="the option to end"
    )
