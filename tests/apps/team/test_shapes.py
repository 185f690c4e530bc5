"""What a team's shape changes: its members, their rules, and who may write to whom."""

import pytest

from tests.support.dialogue import Person
from tests.support.ville import Ville

LINEUPS = {
    "lead": "claude/lead/here codex1/worker/worktree codex2/worker/worktree",
    "pipeline": "planner/stage/here coder/stage/worktree tester/stage/worktree",
    "pair": "author/author/worktree reviewer/reviewer/tab",
    "fanout": "claude/lead/here codex1/worker/worktree codex2/worker/worktree codex3/worker/worktree",
    "peers": "claude/peer/worktree codex1/peer/worktree codex2/peer/worktree",
}


def lineup(ville):
    return " ".join(f"{each['name']}/{each['role']}/{each['place']}" for each in ville["agents"])


@pytest.mark.parametrize("shape", LINEUPS)
def test_new_gives_each_shape_its_team_and_its_rules(sandbox, shape):
    sandbox.init_git()
    assert lineup(sandbox.json("new", "--yes", "--team", shape, "--dry-run")) == LINEUPS[shape]
    assert lineup(Person({"shape": [shape.title()]}).runs("new", no_start=True)) == LINEUPS[shape]

    status, rules = sandbox.json("status"), (sandbox.project / "AGENTS.md").read_text()
    has_lead = shape in ("lead", "fanout")
    assert (status["shape"], bool(status["lead"]), "**The lead**" in rules) == (shape, has_lead, has_lead)
    assert ("planner → coder → tester" in rules) == bool(status["stages"]) == (shape == "pipeline")
    *_, one, other = status["agents"]
    assert one["branch"] == f"tomville/{one['name']}"
    assert one["partner"] == (other["name"] if shape == "pair" else "")
    assert (
        sandbox.tmv("send", other["name"], "hello", "--as", one["name"], check=False).returncode == has_lead
    )


@pytest.mark.parametrize(
    ("shape", "told"),
    [
        ("pipeline", ("You are bob, a stage", "Work will come from ann.")),
        ("pair", ("You are bob, ann's reviewer", "Work will come from ann.")),
        ("fanout", ("You are bob, a worker", "Work will come from ann.")),
        ("peers", ("You are bob, a peer", "Work will come from the owner.")),
    ],
)
def test_up_tells_each_agent_its_part(sandbox, fake_agents, shape, told):
    sandbox.tmv("new", "--yes", "--team", shape, "--agent", "ann=claude", "--agent", "bob=claude")
    sandbox.tmv("up", "--no-office")
    for words in told:
        fake_agents["bob"].wait_to_hear(words)
    assert {agent["state"] for agent in sandbox.json("down", "--agents", "--yes")["agents"]} == {"stopped"}


def test_stages_are_in_the_order_of_their_setting_and_the_rest_are_workers(sandbox):
    Ville(sandbox)
    sandbox.tmv("config", "set", "team.shape", "pipeline")
    assert sandbox.json("status")["stages"] == ["boss", "ann", "bob"]
    sandbox.tmv("config", "set", "team.stages", '["bob", "boss"]')
    status = sandbox.json("status")
    assert status["stages"] == ["bob", "boss"]
    assert [agent["role"] for agent in status["agents"]] == ["stage", "worker", "stage"]


def test_a_pair_needs_both_halves(sandbox):
    refusal = sandbox.tmv("new", "--yes", "--team", "pair", "--agent", "ann=claude", check=False)
    assert (refusal.returncode, "even number" in refusal.stderr) == (2, True)
