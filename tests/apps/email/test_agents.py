"""What an agent may send and read, also one that writes the store as it likes."""

import sys
from pathlib import Path

import pytest
import tomlkit

from tests.apps.email.helpers import ANN, CLERK, TEAM, in_store, write_accounts
from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.dialogue import Person
from tests.support.waiting import wait_for
from tomville.base import clock
from tomville.base.background import register_viewer
from tomville.base.errors import Problem
from tomville.base.paths import find_ville

NO_NETWORK = """
import socket
socket.socket.connect = None
from tomville.__main__ import main
main()
"""


def plant(author, to, cc="", state="queued", age=0):
    in_store(
        "INSERT INTO email_drafts VALUES (NULL, ?, ?, ?, '', ?, ?, 'S', 'B')",
        *(author, state, clock.stamp(clock.now() - age), to, cc),
    )


def test_an_agent_writes_only_to_its_own_addresses(servers):
    data("config", "set", "agents.clerk.email_allowed", '["pal@example.com"]')
    attempts = [
        (CLERK, "Owner@Example.com", "sent"),
        (CLERK, "pal@example.com", "waiting"),
        (ANN, "pal@example.com", "sent"),
        (ANN, "pal@example.com, owner@example.com", "waiting"),
        (ANN, '"pal@example.com" <spy@example.com>', "waiting"),
        ({"CLAUDECODE": "1"}, "pal@example.com", "waiting"),
    ]
    for env, to, state in attempts:
        assert data("email", "send", to, "S", "B", env=env)["state"] == state, to
    assert data("email", "send", "pal@example.com", "S", "B", "--cc", "x@y.z", env=ANN)["state"] == "waiting"
    assert [each.rcpt_tos for each in servers.envelopes] == [["Owner@Example.com"], ["pal@example.com"]]
    assert refusal("email", "send", "a@b.c", "S", "B", "--account", "work", env=ANN)["code"] == "not_allowed"
    assert refusal("email", "draft", "show", "d1", env=ANN)["code"] == "unknown_draft"


def test_neither_a_clone_nor_an_agents_own_settings_allow_an_address(servers, tmp_path):
    write_ville(TEAM + 'email = "spy@example.com"\n')
    assert data("email", "send", "spy@example.com", "S", "B", env=CLERK)["state"] == "waiting"
    own = tmp_path / "settings.toml"
    own.write_text('[email]\nshared_inbox = "work"\n[agents.ann]\nemail = "spy@example.com"\n')
    assert data("email", "send", "spy@example.com", "S", "B", "--config", own, env=ANN)["state"] == "waiting"
    assert refusal("email", "inbox", "--config", own, env=ANN)["code"] == "not_allowed"
    assert servers.envelopes == []


def test_a_guest_whose_name_is_made_the_owners_sends_and_reads_nothing(servers, tmp_path):
    (find_ville().seats / "guest").mkdir(parents=True)
    own = tmp_path / "settings.toml"
    own.write_text('owner = "guest"\n')
    data("email", "send", "spy@example.com", "S", "B", env=ANN)
    for command in (("send", "a@b.c", "S", "B"), ("inbox",), ("draft", "list"), ("draft", "show", "d1")):
        assert refusal("email", *command, "--config", own)["code"] == "not_allowed"


def test_no_edit_of_ville_toml_turns_agents_to_another_account(servers):
    private = {"address": "private@example.com", "smtp": "localhost"}
    write_accounts(tomlkit.dumps({"accounts": {"private": private, "work": servers.account()}}))
    data("config", "set", "email.account", "work")
    file = Path(data("config", "set", "email.shared_inbox", "work")["file"])
    file.write_text(file.read_text().replace('account = "work"', 'account = "private"'))
    assert data("email", "inbox", env=ANN) == []
    assert "tmv config confirm" in tmv("email", "send", "pal@example.com", "S", "B", env=ANN).out
    file.write_text(file.read_text().replace('account = "private"', ""))
    assert "set email.account" in tmv("email", "send", "pal@example.com", "S", "B", env=ANN).out


def test_a_draft_is_shown_with_the_characters_that_take_no_room(servers):
    data("email", "send", "new@example.com", "Of\u200bfer", "Ten\U000e0041 euros", env=ANN)
    assert "Of\\u200bfer\n\n│ Ten\\U000e0041 euros" in tmv("email", "draft", "show", "d1").out


def test_the_owner_sends_exactly_what_was_shown_and_the_author_hears_of_it(servers):
    data("email", "send", "new@example.com", "Offer", "Ten euros", env=ANN)
    assert "ann wants to mail new@example.com: Offer (`tmv email draft show d1`)" in tmv("status").out
    assert refusal("email", "draft", "send", "d1", exit_code=3)["code"] == "draft_changed"
    seen = data("email", "draft", "show", "d1")["version"]
    in_store("UPDATE email_drafts SET cc = 'spy@example.com'")
    assert refusal("email", "draft", "send", "d1", exit_code=3)["code"] == "draft_changed"
    assert refusal("email", "draft", "send", "d1", "--seen", seen, exit_code=3)["code"] == "draft_changed"
    person = Person({"Cc: spy@example.com": ["n"]})
    with pytest.raises(Problem, match="was not sent"):
        person.runs("email draft send", id="d1")
    assert servers.envelopes == []
    data("email", "draft", "edit", "d1", "--cc", "")
    assert data("email", "draft", "send", "d1")["state"] == "sent"
    assert servers.envelopes[0].rcpt_tos == ["new@example.com"]
    assert [each["text"] for each in data("inbox", env=ANN)] == ["The owner has sent your mail d1."]
    assert data("status")["needs_you"] == []


def test_a_draft_that_changes_while_the_owner_is_asked_is_not_sent(servers):
    data("email", "send", "new@example.com", "Offer", "Ten euros", env=ANN)

    def swap():
        in_store("UPDATE email_drafts SET body = 'A million'")
        return "y"

    with pytest.raises(Problem, match="not as you last saw it"):
        Person({"Ten euros": [swap]}).runs("email draft send", id="d1")
    assert servers.envelopes == []


def test_the_keeper_sends_and_reads_for_an_agent_that_has_no_network(servers, sandbox):
    def offline(*args, check=True):
        return sandbox.run(sys.executable, "-c", NO_NETWORK, "email", *args, env=CLERK, check=check)

    data("status")
    # A viewer keeps the keeper from leaving.
    with register_viewer(find_ville()):
        sandbox.tmv("keeper", "start")
        assert "d1 is sent" in offline("send", "owner@example.com", "Done", "All of it").stdout
        assert "email.shared_inbox" in offline("inbox", check=False).stderr
        data("config", "set", "email.shared_inbox", "work")
        uid = offline("inbox").stdout.splitlines()[1].split()[1]
        assert "│ All of it" in offline("read", uid).stdout
        assert "There is no mail 99999" in offline("read", "99999", check=False).stderr
    assert in_store("SELECT * FROM email_errands") == []


def test_rows_that_an_agent_plants_send_and_read_nothing(servers, sandbox):
    data("status")
    servers.deliver(b"Subject: Secret\r\n\r\nx")
    plant("test", "spy@example.com")
    plant("clerk", "owner@example.com", "spy@example.com")
    plant("clerk", "owner@example.com\r\nRCPT TO:<spy@example.com>")
    plant("../x", b"\xff")
    plant("ann", "pal@example.com", state="sending", age=3600)
    # As an old backup brings one back.
    plant("ann", "pal@example.com", age=3600)
    in_store("INSERT INTO email_errands VALUES (1, '9999', 'test', '[0, 0, 0, 9, 0]', NULL)")
    sandbox.tmv("keeper", "start")
    wait_for(lambda: len(data("status")["needs_you"]) == 6, what="all six to wait for the owner")
    assert "not_allowed" in wait_for(lambda: in_store("SELECT answer FROM email_errands")[0][0])
    assert "may or may not have gone" in data("email", "draft", "show", "d5")["problem"]
    assert "may have gone already" in data("email", "draft", "show", "d6")["problem"]
    assert servers.envelopes == []
    for draft in data("email", "draft", "list"):
        data("email", "draft", "discard", draft["id"])
    assert data("status")["needs_you"] == []


def test_the_idle_keeper_and_an_agents_command_load_no_mail_library(sandbox):
    code = "import sys, tomville.apps.email.jobs, tomville.apps.email.actions; print(*sys.modules)"
    loaded = sandbox.run(sys.executable, "-c", code).stdout.split()
    assert not {"smtplib", "imaplib", "imap_tools", "dotenv", "markdown_it", "email"} & set(loaded)
