"""Tab completion: what is offered, and the scripts in the three real shells."""

import io
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest

from tests.cli.running import data, write_ville
from tests.support.counterparts import require
from tomville.actions import registry
from tomville.cli import candidates, completion
from tomville.cli.options import GLOBAL, OFFICE

HOSTILE = "$(touch pwned) `touch pwned` '; touch pwned; a:b \\ %F{red}"
STARTS = {
    "bash": (["bash", "--norc"], 'eval "$(tmv completion bash)"'),
    "zsh": (["zsh", "-f"], 'autoload -U compinit; compinit -u -D; eval "$(tmv completion zsh)"'),
    "fish": (["fish", "--no-config"], "tmv completion fish | source"),
}


@pytest.fixture
def ville():
    write_ville()
    data("task", "new", "Paint the fence")
    data("task", "new", HOSTILE)
    data("send", "channel:general", "Hello")
    data("config", "set", "machines.server.folder", "shop")
    data("config", "set", "machines.server.destination", "127.0.0.1")


def offered(line):
    """Each word with its meaning, or None for files."""
    out = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with mock.patch.object(sys, "stdout", out):
        wants_files = completion.run(["__complete", f"tmv {line}"])
    lines = out.buffer.getvalue().decode().splitlines()
    return None if wants_files else dict(each.split("\t") for each in lines)


def test_each_kind_of_word_is_offered_where_it_fits(ville):
    expected = {
        "ta": "task",
        "bo": "boss bob board",
        "help ta": "task",
        "task ta": "take",
        "email draft s": "show send",
        "task take ": "T1 T2",
        "task claim ": "T1 T2",
        "--json task move T1 d": "doing done",
        "task give T1 --json ": "boss ann bob",
        "task new Title --depends ": "T1 T2",
        "task list --pri": "--priority",
        "task list --agent=a": "--agent=ann",
        "task new 'two words' --priority \"u": "urgent",
        "task take T1 ": "",
        "send ": "boss ann bob channel:general",
        "send ann -- --j": "",
        "message a": "ann",
        "--as a": "ann",
        "--de": "--demo",
        "--theme g": "game-boy green-screen",
        "--fps 1": "10 15",
        "--pet a": "ann=",
        "--pet ann=f": "ann=frog ann=fox",
        "mode ": "off notify full all",
        "completion ": "bash zsh fish",
        "config get agents.ann.k": "agents.ann.kind",
        "config get machines.server.f": "machines.server.folder",
        "config set style ": "emoji ascii blocks",
        "config set still ": "true false",
        "config set pets.ann.sprite c": "cat",
        "pets wear ann f": "frog fox",
        "pets new ": "",
        "up --machine ": "server",
        "machine remove ": "server",
        "setup h": "hooks",
        "nonsense ": "",
    }
    assert {line: " ".join(offered(line)) for line in expected} == expected
    assert offered("task take T1") == {"T1": "Paint the fence"}
    assert offered("calendar import ") is offered("-C ") is offered("--config=") is None


def test_every_command_and_flag_is_offered(ville):
    for action in registry.all_actions():
        assert action.name.split()[-1] in offered(action.name), action.name
        flags = {param.flag for param in action.params if not param.positional}
        assert set(offered(f"{action.name} -")) >= flags | {"--json"}, action.name


def test_every_listed_place_exists_and_answers(ville):
    places = {f"*:{option.flags[-1][2:]}": f"{option.flags[-1]} " for option in GLOBAL + OFFICE}
    for action in registry.all_actions():
        for number, param in enumerate(action.params):
            line = f"{action.name} {'fps ' * number if param.positional else param.flag + ' '}"
            for scope in (action.name, action.name.split()[0], "*"):
                places.setdefault(f"{scope}:{param.name}", line)
                if f"{scope}:{param.name}" in candidates.LISTERS:
                    break
    assert set(candidates.LISTERS) <= set(places)
    silent = {place for place in candidates.LISTERS if offered(places[place]) == {}}
    # No request is open, and the others take new names.
    assert silent == {"request:id", "new:agent", "pets new:name", "pets import:name", "skills:agent"}


def test_it_looks_at_the_project_on_the_line_and_makes_nothing(sandbox):
    write_ville(folder=sandbox.home / "other one")
    before = sorted(sandbox.root.rglob("*"))
    assert list(offered("-C ~/other\\ one send a")) == ["ann"]
    assert offered("task take ") == {}
    assert sorted(sandbox.root.rglob("*")) == before


def test_a_broken_file_leaves_the_commands(sandbox):
    write_ville("[broken")
    assert (list(offered("doct")), offered("send ")) == (["doctor"], {})


def test_what_an_agent_wrote_into_the_store_stays_text(ville):
    with closing(sqlite3.connect(".tomville/state/ville.db")) as store, store:
        store.execute("UPDATE tasks SET title = ? WHERE number = 1", ["Two\nlines\t\x1b[2J"])
        store.execute("UPDATE tasks SET name = ? WHERE number = 2", ["$(touch pwned)"])
    assert offered("task take ") == {"T1": "Two lines [2J"}


@pytest.mark.parametrize("shell", STARTS)
def test_tab_completes_in_the_real_shell(shell, sandbox, ville):
    require("tmux", shell)
    Path("dates.ics").touch()
    argv, loading = STARTS[shell]
    pane = sandbox.open_pane(*argv)
    sandbox.type(pane, f"{loading}; echo loaded$TERM\r")
    sandbox.wait_for(lambda: sandbox.screen(pane).count("loaded") > sandbox.screen(pane).count("loaded$"))
    for typed, shown in {
        "tmv task ta\t\t": "tmv task take T",
        "tomville send channel:g\t": "tomville send channel:general",
        "tmv task list --agent=a\t": "tmv task list --agent=ann",
        "tmv --pet a\tfo\t": "tmv --pet ann=fox",
        "tmv calendar import dat\t": "tmv calendar import dates.ics",
        "true | tmv mode fu\t": "tmv mode full",
        "tmv task show T\t\t": "T2" if shell == "bash" else "$(touch pwned) `touch pwned`",
    }.items():
        sandbox.type(pane, typed)
        sandbox.wait_for_screen(pane, shown)
        sandbox.press(pane, "C-e", "C-u")
    assert not Path("pwned").exists()
