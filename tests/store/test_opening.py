import json
import os
import sqlite3
import struct
from contextlib import closing, contextmanager
from pathlib import Path
from unittest import mock

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_ville
from tests.support import captures
from tomville.actions import registry
from tomville.base.errors import Problem
from tomville.base.paths import find_ville
from tomville.store.opening import open_store

STORE = Path(".tomville/state/ville.db")


@pytest.fixture(autouse=True)
def _ville_with_a_task(sandbox):
    write_ville()
    data("task", "new", "Kept")


def sql(statement):
    with closing(sqlite3.connect(STORE)) as store, store:
        return store.execute(statement).fetchall()


def titles():
    return [card["title"] for card in data("task", "list")]


def as_other_programs():
    STORE.unlink()
    sql("CREATE TABLE recipes (name)")


DAMAGES = {
    "text": (lambda: STORE.write_text("not a database\n" * 20), "store_broken", "backup"),
    "cut short": (lambda: os.truncate(STORE, 5000), "store_broken", "backup"),
    "another program's": (as_other_programs, "store_broken", "Move it aside"),
    "newer": (lambda: sql("PRAGMA user_version = 999"), "store_too_new", "Update Tomville"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_store_that_cannot_be_used_is_named_and_left_alone_while_help_doctor_and_hooks_work(
    sandbox, damage
):
    harm, code, fix = DAMAGES[damage]
    harm()
    before = STORE.read_bytes()
    for line in ("status", "task new A", "send ann Hi", "log", "keeper start"):
        error = refusal(*line.split())
        assert error["code"] == code, line
        assert str(STORE) in error["message"]
        assert fix in error["message"]
    assert tmv("task", "--help").code == tmv("config", "show").code == 0
    doctor = tmv("doctor")
    assert (doctor.code, str(STORE) in doctor.out) == (1, True)
    payload = json.dumps(captures.payload("claude", "PermissionRequest.Bash", cwd=str(sandbox.project)))
    assert sandbox.tmv("hook", "claude", stdin=payload, env={"TOMVILLE_AGENT": "ann"}).stdout == ""
    assert STORE.read_bytes() == before


def test_git_sees_only_the_teams_description(sandbox):
    sandbox.init_git()
    data("send", "ann", "Hello")
    untracked = sandbox.git("ls-files", "--others", "--exclude-standard").split()
    assert untracked == [".tomville/.gitignore", ".tomville/ville.toml"]


@pytest.mark.parametrize("index", ["plain", "--index-version=4", "--split-index", "huge"])
def test_a_store_that_git_tracks_is_refused_until_it_is_untracked(sandbox, index):
    sandbox.init_git()
    # Its name shares a start with the store's, which format 4 then leaves out.
    (STORE.parent / "viewers.lock").touch()
    if index == "huge":
        blob = sandbox.git("hash-object", "README.md")
        entries = "".join(f"100644 {blob}\t.a/{number:0200}\n" for number in range(2000))
        sandbox.git("update-index", "--index-info", stdin=entries)
    assert titles() == ["Kept"]
    sandbox.git("add", "--force", STORE.parent)
    if index.startswith("--"):
        sandbox.git("update-index", index)
    error = refusal("task", "list")
    assert error["code"] == "store_tracked"
    sandbox.run(*error["message"].split("`")[1].split())
    assert titles() == ["Kept"]
    sandbox.install("git", "exit 1")
    assert titles() == ["Kept"], "git is not asked again while its index stays the same"


def test_a_store_behind_a_link_is_refused(sandbox):
    STORE.parent.rename(sandbox.home / "elsewhere")
    STORE.parent.symlink_to(sandbox.home / "elsewhere")
    assert refusal("status")["code"] == "store_linked"


def test_migrations_are_numbered_without_a_gap():
    numbers = [int(Path(name).name[:3]) for name in registry.migrations()]
    assert numbers == list(range(1, len(numbers) + 1))


def test_an_upgrade_is_all_or_nothing_and_keeps_the_data(sandbox):
    good, bad = sandbox.root / "good.sql", sandbox.root / "bad.sql"
    good.write_text("CREATE TABLE extra (x);\nUPDATE tasks SET title = title || '; upgraded';\n")
    bad.write_text("CREATE TABLE half (x);\nINSERT INTO nowhere VALUES (1);\n")
    known = registry.migrations()
    before = sql("SELECT * FROM sqlite_master")
    with pytest.raises(Problem, match="nowhere"):
        open_store(find_ville(), [*known, str(good), str(bad)], wal=True)
    assert (sql("SELECT * FROM sqlite_master"), titles()) == (before, ["Kept"])
    for _ in range(2):
        open_store(find_ville(), [*known, str(good)], wal=True).close()
    assert sql("SELECT title FROM tasks") == [("Kept; upgraded",)]
    assert sql("PRAGMA user_version") == [(len(known) + 1,)]


def test_every_earlier_format_opens():
    for count in range(1, len(registry.migrations())):
        STORE.unlink()
        open_store(find_ville(), registry.migrations()[:count], wal=True).close()
        assert data("status")["columns"]["todo"] == 0


@contextmanager
def no_shared_memory():
    """One of SQLite's own file layers that, like some network drives, cannot do WAL."""
    connect = sqlite3.connect

    def without(path, *args, **options):
        return connect(f"file:{path}?vfs=unix-none", *args, uri=True, **options)

    with mock.patch("sqlite3.connect", without):
        yield


@pytest.mark.parametrize("existing", [[], ["Kept"]], ids=["new", "moved there"])
def test_where_wal_fails_the_error_names_the_setting_and_that_cures_it(existing):
    if not existing:
        STORE.unlink()
    with no_shared_memory():
        assert "store.wal = false" in refusal("task", "new", "Lost")["message"]
        data("config", "set", "store.wal", "off")
        data("task", "new", "New")
        assert titles() == [*existing, "New"]
    assert sql("PRAGMA journal_mode") == [("delete",)]


def test_turning_wal_off_while_the_store_is_open_elsewhere_stops_nothing():
    with closing(sqlite3.connect(STORE)) as keeper:
        keeper.execute("SELECT * FROM tasks").fetchall()
        write_ville(f"store.wal = false\n{TEAM}")
        assert titles() == ["Kept"]
    assert titles() == ["Kept"]
    assert sql("PRAGMA journal_mode") == [("delete",)]


def test_nothing_needs_hard_links_or_a_temporary_folder():
    STORE.unlink()
    with mock.patch("os.link", side_effect=PermissionError), mock.patch.dict(os.environ, TMPDIR="/nowhere"):
        for line in ("config set fps 5", "task new A", "task take T1", "send ann Hello", "status"):
            data(*line.split())


def test_a_full_disk_is_told_and_loses_nothing(sandbox):
    note = json.dumps({"text": "x" * 200_000})
    full = sandbox.run("sh", "-c", "ulimit -f 128; tmv task note T1 --stdin-json", stdin=note, check=False)
    assert (full.returncode, "free space" in full.stderr) == (1, True)
    assert data("task", "show", "T1")["notes"] == []
    assert data("log", "--since", "0")["type"] == "task.created"


@pytest.mark.parametrize("wal", [True, False])
def test_a_planted_rollback_journal_is_refused_before_it_can_delete_a_file(sandbox, wal):
    diary = sandbox.home / "diary.txt"
    diary.write_text("Dear diary")
    data("config", "set", "store.wal", str(wal))
    mark, name, planted = bytes.fromhex("d9d505f920a163d7"), os.fsencode(diary), Path(f"{STORE}-journal")
    header = mark + struct.pack(">5I", 0, 0, STORE.stat().st_size // 4096, 512, 4096)

    with closing(open_store(find_ville(), registry.migrations(), wal=wal)) as already_open:
        planted.write_bytes(header.ljust(516, b"\0") + name + struct.pack(">2I", len(name), sum(name)) + mark)
        with pytest.raises(Problem, match="delete another file"):
            already_open.changed()
    assert refusal("task", "list")["code"] == "store_tampered"

    assert diary.read_text() == "Dear diary"
    planted.unlink()
    assert titles() == ["Kept"]


def test_a_link_that_appears_after_the_check_is_not_written_through(sandbox):
    elsewhere = sandbox.home / "profile"
    elsewhere.touch()

    def swap(*_):
        STORE.unlink()
        STORE.symlink_to(elsewhere)

    with mock.patch("tomville.store.opening.refuse_if_tracked", swap):
        assert refusal("task", "new", "Astray")["code"] == "store_linked"
    assert elsewhere.read_bytes() == b""
