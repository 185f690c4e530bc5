"""Whatever fails between two villes, nothing is lost or doubled."""

import os
import random
import signal
import sqlite3
import time
from contextlib import closing, suppress

from tests.cli.running import OWNER, data, tmv
from tests.support.counterparts import require
from tests.support.fake_control import FakeAgents
from tests.support.sshd import Far, wait_for_link
from tests.support.waiting import wait_for
from tomville.actions.context import Context
from tomville.apps.messages import crossing
from tomville.base.background import keeper_runs
from tomville.base.paths import find_ville


def received(ville):
    return [
        text for (text,) in ville.sql("SELECT text FROM messages WHERE sender LIKE '%@%' ORDER BY number")
    ]


def far_titles(home):
    events = (each["event"] for each in home.events("machine.event"))
    return [event["title"] for event in events if event["type"] == "task.created"]


def streams(far):
    return [each.pid for each in far.sandbox.processes() if each.command.endswith(" log --json --stdin-json")]


def kill(*pids):
    for pid in filter(None, pids):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def copy_store(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def put_back(ville, backup):
    ville.sandbox.tmv("keeper", "stop")
    ville.store_file.parent.rename(ville.folder / "state.old")
    ville.store_file.parent.mkdir()
    backup.rename(ville.store_file)


def test_a_link_that_hangs_in_silence_is_lost_and_then_resumes(sandbox, home, far):
    data("config", "set", "link_timeout", "3")
    here = far.link_from(sandbox)
    far.sshd.stall()
    data("send", "chief@server", "Into the silence")
    far.ville.send(f"boss@{here}", "Out of it", "--as", "chief")
    far.sandbox.tmv("task", "new", "Unseen")
    wait_for_link(sandbox, "lost")
    data("config", "set", "link_timeout", "30")
    far.sshd.restore()
    wait_for(lambda: received(far.ville) and received(home), 90)
    wait_for(lambda: data("machine", "list")[0]["queued"] == 0, 90)
    assert (received(far.ville), received(home)) == (["Into the silence"], ["Out of it"])
    assert wait_for(lambda: far_titles(home)) == ["Unseen"]


def test_a_machine_that_hangs_delays_nothing_else(sandbox, home, far):
    # Longer than any wait below, so that whatever waited for that machine would fail the test.
    data("config", "set", "link_timeout", "600")
    with Far() as slow:
        slow.link_from(sandbox, "slow")
        far.link_from(sandbox)
        slow.sshd.stall()
        stuck = data("send", "boss@slow", "Stuck")
        data("send", "chief@server", "Quick")
        far.sandbox.tmv("task", "new", "Seen")
        wait_for(lambda: (received(far.ville), far_titles(home)) == (["Quick"], ["Seen"]))
        assert home.message(stuck)["state"] == "queued"
        sandbox.tmv("keeper", "stop")
        wait_for(lambda: not [each for each in sandbox.processes() if "ssh" in each.command])


def test_a_kill_or_a_cut_at_any_moment_loses_and_doubles_nothing(sandbox, home, far):
    here, dice = far.link_from(sandbox), random.Random(0)

    def cut():
        far.sshd.cut()
        far.sshd.restore()

    def replace_keeper():
        kill(data("keeper", "status")["pid"])
        wait_for(lambda: not keeper_runs(find_ville()))
        data("keeper", "start")

    mishaps = [replace_keeper, lambda: kill(*streams(far)), replace_keeper, cut]
    said = [f"Number {number}" for number in range(8)]
    for number, text in enumerate(said):
        wait_for_link(sandbox, "linked")
        far.sandbox.tmv("task", "new", text)
        far.ville.send(f"boss@{here}", text, "--as", "chief")
        data("send", "chief@server", text)
        # Not to wait for anything, but to strike at another moment each time.
        time.sleep(dice.random() * 0.4)
        mishaps[number % len(mishaps)]()
    wait_for(lambda: data("machine", "list")[0]["queued"] == 0 and len(received(home)) >= len(said), 120)
    far.sandbox.tmv("inbox", "--as", "chief")
    data("inbox", "--as", "boss")
    for ville in (home, far.ville):
        wait_for(
            lambda ville=ville: ville.sql("SELECT DISTINCT state FROM messages") == [("delivered",)], 120
        )
    assert received(home) == received(far.ville) == far_titles(home) == said
    wait_for(lambda: streams(far), 60, "the streams of dead links to end", until=lambda pids: len(pids) == 1)


def test_a_far_keeper_that_is_killed_is_replaced_and_delivers_once(sandbox, home):
    require("tmux")
    data("config", "set", "link_timeout", "9")
    with Far("chief=claude") as far:
        chief = FakeAgents(far.sandbox)["chief"]
        far.ville.up("--no-office")
        far.ville.wait_until_settled("chief")
        far.link_from(sandbox)
        chief.show_dialog()
        home.wait_for_agent("chief@server", status="blocked")
        sent = data("send", "chief@server", "After the dialog")
        wait_for(lambda: received(far.ville))
        kill(far.sandbox.json("keeper", "status")["pid"])
        chief.close_dialog()
        wait_for(lambda: home.message(sent)["state"] == "delivered", 60)
        assert (sum("After the dialog" in text for text in chief.heard), chief.answers) == (1, [])


def test_a_far_store_that_is_restored_gets_its_mail_again_and_sends_none_twice(sandbox, home, far):
    here, backup = far.link_from(sandbox), far.sandbox.root / "backup"
    far.sshd.cut()
    old = far.ville.send(f"boss@{here}", "Before the backup", "--as", "chief")
    copy_store(far.ville.store_file, backup)
    far.sshd.restore()
    wait_for(lambda: data("inbox", "--as", "boss"), 60)
    far.ville.wait_for_message(old, state="delivered")
    far.sandbox.tmv("task", "new", "Lost with the store")
    data("send", "chief@server", "After the backup")
    wait_for(lambda: data("machine", "list")[0]["queued"] == 0 and far_titles(home))

    far.sshd.cut()
    put_back(far.ville, backup)
    far.sshd.restore()
    assert wait_for(lambda: received(far.ville), 90) == ["After the backup"]
    far.ville.wait_for_message(old, state="delivered")
    far.sandbox.tmv("task", "new", "Made since")
    wait_for(lambda: far_titles(home) == ["Lost with the store", "Made since"])
    assert received(home) == ["Before the backup"]
    assert "was restored" in tmv("inbox").out


def test_this_store_restored_gets_the_far_mail_that_nobody_had_read(sandbox, home, far):
    here, backup = far.link_from(sandbox), sandbox.root / "backup"
    copy_store(home.store_file, backup)
    far.ville.send(f"{OWNER}@{here}", "Unread", "--as", "chief")
    wait_for(lambda: far.ville.sql("SELECT agreed FROM crossings") == [("queued",)])
    put_back(home, backup)
    data("keeper", "start")
    assert wait_for(lambda: received(home), 60) == ["Unread"]


def test_removing_a_machine_makes_it_give_back_nothing_that_has_arrived(sandbox, home, far):
    here = far.link_from(sandbox)
    sandbox.tmv("keeper", "stop")
    said = [f"Number {number}" for number in range(crossing.MOST_AT_ONCE + 5)]
    with closing(Context(find_ville())) as ctx:
        for text in said:
            key = text.replace(" ", "")
            crossing.take_in(ctx, "server", {"key": key, "from": "chief", "to": "boss", "text": text})
            far.ville.sql(
                "INSERT INTO messages (time, sender, recipient, state, via, text) "
                "VALUES ('2026-01-01T00:00:00Z', 'chief', ?, 'queued', 'send', ?)",
                f"boss@{here}",
                text,
            )
            far.ville.sql("INSERT INTO crossings SELECT max(number), ?, 1, ?, '' FROM messages", here, key)
    # As after a connection that ended as soon as it began: that side has forgotten its receipts.
    home.sql("UPDATE crossings SET agreed = 'queued'")
    assert data("machine", "remove", "server")["untold"] == ""
    assert far.ville.sql("SELECT state, count(*) FROM messages GROUP BY 1") == [("unconfirmed", len(said))]
