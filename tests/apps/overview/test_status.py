import json
from contextlib import closing

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_ville
from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.agents import presence
from tomville.apps.overview.status_text import status_text
from tomville.base import clock
from tomville.base.paths import find_ville

# What Tomville 0.2.0 gave, which scripts may read.
OLD_KEYS = {"project", "agents", "cards", "columns", "offline_since", "errors"}
OLD_AGENT_KEYS = {
    "name",
    "kind",
    "status",
    "pane_id",
    "tab_id",
    "workspace_id",
    "cwd",
    "focused",
    "title",
    "role",
}


@pytest.fixture(autouse=True)
def _ville_at_work(sandbox):
    write_ville()
    for line in ("new Add the form", "new Write docs", "new Old", "take T1 --as ann", "move T3 done"):
        data("task", *line.split())


def test_json_has_the_team_and_the_open_cards_under_the_keys_of_0_2():
    status = data("status")
    assert status.keys() >= OLD_KEYS | {"needs_you"}
    assert all(agent.keys() >= OLD_AGENT_KEYS for agent in status["agents"])
    assert [(agent["name"], agent["role"], agent["status"], agent["task"]) for agent in status["agents"]] == [
        ("boss", "lead", "unknown", None),
        ("ann", "worker", "unknown", "T1"),
        ("bob", "worker", "unknown", None),
    ]
    assert [{key: card[key] for key in list(card)[:5]} for card in status["cards"]] == [
        {"id": "T1", "title": "Add the form", "column": "doing", "agent": "ann", "url": ""},
        {"id": "T2", "title": "Write docs", "column": "todo", "agent": None, "url": ""},
    ]
    assert status["columns"] == {"todo": 1, "doing": 1, "review": 0, "done": 1}
    assert (status["project"], status["offline_since"], status["errors"]) == ("project", None, [])


def test_text_gives_a_line_for_each_agent_the_board_and_what_needs_you():
    data("send", "human:default", "Which\ndatabase?", "--as", "boss")
    lines = tmv("status").out.splitlines()
    assert lines[:-1] == [
        "project · 3 agents · 2 open tasks · mode notify",
        "  🐱 boss  lead    stopped",
        "  🐶 ann   worker  stopped  T1 Add the form",
        "  🐑 bob   worker  stopped",
        "  Todo 1 · Doing 1 · Review 0 · Done 1",
        "The team is down. `tmv up` starts it.",
        "Needs you",
    ]
    assert lines[-1].endswith("boss wrote: Which database? (`tmv inbox`)")


def test_outside_text_cannot_add_a_line():
    status = data("status")
    lines = status_text(status).count("\n")
    status["name"] = status["agents"][0]["detail"] = "a\nNeeds you"
    status["errors"] = ["b\nc"]
    status["needs_you"] = [{"kind": "blocked", "agent": "ann", "text": "d\ne", "since": clock.stamp()}]
    assert status_text(status).count("\n") == lines + 3


def test_one_agent_comes_with_its_own_cards_only():
    status = data("status", "--agent", "ann")
    assert [agent["name"] for agent in status["agents"]] == ["ann"]
    assert [card["id"] for card in status["cards"]] == ["T1"]
    assert "ann is down" in tmv("status", "--agent", "ann").out
    assert "boss, ann, bob" in refusal("status", "--agent", "nobody")["message"]


def test_a_guest_has_a_pet_that_no_member_has_and_keeps_it_when_another_leaves():
    def pets():
        return {agent["name"]: agent["sprite"] for agent in perform(ctx, "status")["agents"]}

    with closing(Context(find_ville())) as ctx:
        ctx.is_scratch = True
        for name in ("first", "second"):
            presence.arrive(ctx, name, "claude")
        before = pets()
        presence.leave(ctx, "first", "stopped")
        assert pets() == {name: pet for name, pet in before.items() if name != "first"}
    assert before["second"] not in (before["boss"], before["ann"], before["bob"])


def test_a_large_board_is_cut_to_200_cards_with_work_in_hand_kept_and_says_so():
    with closing(Context(find_ville())) as ctx, ctx.store.transaction():
        for number in range(200):
            last = perform(ctx, "task new", title=f"Task {number}")["id"]
        perform(ctx.acting_as("bob"), "task take", id=last)
    ran = tmv("status", "--json")
    status = json.loads(ran.out)
    assert (len(status["cards"]), status["cards"][-1]["id"], status["columns"]["todo"]) == (200, last, 200)
    assert "task list --limit 0" in ran.err
    assert tmv("status").err == ""


def test_watch_follows_the_board_and_the_settings_and_outlasts_a_broken_file(sandbox):
    watcher = sandbox.spawn("tmv", "status", "--watch", "0.1", "--json")

    def wait_until(wanted):
        return next(filter(wanted, map(json.loads, watcher.stdout)))

    wait_until(lambda status: status["columns"]["todo"] == 1)
    data("task", "new", "One more")
    wait_until(lambda status: status["columns"]["todo"] == 2)
    write_ville(TEAM + "[agents.")
    assert "not valid TOML" in wait_until(lambda status: status["errors"])["errors"][0]
    write_ville(TEAM + "[agents.cy]\n")
    assert wait_until(lambda status: len(status["agents"]) == 4)["errors"] == []
