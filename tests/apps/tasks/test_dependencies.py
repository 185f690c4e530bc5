import json
from contextlib import closing

import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tomville.actions.context import Context
from tomville.apps.tasks import board
from tomville.base.paths import find_ville


@pytest.fixture(autouse=True)
def _a_chain_of_three(sandbox):
    write_ville()
    data("task", "new", "Design")
    data("task", "new", "Build", "--depends", "T1", "--agent", "ann")
    data("task", "new", "Ship", "--depends", "T2")


def ids(*options):
    return [card["id"] for card in data("task", "list", *options)]


def test_a_task_that_waits_cannot_be_taken_and_its_holder_hears_when_it_can():
    data("task", "new", "Buy parts")
    assert data("task", "depends", "T2", "T4")["waits_on"] == ["T1", "T4"]
    for claim in (("take", "T2"), ("move", "T2", "doing")):
        assert "waits on T1, T4" in refusal("task", *claim, "--as", "ann", exit_code=3)["message"]
    data("task", "move", "T1", "done")
    assert data("inbox", "--as", "ann") == []
    data("task", "move", "T4", "done")
    [message] = data("inbox", "--as", "ann")
    assert (message["from"], message["text"][:11]) == ("tomville", "T2 is ready")
    shown = data("task", "show", "T2")
    assert (shown["waits_on"], shown["depends_on"], shown["needed_by"]) == ([], ["T1", "T4"], ["T3"])


def test_reopening_makes_dependants_wait_again_and_removing_frees_them():
    data("task", "move", "T1", "done")
    assert ids("--ready") == ["T2"]
    data("task", "move", "T1", "todo")
    assert ids("--ready") == ["T1"]
    assert data("task", "depends", "T2", "--remove", "T1")["waits_on"] == []
    assert ids("--ready") == ["T1", "T2"]
    assert "did not depend" in tmv("task", "depends", "T2", "T1", "--remove").err


def test_a_cycle_is_refused_and_shown():
    assert "T1 → T3 → T2 → T1." in refusal("task", "depends", "T1", "T3")["message"]
    assert "T1 → T1." in refusal("task", "depends", "T1", "T1")["message"]
    assert data("task", "depends", "T3", "T1")["waits_on"] == ["T1", "T2"]
    refusal("task", "new", "Itself", "--depends", "T4")
    assert ids() == ["T1", "T2", "T3"]


def test_next_takes_the_most_urgent_then_ones_own_then_the_oldest():
    data("task", "new", "Someday", "--priority", "low")
    data("task", "new", "Ann's", "--agent", "ann")
    data("task", "new", "Fire", "--priority", "urgent")
    data("task", "new", "Bob's fire", "--priority", "urgent", "--agent", "bob")
    data("task", "block", data("task", "new", "Stuck fire", "--priority", "urgent")["id"], "No hose")
    assert ids("--ready") == ["T6", "T7", "T1", "T5", "T4"]
    assert [data("task", "next", "--as", "ann")["id"] for _ in range(4)] == ["T6", "T5", "T1", "T4"]
    assert refusal("task", "next", "--as", "ann")["code"] == "nothing_ready"


def test_agents_that_ask_for_the_next_at_once_each_get_their_own(sandbox):
    for number in range(3):
        data("task", "new", f"Free {number}")
    askers = [sandbox.spawn("tmv", "task", "next", "--json", "--as", name) for name in ("ann", "bob") * 2]
    taken = [json.loads(asker.communicate()[0])["id"] for asker in askers]
    assert sorted(taken) == ["T1", "T4", "T5", "T6"]


def test_filters_combine():
    data("task", "edit", "T3", "--body", "To 100% of users", "--priority", "high")
    assert ids("--search", "0% OF") == ids("--priority", "high") == ["T3"]
    assert ids("--agent", "-") == ["T1", "T3"]
    assert ids("--agent", "-", "--ready") == ["T1"]
    assert "Ship  [high; waits on T2]" in tmv("task", "list").out


def test_an_agent_holds_up_its_tasks_and_whatever_waits_on_them():
    data("task", "take", "T1", "--as", "bob")
    data("task", "depends", "T3", "T1")
    with closing(Context(find_ville())) as ctx:
        assert [board.held_up_by(ctx.store, name) for name in ("bob", "ann", "boss")] == [3, 2, 0]
        assert board.held_up_by(ctx.store, "bob", most=2) == 2
