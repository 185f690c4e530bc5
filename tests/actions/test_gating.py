import re
from pathlib import Path

import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tomville.actions.registry import COMMANDS


@pytest.fixture(autouse=True)
def _ville():
    write_ville()
    data("create", "ann", "--apps", "docs")


def commands(*caller):
    listed = set(re.findall(r"^  ([a-z-]+)  ", tmv("--help", *caller).out, re.MULTILINE)) & COMMANDS.keys()
    described = {action["name"].partition(" ")[0] for action in data("schema", *caller)["actions"]}
    assert listed == described
    return listed


def test_an_app_that_an_agent_lacks_is_absent_and_refused():
    ann = ("--as", "ann")
    assert {"task", "calendar"} <= commands("--as", "bob") - commands(*ann)
    assert {"doc", "send", "inbox"} <= commands(*ann)
    for line in ("task list", "task claim T1", "task --help", "task schema", "schema calendar list"):
        assert "SOUL.md leaves it out" in refusal(*line.split(), *ann)["message"]
    told = tmv("brief", "--full", *ann).out
    assert "tmv doc read" in told
    assert not re.search("(?i)calendar|task|card", told)
    assert data("brief", *ann).keys() & {"tasks", "events", "docs"} == {"docs"}


def test_an_app_that_is_off_for_the_ville_is_off_for_everyone():
    data("config", "set", "apps.docs", "off")
    assert data("status")["apps"][:2] == ["tasks", "calendar"]
    for caller in ((), ("--as", "ann")):
        assert "doc" not in commands(*caller)
        assert "tmv config set apps.docs true" in refusal("doc", "list", *caller)["message"]


def test_the_shared_rules_files_tell_of_the_board_only_while_everyone_has_it():
    data("remove", "ann")
    data("setup", "rules")
    assert "tmv task take" in Path("AGENTS.md").read_text()
    data("create", "ann", "--apps", "none")
    assert "tmv task" not in Path("AGENTS.md").read_text()


def test_a_broken_soul_grants_nothing_but_leaves_messages_help_and_status_working():
    Path(".tomville/agents/ann/SOUL.md").write_text("---\napps: [docs\n---\n")
    assert refusal("task", "list", "--as", "ann")["code"] == "soul_broken"
    assert data("send", "boss", "Help", "--as", "ann")["state"] == "queued"
    assert tmv("--help", "--as", "ann").code == 0
    assert ["SOUL.md" in error for error in data("status")["errors"]] == [True]
    assert tmv("doctor").code == 1


def test_a_watch_does_not_wake_an_agent_for_an_app_that_it_lacks():
    data("create", "bob", "--apps", "tasks")
    watch = ("watch", "--timeout", "0", "--as")
    for name in ("ann", "bob"):
        tmv(*watch, name)
    data("doc", "new", "notes/plan.md", "--title", "Plan")
    data("task", "new", "Paint")
    heard = {name: re.findall("plan.md|Paint", tmv(*watch, name).out) for name in ("ann", "bob")}
    assert heard == {"ann": ["plan.md"], "bob": ["Paint"]}


def test_a_soul_narrows_an_agent_that_is_not_in_the_settings_too(monkeypatch):
    Path(".tomville/agents/ann").rename(".tomville/agents/guest")
    monkeypatch.setenv("TOMVILLE_AGENT", "guest")
    assert refusal("task", "list")["code"] == "app_off"
    assert data("brief")["apps"] == ["docs"]
