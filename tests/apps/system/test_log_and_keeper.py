import json
import re
import signal

import pytest

from tests.cli.running import data, tmv, write_ville
from tomville.base import background
from tomville.base.paths import find_ville


@pytest.fixture(autouse=True)
def _ville(sandbox):
    write_ville()


def seqs(*options):
    return [json.loads(line)["seq"] for line in tmv("log", "--json", *options).out.splitlines()]


def test_log_gives_the_newest_or_everything_after_a_seq():
    assert seqs() == []
    for number in range(52):
        data("task", "new", f"Task {number}")
    assert seqs() == list(range(3, 53))
    assert seqs("--limit", 2) == [51, 52]
    assert seqs("--since", 1) == list(range(2, 53))
    assert seqs("--since", 1, "--limit", 2) == [2, 3]
    assert seqs("--limit", 0) == list(range(1, 53))
    assert seqs("--since", 99) == []


def test_an_event_is_one_line_in_either_form_with_a_utc_time():
    data("task", "new", "A task")
    data("task", "note", "T1", "Two\nlines")
    assert len(tmv("log").out.splitlines()) == 2
    event = data("log", "--since", 1, env={"TZ": "Asia/Tokyo"})
    assert (event["type"], event["task"], event["text"]) == ("task.noted", "T1", "Two lines")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", event["time"])


def test_follow_prints_each_event_as_it_happens_and_ends_quietly_on_ctrl_c(sandbox):
    data("task", "new", "Before")
    follower = sandbox.spawn(
        "tmv", "log", "--follow", "--json", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    assert json.loads(follower.stdout.readline())["title"] == "Before"
    data("task", "new", "Rehearsed", "--dry-run")
    data("task", "new", "After")
    assert json.loads(follower.stdout.readline())["title"] == "After"
    follower.send_signal(signal.SIGINT)
    assert (follower.wait(), follower.stderr.read().strip()) == (130, "")


def test_the_keeper_starts_once_and_stops(sandbox):
    assert data("keeper", "status") == {"running": False, "pid": None}
    with background.register_viewer(find_ville()):
        started = sandbox.json("keeper", "start")
        assert started["running"]
        assert started["pid"] in [process.pid for process in sandbox.processes()]
        assert sandbox.json("keeper", "start") == data("keeper", "status") == started
        assert sandbox.json("keeper", "stop") == {"running": False, "pid": None}
