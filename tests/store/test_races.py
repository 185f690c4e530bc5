"""Many processes at once, as a team of agents is."""

import json
import sys
from pathlib import Path

import pytest

from tests.cli.running import data, tmv, write_ville

AGENTS = [f"agent{number}" for number in range(16)]
TEAM = "[team]\nopen_messaging = true\n" + "".join(f'[agents.{name}]\nkind = "claude"\n' for name in AGENTS)
# Each racer has its imports behind it before any starts, and opens the store anew for every command.
RACER = """
import json, sys
import tomville.apps.messages.send, tomville.apps.tasks.actions
from tomville.cli.main import run
print(flush=True)
codes = [run([*command, "-q"]) for command in json.loads(input())]
print(json.dumps(codes))
"""


@pytest.fixture
def race(sandbox):
    def run(commands_of):
        """The exit codes of each agent's commands."""
        racers = {
            name: sandbox.spawn(sys.executable, "-c", RACER, env={"TOMVILLE_AGENT": name}) for name in AGENTS
        }
        for racer in racers.values():
            racer.stdout.readline()
        for name, racer in racers.items():
            print(json.dumps(commands_of(name)), file=racer.stdin, flush=True)
        return {name: json.loads(racer.communicate()[0]) for name, racer in racers.items()}

    return run


def events():
    return [json.loads(line) for line in tmv("log", "--json", "--limit", "0").out.splitlines()]


@pytest.mark.parametrize("wal", ["true", "false"])
def test_sixteen_racing_for_a_task_give_one_winner_and_every_note_and_move_counts(race, wal):
    write_ville(f"store.wal = {wal}\n{TEAM}")
    for title in ("Taken", "Moved to Doing", "Moved on"):
        data("task", "new", title)
    codes = race(
        lambda name: [
            ["task", "take", "T1"],
            ["task", "note", "T1", name],
            ["task", "move", "T2", "doing"] if name != AGENTS[0] else ["task", "take", "T2"],
            ["task", "move", "T3", ("review", "done")[len(name) % 2]],
        ]
    )
    for task, step in (("T1", 0), ("T2", 2)):
        winner = data("task", "show", task)["agent"]
        assert {name: codes[name][step] for name in AGENTS} == dict.fromkeys(AGENTS, 3) | {winner: 0}
    assert sorted(note["text"] for note in data("task", "show", "T1")["notes"]) == sorted(AGENTS)
    column = [event["column"] for event in events() if event["type"] == "task.moved"][-1]
    assert data("task", "show", "T3")["column"] == column
    assert data("status")["columns"] == {"todo": 0, "doing": 2, "review": 0, "done": 0} | {column: 1}


def test_400_notes_and_400_messages_at_once_are_all_kept_from_the_stores_first_moment(race):
    write_ville(TEAM)
    codes = race(
        lambda name: [
            ["task", "new", name],
            *(
                [*command, f"{name} {number}"]
                for number in range(25)
                for command in (["task", "note", "T1"], ["send", "channel:all"])
            ),
        ]
    )
    assert codes == {name: [0] * 51 for name in AGENTS}
    texts = sorted(f"{name} {number}" for name in AGENTS for number in range(25))
    copy = map(json.loads, Path(".tomville/messages.jsonl").read_text().splitlines())
    for kept in (
        data("task", "show", "T1")["notes"],
        data("conversation", "channel:all", "--limit", 0),
        copy,
    ):
        assert sorted(each["text"] for each in kept) == texts
    assert [card["id"] for card in data("task", "list")] == [f"T{number}" for number in range(1, 17)]
    assert [event["seq"] for event in events()] == list(range(1, 817))


def test_settings_saved_at_once_are_all_kept(sandbox):
    write_ville(TEAM)
    savers = [sandbox.spawn("tmv", "config", "set", f"agents.{name}.model", name) for name in AGENTS[:8]]
    assert [saver.wait() for saver in savers] == [0] * 8
    assert [data("config", "get", f"agents.{name}.model")["value"] for name in AGENTS[:8]] == AGENTS[:8]
