"""A link's record is read while the keeper and `tmv machine` change it."""

from contextlib import ExitStack, closing

import pytest

from tomville.actions.context import scratch
from tomville.apps.agents import elsewhere
from tomville.apps.machines import records
from tomville.base import locks


@pytest.fixture
def ctx(sandbox):
    with closing(scratch(sandbox.project, "")) as ctx:
        yield ctx


def state_when(ctx, monkeypatch, happens):
    """The link's state, if this happens just after its record is read."""
    really_read = elsewhere.read_record

    def read(file):
        record = really_read(file)
        happens()
        return record

    monkeypatch.setattr(elsewhere, "read_record", read)
    return elsewhere.link(ctx, "server")["state"]


def tend(ctx):
    return locks.acquire(elsewhere.lock_file(ctx.ville, "server"))


@pytest.mark.parametrize("left", [{"id": "just added"}, {"state": "linked"}])
def test_a_keeper_that_begins_to_tend_does_not_vouch_for_what_was_there_before(ctx, monkeypatch, left):
    records.save(ctx, "server", **left)
    with ExitStack() as keeper:

        def begins():
            records.set_state(ctx, "server", "connecting")
            keeper.enter_context(tend(ctx))

        assert state_when(ctx, monkeypatch, begins) == "lost"


def test_a_machine_that_is_added_again_before_its_old_link_has_ended_has_a_state(ctx):
    records.save(ctx, "server", id="just added")
    with tend(ctx):
        assert elsewhere.link(ctx, "server")["state"] == "lost"


def test_a_machine_may_be_removed_as_it_is_read(ctx, monkeypatch):
    records.save(ctx, "server", state="linked")
    assert state_when(ctx, monkeypatch, lambda: records.forget(ctx, "server")) == "lost"
