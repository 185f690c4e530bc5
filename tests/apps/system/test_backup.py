import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tomville.actions import registry
from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.base import background
from tomville.base.paths import find_ville
from tomville.store import backup
from tomville.store.opening import open_store

STATE = Path(".tomville/state")


def dump():
    with closing(sqlite3.connect(STATE / "ville.db")) as store:
        return sorted(store.iterdump())


@pytest.fixture
def saved(monkeypatch):
    """A backup of a ville that has since lost its store, and what that store held."""
    monkeypatch.setattr(background, "start_keeper", lambda *_: None)
    write_ville()
    for title in ("One \u202e 界", "Two"):
        data("task", "new", title)
    data("task", "depends", "T2", "T1")
    data("task", "note", "T1", "Line\nbreak")
    data("send", "ann", "Hello")
    data("doc", "new", "notes/plan.md", "--title", "Plan")
    data("calendar", "create", "ann", "Standup", "2099-03-02T09:00:00Z")
    with closing(sqlite3.connect(STATE / "ville.db")) as store, store:
        store.execute("UPDATE messages SET text = ?, via = ?", ("\x85\u202e\x00", b"\xff\x00"))
    lines, before = tmv("export").out, dump()
    assert list(map(json.loads, lines.splitlines())) == list(
        map(json.loads, tmv("export", "--json").out.split("\n")[:-1])
    )
    shutil.rmtree(STATE)
    return lines, before


@pytest.mark.parametrize("resave", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n"])
def test_a_backup_restores_every_row_and_the_ville_goes_on_from_there(saved, resave):
    lines, before = saved
    Path("backup.jsonl").write_bytes(resave(lines).encode())
    data("status")
    rows = data("import", "backup.jsonl", "--dry-run")["rows"]
    assert data("task", "list") == []
    assert data("import", "backup.jsonl") == {"rows": rows}
    assert dump() == before
    assert data("task", "new", "Three")["id"] == "T3"
    assert data("status")["columns"]["todo"] == 3
    assert refusal("import", "-", stdin=lines)["code"] == "not_empty"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [], "does not begin"),
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines[:-2], lines[-2][:20]], "not a JSON object"),
        (lambda lines: [*lines[:-2], lines[-1]], "ends by counting"),
        (lambda lines: lines * 2, "ends by counting"),
        (lambda lines: [lines[0], '{"table": "tasks; --", "row": {}}'], "line 2 is not a row"),
        (lambda lines: ['{"tomville_backup": 1, "format": 999}'], "Update Tomville"),
    ],
    ids=range(7),
)
def test_a_damaged_backup_imports_nothing(saved, damage, cause):
    data("status")
    empty = dump()
    assert cause in refusal("import", "-", stdin="\n".join(damage(saved[0].splitlines())))["message"]
    assert dump() == empty


def test_a_backup_of_an_older_format_is_migrated():
    write_ville()
    older = registry.migrations()[:4]
    with closing(open_store(find_ville(), older, wal=True)) as store:
        store.insert(
            "messages",
            time="2026-01-01T00:00:00Z",
            sender="boss",
            recipient="ann",
            state="queued",
            via="send",
            text="Old",
        )
        lines = "\n".join(map(json.dumps, backup.lines_of(store, older)))
    shutil.rmtree(STATE)
    data("import", "-", stdin=lines)
    assert [message["text"] for message in data("inbox", "--as", "ann")] == ["Old"]


@pytest.mark.parametrize("state", presence.PRESENT)
def test_nothing_is_imported_under_an_agent(saved, state):
    with closing(Context(find_ville())) as ctx:
        presence.arrive(ctx, "ann", "claude", presence=state)
    assert refusal("import", "-", stdin=saved[0])["code"] == "running"


def test_only_the_owner_may_back_up_or_restore():
    write_ville()
    for command in (["export"], ["import", "-"]):
        assert refusal(*command, "--as", "boss")["code"] == "not_allowed"


def test_the_schedule_runs_after_an_import_whether_it_is_refused_or_not(sandbox):
    write_ville()
    sandbox.tmv("calendar", "create", "ann", "Standup", "2099-03-02T09:00:00Z")
    lines = sandbox.tmv("export").stdout
    assert "has events already" in sandbox.tmv("import", "-", stdin=lines, check=False).stderr
    assert background.keeper_runs(find_ville())
    sandbox.tmv("keeper", "stop")
    shutil.rmtree(STATE)
    sandbox.tmv("import", "-", stdin=lines)
    assert background.keeper_runs(find_ville())


def test_a_ville_that_has_only_looked_at_its_empty_board_is_empty(saved):
    data("config", "set", "board.source", "tasks-md")
    assert data("task", "list") == []
    data("import", "-", stdin=saved[0])
    assert {task["id"] for task in data("task", "list")} == {"T1", "T2"}
