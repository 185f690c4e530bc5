from contextlib import closing, suppress

import pytest

from tomville.actions.context import scratch
from tomville.store import journal


@pytest.fixture
def store(sandbox):
    with closing(scratch(sandbox.project, "")) as ctx:
        yield ctx.store


def kinds(store):
    return [event["type"] for event in journal.since(store, 0)]


def test_a_failure_undoes_the_whole_transaction(store):
    with suppress(KeyError), store.transaction():
        journal.record(store, "outer", {})
        with store.transaction():
            journal.record(store, "inner", {})
        raise KeyError
    assert kinds(store) == []


def test_a_part_that_fails_or_is_not_kept_is_undone_alone(store):
    with store.transaction():
        journal.record(store, "kept", {})
        with suppress(KeyError), store.transaction():
            journal.record(store, "failed", {})
            raise KeyError
        with store.transaction(keep=False):
            journal.record(store, "rehearsed", {})
    assert kinds(store) == ["kept"]


def test_a_forged_event_neither_stops_nor_rewinds_a_follower(store):
    now = "2026-01-01T00:00:00Z"
    for time, content in ((now, "{"), (now, "[1]"), ("soon", "{}"), (now, '{"seq": 0, "type": "other"}')):
        store.insert("journal", time=time, type="forged", data=content)
    assert kinds(store) == ["unreadable", "unreadable", "unreadable", "forged"]
    assert [event["seq"] for event in journal.since(store, 0)] == [1, 2, 3, 4]
