"""When a keeper gives way to newer code. tests/apps/install has real updates."""

import sys
from types import SimpleNamespace

import pytest

from tests.cli.running import tmv, write_ville
from tomville.base import background, code, locks
from tomville.base.files import read_record, write_record
from tomville.base.paths import find_ville
from tomville.keeper import renewal
from tomville.runtimes import launch


@pytest.fixture
def disk(monkeypatch, sandbox):
    disk = SimpleNamespace(stamp="old", fault="", now=0.0)
    monkeypatch.setattr(code, "stamp", lambda: disk.stamp)
    monkeypatch.setattr(code, "fault", lambda: disk.fault)
    monkeypatch.setattr(renewal, "time", SimpleNamespace(monotonic=lambda: disk.now))
    keeper = renewal.Renewal(find_ville())

    def after(seconds):
        disk.now += seconds
        return "stays" if not keeper.must_leave() else "starts over" if keeper.is_due else "exits"

    disk.after = after
    return disk


def test_it_starts_over_once_the_new_code_has_settled_and_runs(disk):
    assert disk.after(100) == "stays"
    disk.stamp, disk.fault = "new", "ImportError"
    assert [disk.after(seconds) for seconds in (1, 3, 61, 61, 61)] == ["stays"] * 5
    disk.stamp, disk.fault = "mended", ""
    assert [disk.after(seconds) for seconds in (1, 1)] == ["stays"] * 2
    with locks.acquire(code.update_lock()):
        assert disk.after(5) == "stays"
    assert disk.after(1) == "starts over"


def test_it_exits_once_tomville_has_been_gone_for_a_while(disk, monkeypatch, sandbox):
    monkeypatch.setattr(code, "PACKAGE", sandbox.home / "gone")
    disk.stamp, disk.fault = "", "No module named tomville"
    assert [disk.after(seconds) for seconds in (1, 3, 61, 61)] == ["stays", "stays", "stays", "exits"]


def test_it_mends_the_seats_of_its_own_or_a_vanished_tomville_and_keeps_their_state(sandbox, monkeypatch):
    ville = find_ville()
    pythons = {"own": sys.executable, "vanished": str(sandbox.home / "gone/python"), "other": "/bin/sh"}
    for name, python in pythons.items():
        with monkeypatch.context() as patch:
            patch.setattr(sys, "executable", python)
            launch.furnish(ville.seats / name)
        for file in ("hook", "waiting"):
            (ville.seats / name / file).write_text("old")
    renewal.Renewal(ville).take_office()
    assert [name for name in pythons if (ville.seats / name / "hook").read_text() == "old"] == ["other"]
    assert sandbox.run(ville.seats / "vanished/bin/tmv", "--version").stdout.startswith("tomville")
    assert all((ville.seats / name / "waiting").exists() for name in pythons)


def test_the_doctor_names_a_keeper_of_another_copy(monkeypatch):
    write_ville()
    origin = background.keeper_origin(find_ville())
    renewal.Renewal(find_ville()).take_office()
    monkeypatch.setattr(background, "keeper_pid", lambda _: 2)
    assert "another copy" not in tmv("doctor").out
    write_record(origin, read_record(origin) | {"environment": "/opt/old"})
    assert "another copy of Tomville, the one in /opt/old" in tmv("doctor").out
