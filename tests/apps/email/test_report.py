import json
import tomllib
from pathlib import Path

import pytest

from tests.apps.email.helpers import ANN, CLERK, TEAM, write_accounts
from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.counterparts import require
from tests.support.dialogue import Person
from tests.support.github.fake import FakeGitHub
from tests.support.github.rest import Answer

FILES = [
    {"path": "logo.png", "added": None, "removed": None},
    {"path": "søg __x__.py", "added": 2, "removed": 1},
]


def commit(sandbox, subject, files):
    for name, content in files.items():
        Path(name).write_bytes(content)
    sandbox.git("add", *files)
    sandbox.git("commit", "-m", subject)


@pytest.fixture
def finished(servers, sandbox):
    """ann has done T1 on her branch, and it is in Review."""
    sandbox.init_git()
    commit(sandbox, "Begin", {"søg __x__.py": b"a\nb\n"})
    data("task", "new", "Ignore accents")
    data("task", "take", "T1", env=ANN)
    sandbox.git("switch", "-c", "tomville/ann")
    commit(sandbox, "Fold accents", {"søg __x__.py": b"a\nc\nd\n"})
    commit(sandbox, "Add a logo", {"logo.png": b"\0\1"})
    sandbox.git("switch", "main")
    Path("notes").mkdir(exist_ok=True)
    data("doc", "new", "notes/search.md", "--title", "Search", env=ANN)
    data("task", "note", "T1", "Both sides are folded.\nThe tests pass.", env=ANN)
    data("task", "move", "T1", "review", env=ANN)
    data("task", "note", "T1", "Looking at it", "--as", "boss")
    return servers


def test_the_secretary_mails_the_change_the_files_the_summary_and_the_docs(finished, sandbox):
    commit(sandbox, "Somebody else's", {"other": b"x\n"})
    assert data("report", "opened", "T1", "--dry-run", env=CLERK)["files"] == FILES
    report = data("report", "opened", "T1", "--text", "Café finds cafe.", env=CLERK)
    ((mail,), (envelope,)) = finished.mails, finished.envelopes
    assert (envelope.rcpt_tos, report["message"]) == (["owner@example.com"], None)
    assert mail["Subject"] == "[shop] Ready for review: T1 Ignore accents"
    assert mail.get_body(["plain"]).get_content().splitlines() == [
        *("Worker: ann", "Card: T1 Ignore accents (review)", ""),
        *("**What changed**", "Café finds cafe.", "- Fold accents", "- Add a logo", ""),
        *("**Files**", "*2 files, +2 −1, in the branch tomville/ann*"),
        *("- `logo.png` binary", "- `søg __x__.py` +2 −1", ""),
        *("**Summary by ann**", "Both sides are folded.", "The tests pass.", ""),
        *("**Doc changes**", "- `notes/search.md`: 1 change by ann"),
    ]


@pytest.mark.parametrize("how", ["--ff-only", "--no-ff", "--squash"])
def test_a_merge_is_reported_though_the_worker_and_the_project_have_moved_on(finished, sandbox, how):
    sandbox.git("merge", how, "tomville/ann")
    commit(sandbox, "Later", {"other": b"x\n"})
    if how != "--squash":
        sandbox.git("switch", "tomville/ann")
        commit(sandbox, "The next card", {"next": b"x\n"})
        sandbox.git("switch", "main")
    report = data("report", "merged", "T1", "--dry-run", env=CLERK)
    assert (report["files"], report["commits"]) == (FILES, ["Fold accents", "Add a logo"])
    assert ("has no merge" in report["source"]) == (how == "--squash")


def test_a_blocked_worker_goes_to_the_phone_too(finished):
    data("config", "set", "telegram.enabled", "true")
    data("task", "block", "T1", "No API key", env=ANN)
    report = data("report", "blocked", "T1", env=CLERK)
    (message,) = data("inbox", "--peek")
    assert message["text"] == f"**[shop] Blocked: T1 Ignore accents**\n\n{report['text']}"
    assert "**Why it is blocked**\nNo API key" in report["text"]
    assert len(finished.mails) == 1


def test_a_milestone_covers_what_came_after_the_last_one(finished, sandbox):
    data("report", "milestone", env=CLERK)
    sandbox.git("merge", "tomville/ann")
    data("task", "move", "T1", "done")
    report = data("report", "milestone", "--title", "Search", env=CLERK)
    assert (report["subject"], report["files"]) == ("[shop] Milestone: Search", FILES)
    assert "**Cards done**\n- T1 Ignore accents" in report["text"]
    again = data("report", "milestone", env=CLERK)
    assert (again["files"], again["done"]) == ([], [])


def test_a_range_is_only_ever_commits(finished):
    assert data("report", "merged", "--range", "main..tomville/ann", "--dry-run")["files"] == FILES
    refusal("report", "merged", "--range=--output=x..main", exit_code=2)
    assert not Path("x").exists()


def test_a_report_that_cannot_be_mailed_is_not_lost(servers):
    data("task", "new", "No git here")
    assert data("report", "blocked", "T1", env=ANN)["mail"] is None
    write_accounts("")
    ran = tmv("report", "blocked", "T1", env=CLERK)
    assert (ran.code, "tmv email setup" in ran.out) == (1, True)
    assert {need["kind"] for need in data("status")["needs_you"]} == {"message", "draft"}


def test_a_pull_request_is_read_from_github_and_from_git_when_that_fails(sandbox):
    require("gh")
    write_ville(TEAM)
    replies = {
        "7": {
            "title": "Fix",
            "html_url": "https://github.com/o/r/pull/7",
            "body": "Why",
            "user": {"login": "bo"},
        },
        "commits": [{"commit": {"message": "Fix it\n\nAt length"}}],
        "files": [{"filename": "a.py", "additions": 3, "deletions": 1}],
    }
    with FakeGitHub(sandbox) as github:
        github.interfere = lambda _, path, __: Answer(
            200, {}, json.dumps(replies[path.partition("?")[0].rpartition("/")[2]]).encode()
        )
        report = data("report", "opened", "--pr", 7, env=CLERK)
        assert (report["subject"], report["commits"]) == ("[shop] Ready for review: #7 Fix", ["Fix it"])
        assert "- `a.py` +3 −1\n\n**Summary by @bo**\nWhy" in report["text"]
        data("task", "new", "Fix")
        github.interfere = lambda *_: None
        assert "read from git instead" in tmv("report", "opened", "T1", "--pr", 7, env=CLERK).err


def test_new_gives_the_secretary_a_soul_rules_and_one_confirmed_address(sandbox):
    sandbox.init_git()
    Person({"secretary (": ["y"], "Start the team": ["n"]}).runs("new")
    table = tomllib.loads(Path(".tomville/ville.toml").read_text())["agents"]["secretary"]
    assert data("config", "get", "agents.secretary.email")["value"] == table["email"] == "owner@example.com"
    told = tmv("brief", "--full", "--as", "secretary").out
    assert all(words in told for words in ("Title: Secretary", "tmv report milestone", "tmv email send"))
    assert "The lead tells secretary when" in Path("AGENTS.md").read_text()
    assert "secretary has no account to send from" in tmv("doctor").out
