from pathlib import Path

import pytest

from tests.cli.running import OWNER, TEAM, data, refusal, tmv, write_settings, write_ville
from tomville.base.paths import find_ville
from tomville.hosts import seats


def author(*options, **env):
    return data("task", "show", data("task", "new", "A task", *options, env=env)["id"])["created_by"]


@pytest.mark.parametrize(
    ("options", "env", "caller"),
    [
        ((), {}, OWNER),
        (("--as", "ann"), {}, "ann"),
        (("--as", OWNER), {}, OWNER),
        ((), {"TOMVILLE_AGENT": "ann"}, "ann"),
        (("--as", "boss"), {"TOMVILLE_AGENT": "ann"}, "ann"),
        ((), {"CLAUDECODE": "1"}, "?"),
        ((), {"CODEX_THREAD_ID": "abc"}, "?"),
        (("--as", "ann"), {"CLAUDECODE": "1"}, "ann"),
        (("--as", OWNER), {"CLAUDECODE": "1"}, "?"),
        ((), {"TOMVILLE_AGENT": OWNER}, "?"),
        ((), {"TOMVILLE_AGENT": "tomville"}, "?"),
        ((), {"TOMVILLE_AGENT": "../Not a name"}, "?"),
    ],
)
def test_the_caller_is_the_processs_agent_then_the_one_named_then_the_owner(options, env, caller):
    write_ville()
    assert author(*options, **env) == caller


def test_an_as_that_is_overruled_is_told_and_an_unknown_one_is_refused():
    write_ville()
    assert "ann's" in tmv("task", "new", "A", "--as", "boss", env={"TOMVILLE_AGENT": "ann"}).err
    assert "never the owner" in tmv("task", "new", "A", "--as", OWNER, env={"CLAUDECODE": "1"}).err
    assert "boss, ann, bob" in refusal("task", "new", "A", "--as", "nobody")["message"]


def test_an_agent_of_one_ville_is_nobody_in_another(sandbox):
    write_ville()
    write_ville(folder=sandbox.home)
    env = {"TOMVILLE_AGENT": "ann", "TOMVILLE_PROJECT": str(sandbox.home)}
    assert author("-C", sandbox.project, **env) == "?"


def test_an_unregistered_agent_neither_holds_a_task_nor_changes_settings():
    write_ville()
    data("task", "new", "A task")
    for command in (("task", "take", "T1"), ("config", "set", "fps", "5"), ("mode", "off")):
        assert refusal(*command, env={"CLAUDECODE": "1"})["code"] == "not_allowed"


def test_a_guest_may_start_the_team_as_a_newcomer_and_a_worker_may_not():
    write_ville()
    assert "Only" not in tmv("up", "--dry-run", env={"TOMVILLE_AGENT": "guest"}).err
    assert refusal("up", "--dry-run", env={"TOMVILLE_AGENT": "ann"})["code"] == "not_allowed"


@pytest.mark.parametrize(
    ("gitconfig", "owner"),
    [
        ("[user]\n\tname = Ada Lovelace\n", "ada"),
        ('\ufeff[User]\r\n  email = a@example.com\r\n  Name = " Zoë O\'Neil" ; me\r\n', "zoe"),
        ("[user] name = Ada\n[user]\nname = Grace\n[author]\nname = Other\n", "grace"),
        ("[user]\n# name = Ada\nemail = a@example.com\n[committer]\nname = Other\n", "owner"),
        ("[user]\nname = 山田 太郎\n", "owner"),
        ("[user]\nname = Ann Smith\n", "owner"),
        ("[user]\nname = Tomville\n", "owner"),
        ("[user]\nname = Ada\n[include]\npath = work.inc\n", "grace"),
        ('[user]\nname = Ada\n[includeIf "gitdir:/elsewhere/"]\npath = ~/work.inc\n', "ada"),
        ("", "owner"),
    ],
)
def test_the_owner_is_the_first_word_of_gits_user_name(sandbox, gitconfig, owner):
    write_ville()
    (sandbox.home / ".gitconfig").write_text(gitconfig)
    (sandbox.home / "work.inc").write_text("[user]\nname = Grace Hopper\n")
    assert author() == owner


def test_the_repositorys_name_outranks_the_global_one_and_the_setting_outranks_both(sandbox):
    write_ville()
    sandbox.init_git()
    sandbox.git("config", "user.name", "Ada Lovelace")
    assert author() == "ada"
    data("config", "set", "owner", "chief")
    assert author() == "chief"


@pytest.mark.parametrize("name", ["ann", "tomville"])
def test_the_owner_cannot_have_a_name_that_is_taken(name):
    write_ville()
    assert "taken" in refusal("config", "set", "owner", name, exit_code=2)["message"]
    write_ville(f'owner = "{name}"\n{TEAM}')
    assert refusal("status")["code"] == "settings_broken"


@pytest.mark.parametrize(("named", "lead"), [("ann", "ann"), ("claude", "boss")])
def test_a_lead_named_for_all_villes_leads_only_where_it_is_on_the_team(named, lead):
    write_ville()
    write_settings(f'[team]\nlead = "{named}"\n')
    assert data("status")["lead"] == lead


def test_a_guest_does_not_become_the_owner_by_giving_the_owner_its_name():
    write_ville()
    seats.save(find_ville(), seats.Seat("scout", "claude", conversation="talk-1"))
    Path("mine.toml").write_text('owner = "scout"')
    guest = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "talk-1"}
    assert data("send", "boss", "Hello", env=guest)["from"] == "scout"
    assert refusal("mode", "all", "--config", "mine.toml", env=guest)["code"] == "not_allowed"
