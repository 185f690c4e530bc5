"""The keeper's loop, in this process and with jobs of the test's own."""

import contextlib
import threading

import pytest

from tests.support.waiting import PATIENCE_SECONDS, wait_for
from tomville.actions import registry
from tomville.actions.context import scratch
from tomville.actions.providers import Job
from tomville.base import background
from tomville.base.files import write_atomically
from tomville.keeper import loop
from tomville.store import journal, troubles

NEVER = 3600


@pytest.fixture
def ctx(sandbox):
    with contextlib.closing(scratch(sandbox.project, "")) as ctx:
        yield ctx


@pytest.fixture
def keep(ctx, monkeypatch):
    """Starts a keeper that is quick to leave, and returns its thread."""
    for name in ("_POLL_SECONDS", "_REVIEW_SECONDS", "_RETRY_SECONDS"):
        monkeypatch.setattr(loop, name, 0.01)
    monkeypatch.setattr(loop, "_LINGER_SECONDS", 0.05)
    with contextlib.ExitStack() as stack:

        def start(*jobs):
            monkeypatch.setattr(registry, "provided", lambda *_: [jobs])
            keeper = loop.Keeper(stack.enter_context(contextlib.closing(ctx.reopened())))
            thread = threading.Thread(target=keeper.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(keeper.stop)
            return thread

        yield start


def counting(rounds, pause=NEVER):
    return lambda _: rounds.append(1) or pause


def always(_):
    return True


def test_a_stuck_or_failing_job_delays_no_other(ctx, keep):
    rounds, stuck_rounds, mended = [], [], threading.Event()

    def stick(_):
        stuck_rounds.append(1)
        mended.wait(PATIENCE_SECONDS)
        return NEVER

    def fail(_):
        return NEVER if mended.is_set() else 1 / 0

    keep(Job("stuck", stick), Job("failing", fail), Job("busy", counting(rounds, 0.01), is_needed=always))

    assert "`failing` failed" in wait_for(lambda: troubles.current(ctx.store))[0]
    wait_for(lambda: len(rounds) > 20)
    assert stuck_rounds == [1]
    mended.set()
    wait_for(lambda: not troubles.current(ctx.store))


def test_a_job_is_woken_by_its_own_events_even_after_a_damaged_one(ctx, keep):
    ours, others = [], []
    keep(Job("ours", counting(ours), ("ours",), always), Job("other", counting(others), ("other",)))
    wait_for(lambda: ours and others)

    ctx.store.insert("journal", time="", type="damaged", data="{")
    journal.record(ctx.store, "ours", {})

    wait_for(lambda: len(ours) == 2)
    assert others == [1]


def test_it_stays_for_a_viewer_and_leaves_when_nobody_needs_it(ctx, keep):
    reviews = []
    with background.register_viewer(ctx.ville):
        keeper = keep(Job("idle", counting([]), is_needed=counting(reviews, False)))
        wait_for(lambda: len(reviews) > 20)
        assert keeper.is_alive()

    wait_for(lambda: not keeper.is_alive())
    assert not background.keeper_runs(ctx.ville)


def test_it_looks_once_more_for_work_after_letting_go_of_its_lock(ctx, keep):
    rounds = []

    def is_needed(_):
        """Work appears just as the lock is released, and is done by the next round."""
        return len(rounds) == 1 and not background.keeper_runs(ctx.ville)

    keeper = keep(Job("late", counting(rounds), is_needed=is_needed))

    wait_for(lambda: not keeper.is_alive())
    assert len(rounds) == 2


def test_whether_it_is_needed_is_judged_by_todays_settings(ctx, keep):
    rounds = []
    keeper = keep(Job("named", counting(rounds), is_needed=lambda ctx: ctx.settings["name"] != "closed"))
    wait_for(lambda: rounds)

    ctx.ville.settings_file.write_text('name = "closed"\n')

    wait_for(lambda: not keeper.is_alive())


def test_jobs_get_new_settings_at_once_and_keep_the_last_good_ones(ctx, keep):
    names = []
    keep(Job("reader", lambda ctx: names.append(ctx.settings["name"]) or NEVER, ("again",), always))
    wait_for(lambda: names)

    ctx.ville.settings_file.write_text('name = "new"\n')
    wait_for(lambda: names[-1] == "new")

    write_atomically(ctx.ville.settings_file, b"name = ")
    assert "ville.toml" in wait_for(lambda: troubles.current(ctx.store))[0]
    names.clear()
    journal.record(ctx.store, "again", {})
    assert wait_for(lambda: names)[-1] == "new"


@pytest.mark.parametrize(
    "remove", [lambda ville: ville.settings_file.unlink(), lambda ville: ville.state.rename("aside")]
)
def test_it_leaves_when_its_ville_is_deleted_or_its_store_moved_aside(ctx, keep, remove):
    rounds = []
    keeper = keep(Job("eager", counting(rounds), is_needed=always))
    wait_for(lambda: rounds)

    remove(ctx.ville)

    wait_for(lambda: not keeper.is_alive())
