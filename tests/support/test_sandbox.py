"""No test can see the user's own set-up, and none leaves a process behind."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.sandbox import Sandbox
from tests.support.system import without_agents
from tests.support.waiting import wait_for

DETACH = "import subprocess as s; s.Popen(['sleep', '600'], start_new_session=True, stdout=-3, stderr=-3)"


def test_the_test_itself_is_a_throwaway_user(sandbox):
    assert set(os.environ) - {"PYTEST_CURRENT_TEST"} == set(sandbox.env)
    assert (Path.home(), Path.cwd()) == (sandbox.home, sandbox.project)
    assert subprocess.check_output(["git", "config", "user.name"], text=True) == "Test Owner\n"


def test_closing_ends_detached_processes_and_spares_another_sandboxs(sandbox):
    neighbour = sandbox.spawn("sleep", "600")
    with Sandbox() as other:
        other.run(sys.executable, "-c", DETACH)
        assert [process.command for process in other.processes()] == ["sleep 600"]

    assert other.processes() == []
    assert not other.root.exists()
    assert neighbour.poll() is None


def test_the_users_own_agent_clis_are_hidden(tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("claude", "codex", "git"):
        (tmp_path / "bin" / name).touch()

    assert os.listdir(without_agents(tmp_path / "bin", tmp_path / "mirror")) == ["git"]


def test_a_wait_that_fails_shows_the_last_value():
    with pytest.raises(AssertionError, match=r"for an idle lead\. Last value: \nworking"):
        wait_for(lambda: "working", 0, "an idle lead", until="idle".__eq__)
