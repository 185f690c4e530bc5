"""Messages between two villes that a real sshd joins."""

from tests.support.sshd import wait_for_link
from tests.support.waiting import wait_for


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
