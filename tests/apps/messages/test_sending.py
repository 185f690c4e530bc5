"""`send`, `inbox`, `conversation` and channels, with nobody at a terminal."""

import json

import pytest

from tests.support.ville import Ville


@pytest.fixture
def ville(sandbox):
    return Ville(sandbox)


def texts(messages):
    return [message["text"] for message in messages]


def test_an_unknown_recipient_is_refused_with_the_names(sandbox, ville):
    for target in ("anne", "agent:test", "human:ann", "tv-00000000", "", "../ann"):
        refused = sandbox.tmv("send", target, "hello", check=False)
        assert refused.returncode == 1
        assert "boss, ann, bob, test" in refused.stderr
    assert ville.events("message") == []


def test_every_form_of_address_reaches_its_recipient(ville):
    ville.hook("ann", "SessionStart.startup")
    addresses = {
        "ann": "ann",
        " Ann ": "ann",
        "agent:ann": "ann",
        ville.agent("ann")["session"]: "ann",
        "human:default": "test",
        "human:test": "test",
        "test": "test",
        "channel:Design": "channel:design",
    }

    assert {address: ville.send(address, "hello")["to"] for address in addresses} == addresses


def test_what_cannot_be_sent_is_refused_and_not_stored(sandbox, ville):
    huge = json.dumps({"target": "ann", "text": "x" * (256 * 1024 + 1)})
    refusals = [
        (sandbox.tmv("send", "ann", " \n\x1b", check=False), 2, "empty"),
        (sandbox.tmv("send", "channel:two words", "hi", check=False), 2, "channel"),
        (sandbox.tmv("send", "ann", "hi", "--timeout", "soon", check=False), 2, "--timeout"),
        (sandbox.tmv("send", "--stdin-json", stdin=huge, check=False), 1, "256 KiB"),
    ]
    sandbox.tmv("send", "ann", "only trying", "--dry-run")

    for refused, exit_code, cause in refusals:
        assert (refused.returncode, cause in refused.stderr) == (exit_code, True), refused.stderr
    assert sandbox.json("conversation", "ann") == []
    assert not (ville.folder / "messages.jsonl").exists()


def test_a_worker_writes_only_to_the_lead_the_owner_and_channels(sandbox, ville):
    def may_write(sender, target):
        return sandbox.tmv("send", target, "hi", env={"TOMVILLE_AGENT": sender}, check=False).returncode == 0

    assert all(may_write("ann", target) for target in ("boss", "human:default", "channel:all"))
    assert may_write("boss", "bob")
    assert not may_write("ann", "bob")

    sandbox.tmv("config", "set", "team.open_messaging", "true")
    assert may_write("ann", "bob")


def test_an_agent_that_is_not_on_the_team_is_never_taken_for_the_owner(sandbox, ville):
    stranger = {"CLAUDECODE": "1"}

    assert sandbox.json("send", "boss", "hi", env=stranger)["from"] == "?"
    assert sandbox.json("send", "boss", "hi", "--as", "test", env=stranger)["from"] == "?"
    assert "no inbox" in sandbox.tmv("inbox", env=stranger, check=False).stderr


def test_the_inbox_gives_each_message_once_and_marks_it_delivered(sandbox, ville):
    first, _, _ = (ville.send("ann", text) for text in ("one", "two", "three"))
    assert (first["state"], first["reason"]) == ("queued", "ann is not running")

    assert texts(sandbox.json("inbox", "--peek", "--as", "ann")) == ["one", "two", "three"]
    assert ville.agent("ann")["unread"] == 3
    cut = sandbox.tmv("inbox", "--limit", "2", "--json", "--as", "ann")
    assert texts(json.loads(cut.stdout)) == ["one", "two"]
    assert "--limit" in cut.stderr
    assert texts(sandbox.json("inbox", "--as", "ann")) == ["three"]
    assert sandbox.json("inbox", "--as", "ann") == []
    assert (ville.message(first)["state"], ville.agent("ann")["unread"]) == ("delivered", 0)

    assert texts(sandbox.json("inbox", first["id"], "--as", "ann")) == ["one"]
    for reader, wanted in (("bob", first["id"]), ("ann", "m99"), ("ann", "m" + "9" * 30), ("ann", "soon")):
        assert "No message" in sandbox.tmv("inbox", wanted, "--as", reader, check=False).stderr


def test_a_conversation_is_between_two_but_the_owner_sees_all_of_an_agents(sandbox, ville):
    ville.send("ann", "from the owner")
    ville.send("ann", "from the lead", "--as", "boss")
    ville.send("boss", "from ann", "--as", "ann")
    ville.send("bob", "elsewhere", "--as", "boss")

    assert texts(sandbox.json("conversation", "ann", "--as", "boss")) == ["from the lead", "from ann"]
    assert sandbox.json("conversation", "ann", "--as", "bob") == []
    assert texts(sandbox.json("conversation", "ann")) == ["from the owner", "from the lead", "from ann"]
    assert texts(sandbox.json("conversation", "ann", "--limit", "1")) == ["from ann"]
    assert ville.agent("ann")["unread"] == 2


def test_a_post_shows_once_to_everyone_but_its_author(sandbox, ville):
    post = ville.send("channel:design", "use sqlite", "--as", "ann", "--wait")

    assert post["state"] == "posted"
    assert sandbox.json("inbox", "--as", "ann") == []
    for reader in ("bob", "test"):
        assert texts(sandbox.json("inbox", "--as", reader)) == ["use sqlite"]
        assert sandbox.json("inbox", "--as", reader) == []
    assert texts(sandbox.json("conversation", "channel:design", "--as", "boss")) == ["use sqlite"]
    channels = sandbox.json("channel", "list")
    assert [(channel["address"], channel["posts"]) for channel in channels] == [("channel:design", 1)]
    assert ville.needs() == []


def test_waiting_gives_up_at_the_timeout_and_leaves_the_message_queued(sandbox, ville):
    gave_up = sandbox.tmv("send", "ann", "hello", "--timeout", "50", "--json", check=False)

    error = json.loads(gave_up.stdout)["error"]
    assert (gave_up.returncode, error["code"]) == (1, "timeout")
    assert "queued (ann is not running)" in error["message"]
    assert texts(sandbox.json("inbox", "--as", "ann")) == ["hello"]


def test_a_message_to_the_owner_needs_them_until_it_is_read(sandbox, ville):
    ville.send("human:default", "Which database?", "--as", "ann")
    assert ville.needs() == [("message", "ann")]

    assert "ann → test" in sandbox.tmv("inbox").stdout
    assert ville.needs() == []


def test_mail_that_an_idle_agent_has_not_got_needs_the_owner_after_two_minutes(ville):
    def make_it(seconds_old):
        stamp = f"strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-{seconds_old} seconds')"
        ville.sql(f"UPDATE messages SET time = {stamp}")
        ville.sql(f"UPDATE agents SET since = {stamp}")

    ville.hook("ann", "SessionStart.startup")
    ville.hook("boss", "UserPromptSubmit")
    for name in ("ann", "boss", "bob"):
        ville.send(name, "hello")

    make_it(60)
    assert ville.needs() == []
    make_it(121)
    assert ville.needs() == [("undelivered", "ann")]


def test_the_copy_has_one_line_for_each_message_and_catches_up(ville):
    copy = ville.folder / "messages.jsonl"
    copy.mkdir()
    unwritten = ville.send("ann", "two\nlines 日本語", "--as", "boss")
    copy.rmdir()
    ville.send("human:default", "second", "--as", "ann")

    lines = [json.loads(line) for line in copy.read_text().splitlines()]
    assert lines[0] == {key: unwritten[key] for key in ("time", "from", "to", "text", "via", "id")}
    assert [(line["from"], line["to"], line["via"]) for line in lines] == [
        ("boss", "ann", "send"),
        ("ann", "test", "send"),
    ]


def test_a_damaged_event_stops_no_later_message(sandbox, ville):
    ville.send("ann", "before")
    unknown = (b'{"id": "m99"}', b"{}", b'{"copy": 1}', b'{"id": "m99999999999999999999999"}')
    unreadable = (b"{", b"{\xff}", rb'{"copy": {"text": "\ud800"}}', rb'{"id": "m\ud800"}', b'{"n": NaN}')
    for data in unknown + unreadable:
        ville.sql("INSERT INTO journal VALUES (NULL, '2026-01-01', 'message.sent', CAST(? AS TEXT))", data)

    ville.send("ann", "after")

    assert len(ville.events("unreadable")) == len(unreadable)
    lines = (ville.folder / "messages.jsonl").read_text().splitlines()
    assert texts(map(json.loads, lines)) == ["before", "after"]
