"""What the journal keeps, and what those who follow it make of a stretch that was pruned."""

import json
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

from tests.cli.running import data, tmv, write_ville
from tomville.actions.context import Context
from tomville.apps.machines import streaming, wire
from tomville.apps.requests import holding
from tomville.apps.telegram import news
from tomville.base import clock
from tomville.base.paths import find_ville
from tomville.runtimes.asking import Asked
from tomville.staging.feed import Feed
from tomville.store import journal

KEPT, EVERY = 300, 20
FOLLOWER = {"format": wire.FORMAT, "key": "laptop", "host": "laptop", "owner": "test"}


@pytest.fixture
def ctx(monkeypatch):
    monkeypatch.setattr(journal, "KEPT_WHOLE", KEPT)
    monkeypatch.setattr(journal, "PRUNED_EVERY", EVERY)
    monkeypatch.setattr("tomville.base.background.start_keeper", lambda *_: None)
    write_ville()
    data("task", "new", "The first")
    with closing(Context(find_ville("."))) as ctx:
        yield ctx


def chatter(ctx, count=KEPT + EVERY):
    with ctx.store.transaction():
        for _ in range(count):
            journal.record(ctx.store, "agent.tool", {"agent": "ann", "tool": "Read"})


def status(ctx, now, before):
    facts = {"agent": "ann", "status": now, "previous": before, "source": "hook", "detail": ""}
    journal.record(ctx.store, "agent.status", facts)


@pytest.mark.parametrize(
    ("kind", "facts", "is_kept"),
    [
        ("agent.tool", {}, False),
        ("machine.event", {}, False),
        ("agent.status", {"status": "idle", "previous": "working"}, False),
        ("agent.status", {"status": "blocked", "previous": "working"}, True),
        ("agent.status", {"status": "idle", "previous": "blocked"}, True),
        ("message.state", {"state": "delivered"}, False),
        ("message.state", {"state": "queued", "key": "k"}, False),
        ("message.state", {"state": "delivered", "key": "k"}, True),
        *(
            (kind, {}, True)
            for kind in ("message.sent", "task.noted", "request.settled", "doc.changed", "new")
        ),
    ],
)
def test_only_routine_events_are_dropped(ctx, kind, facts, is_kept):
    journal.record(ctx.store, kind, facts)
    seq = journal.last_seq(ctx.store)
    chatter(ctx)
    assert (journal.since(ctx.store, seq - 1, 1)[0]["seq"] == seq) == is_kept


def test_the_journal_and_its_file_stop_growing_and_the_newest_events_are_whole(ctx):
    chatter(ctx, 2000)
    pages = ctx.store.value("PRAGMA page_count")
    chatter(ctx, 4000)
    seqs = [event["seq"] for event in journal.since(ctx.store, 0)]
    assert (seqs[0], seqs[-KEPT:]) == (1, list(range(6002 - KEPT, 6002)))
    assert len(seqs) <= 1 + KEPT + EVERY
    assert ctx.store.value("PRAGMA page_count") <= pages + 1


def test_a_clock_that_jumps_a_year_prunes_nothing(ctx, monkeypatch):
    chatter(ctx, 100)
    later = clock.now() + 365 * 86400
    monkeypatch.setattr(clock, "now", lambda: later)
    chatter(ctx, 100)
    assert len(journal.since(ctx.store, 0)) == 201


def test_rows_that_an_agent_has_spoiled_stop_no_pruning(ctx):
    ctx.store.insert("journal", time="never", type="agent.status", data="{")
    ctx.store.insert("cursors", name="pruned", position="far")
    chatter(ctx)
    assert journal.since(ctx.store, 1, 1)[0]["seq"] > 2


def test_the_log_gives_what_is_kept_and_says_that_the_rest_is_gone(ctx):
    chatter(ctx, 5)
    data("task", "new", "Among the chatter")
    chatter(ctx)
    ran = tmv("log", "--json", "--since", "3")
    assert json.loads(ran.out.splitlines()[0])["title"] == "Among the chatter"
    assert "no longer kept" in ran.err
    assert tmv("log", "--since", journal.whole_after(ctx.store)).err == ""


def test_a_recap_the_phone_a_watch_and_an_office_lose_nothing(ctx, monkeypatch):
    feed = Feed(ctx)
    tmv("watch", "--timeout", "1", "--as", "boss")
    began = clock.now()
    status(ctx, "blocked", "working")
    monkeypatch.setattr(clock, "now", lambda: began + 120)
    status(ctx, "working", "blocked")
    data("send", "human:default", "Which database?", "--as", "ann")
    data("task", "move", "T1", "done", "--as", "ann")
    chatter(ctx)
    end = journal.last_seq(ctx.store)
    recap = data("recap")
    assert (recap["messages"], len(recap["finished"]), recap["waited_minutes"]) == (1, 1, 2)
    assert news.next_message(ctx, 1, end)[1]["text"] == "Which database?"
    assert [card["id"] for card in news.moved_cards(ctx, 1, end)] == ["T1"]
    assert "The first" in tmv("watch", "--timeout", "1", "--as", "boss").out
    feed.read()
    assert (feed.status["seq"], feed.status["columns"]["done"]) == (end, 1)


def test_a_linked_ville_whose_place_was_pruned_goes_on_from_there(ctx):
    chatter(ctx, 1)
    seq = journal.last_seq(ctx.store)
    request = FOLLOWER | {"mark": wire.mark_of(ctx.store, seq)}
    waiting = streaming.Stream(ctx, request, seq)
    data("task", "new", "Meanwhile")
    chatter(ctx)
    for stream in (lambda: waiting, lambda: streaming.Stream(ctx, request, seq)):
        lines = list(islice(stream().lines(), wire.MOST_EVENTS + 1))
        assert (lines[0]["title"], lines[-1]["reset"]) == ("Meanwhile", False)


def test_a_linked_ville_still_notices_another_journal(ctx):
    chatter(ctx)
    for seq in (1, journal.last_seq(ctx.store), journal.last_seq(ctx.store) + 1):
        assert next(streaming.Stream(ctx, FOLLOWER | {"mark": 7}, seq).lines())["reset"]


def test_an_old_request_keeps_its_summary_and_not_its_input(ctx, monkeypatch):
    monkeypatch.setattr(holding, "_INPUTS_KEPT", 2)
    for number in range(3):
        holding.ask(ctx, "ann", Asked("permission", "Bash", {"command": f"echo {number}"}, str(Path.cwd())))
    rows = ctx.store.rows("SELECT summary, input FROM requests ORDER BY number")
    assert [row["input"] is None for row in rows] == [True, False, False]
    assert "echo 0" in rows[0]["summary"]


def test_the_wal_shrinks_again_after_a_large_write(ctx):
    wal = Path(f"{ctx.store.path}-wal")
    ctx.store.run("INSERT INTO troubles VALUES ('large', zeroblob(6000000))")
    assert wal.stat().st_size > 6_000_000
    chatter(ctx, 1)
    assert wal.stat().st_size <= 4 * 1024 * 1024
