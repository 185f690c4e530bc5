import subprocess

import pytest

from tomville.base import processes


@pytest.fixture
def child():
    with subprocess.Popen(["sleep", "60"]) as child:
        yield child
        child.kill()


def test_a_process_that_is_reaped_as_it_is_asked_after_does_not_come_back_to_life(child, monkeypatch):
    process, really_read = processes.identify(child.pid), processes._proc_stat
    assert process.is_alive()
    child.kill()
    monkeypatch.setattr(processes, "_proc_stat", lambda pid: child.wait() and really_read(pid))
    assert not process.is_alive()


@pytest.mark.parametrize(("state", "is_alive"), [("S", True), ("T", True), ("Z", False), ("X", False)])
def test_a_process_is_dead_both_before_and_while_it_is_reaped(child, monkeypatch, state, is_alive):
    monkeypatch.setattr(processes, "_proc_stat", lambda _: [state, *["7"] * 19])
    assert processes.identify(child.pid).is_alive() == is_alive
