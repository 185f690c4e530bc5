"""The copies of the journal have each line once, whatever stops their writer."""

import json
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import pytest

from tomville.actions.context import scratch
from tomville.base.errors import Problem
from tomville.store import copies, journal

COPY = Path("copy.jsonl")


@pytest.fixture
def store(sandbox):
    with closing(scratch(sandbox.project, "")) as ctx:
        yield ctx.store


def say(store, text):
    journal.record(store, "said", {"text": text})
    copies.catch_up(store, COPY, lambda event: {"text": event["text"]})


def texts(file=COPY):
    return [json.loads(line)["text"] for line in file.read_text().splitlines()]


@pytest.mark.parametrize("unwritten", [0, 5])
def test_a_writer_that_was_cut_off_leaves_no_line_doubled_or_torn(store, unwritten):
    say(store, "one")
    with mock.patch.object(journal, "move_cursor", side_effect=Problem("store_unwritable", "Full")):
        say(store, "two")
    COPY.write_bytes(COPY.read_bytes()[: COPY.stat().st_size - unwritten])
    say(store, "three")
    assert texts() == ["one", "two", "three"]


def test_only_what_was_committed_is_copied(store):
    with suppress(KeyError), store.transaction():
        say(store, "undone")
        raise KeyError
    with store.transaction():
        say(store, "done")
    assert texts() == ["done"]


def test_a_copy_that_somebody_changed_or_removed_goes_on(store):
    say(store, "one")
    with COPY.open("a") as copy:
        copy.write('{"text": "by hand"}\n')
    say(store, "two")
    assert texts() == ["one", "by hand", "two"]
    COPY.unlink()
    say(store, "three")
    assert texts() == ["three"]


def test_a_full_copy_makes_way_for_a_new_one(store, monkeypatch):
    monkeypatch.setattr(copies, "MOST_BYTES", 20)
    for text in "abcdefg":
        say(store, text)
    assert (texts(COPY.with_suffix(".old")), texts()) == (["e", "f"], ["g"])
