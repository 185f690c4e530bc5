"""Messages between two villes that a real sshd joins."""

import json

from tests.cli.running import OWNER, data, refusal
from tests.support.sshd import wait_for_link
from tests.support.waiting import wait_for
from tomville.base import limits


def texts(sandbox, target, *args):
    return [message["text"] for message in sandbox.json("conversation", target, "--limit", "0", *args)]


def test_a_message_passes_each_way_with_the_link_cut_in_between(sandbox, home, far):
    here = far.link_from(sandbox)
    sent = home.send("codex1@server", "Build it", "--as", "boss")
    wait_for(lambda: texts(far.sandbox, "codex1") == ["Build it"])
    assert home.message(sent)["reason"] == "codex1@server is not running"

    far.sshd.cut()
    wait_for_link(sandbox, "lost")
    [letter] = far.sandbox.json("inbox", "--as", "codex1")
    assert letter["from"] == f"boss@{here}"
    whole = "It is built.\n" + "Line after line. " * 2000
    reply = far.ville.send(letter["from"], whole, "--as", "codex1")
    second = home.send("codex1@server", "And test it", "--as", "boss")
    assert (second["state"], home.message(sent)["state"]) == ("queued", "queued")
    assert second["reason"].startswith("no link to server since ")
    assert wait_for_link(sandbox, "lost")["queued"] == 1

    far.sshd.restore()
    home.wait_for_message(sent, state="delivered")
    [came] = wait_for(lambda: sandbox.json("inbox", "--as", "boss"))
    assert (came["from"], came["text"]) == ("codex1@server", whole)
    far.ville.wait_for_message(reply, state="delivered")
    assert texts(far.sandbox, "codex1") == ["Build it", whole, "And test it"]
    assert texts(sandbox, "codex1@server") == ["Build it", "And test it", whole]


def test_the_messaging_rules_hold_on_both_sides(sandbox, home, far):
    here = far.link_from(sandbox)
    for target, words in (
        ("nobody@server", "chief@server, codex1@server"),
        ("codex1@nowhere", "The machines are: server"),
        ("channel:news@server", "Nobody on server"),
        ("nobody", "codex1@server"),
    ):
        assert words in refusal("send", target, "Hello")["message"]
    assert refusal("send", "chief@server", "Hello", "--as", "ann")["code"] == "not_allowed"
    assert far.sandbox.tmv("send", f"boss@{here}", "Hello", "--as", "codex1", check=False).returncode == 1

    for target, why in (("ann", "is a worker that has not written to you"), ("nobody", "Nobody here")):
        sent = far.ville.send(f"{target}@{here}", "Unasked", "--as", "chief")
        far.ville.wait_for_message(sent, state="returned")
        [notice] = far.sandbox.json("inbox", "--as", "chief")
        assert (notice["from"], why in notice["text"]) == ("tomville", True)
    assert data("inbox", "--as", "ann") == []

    data("send", "human:default@server", "A note for later")
    far.ville.send(f"{OWNER}@{here}", "May I?", "--as", "codex1")
    wait_for(lambda: ("message", "codex1@server") in home.needs())
    wait_for(lambda: ("message", f"{OWNER}@{here}") in far.ville.needs())

    data("machine", "remove", "server")
    assert far.sandbox.tmv("send", f"{OWNER}@{here}", "Still there?", check=False).returncode == 1
    assert texts(sandbox, "codex1@server") == ["May I?"]


def test_the_longest_message_and_a_long_queue_arrive_whole_and_in_order(sandbox, home, far):
    far.link_from(sandbox)
    far.sshd.cut()
    wait_for_link(sandbox, "lost")
    # JSON within JSON makes these four times as long.
    said = ['"\\' * (limits.TEXT_BYTES // 2), *(f"Number {number} 🐈" for number in range(120))]
    for text in said:
        data("send", "chief@server", "--stdin-json", stdin=json.dumps({"text": text}))
    far.sshd.restore()
    wait_for(lambda: data("machine", "list")[0]["queued"] == 0, 90)
    assert texts(far.sandbox, "chief") == said
