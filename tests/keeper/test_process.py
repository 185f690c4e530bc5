"""The keeper as a process: who starts it, and that there is only one."""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.counterparts import require
from tests.support.ville import Ville
from tests.support.waiting import PATIENCE_SECONDS
from tomville.actions.context import Context
from tomville.base import background
from tomville.base.paths import find_ville
from tomville.config.settings import user_settings_file
from tomville.keeper.loop import Keeper


def running_keeper(sandbox):
    return sandbox.wait_for(lambda: sandbox.json("keeper", "status")["pid"], what="a keeper")


def test_of_many_that_start_at_once_one_stays_and_a_killed_one_is_replaced(sandbox):
    ville = Ville(sandbox)
    ville.hook("ann", "SessionStart.startup")
    running_keeper(sandbox)
    sandbox.tmv("keeper", "stop")

    rivals = [sandbox.spawn(sys.executable, "-m", "tomville.keeper", sandbox.project) for _ in range(4)]
    sandbox.wait_for(lambda: [rival.poll() for rival in rivals], until=lambda ends: ends.count(0) == 3)
    (winner,) = (rival for rival in rivals if rival.poll() is None)
    assert running_keeper(sandbox) == winner.pid

    winner.send_signal(signal.SIGKILL)
    winner.wait()
    ville.hook("ann", "UserPromptSubmit")
    assert running_keeper(sandbox) != winner.pid


def test_an_agents_commands_never_start_it_and_the_owners_do_when_they_leave_it_work(sandbox):
    ville = Ville(sandbox)
    log = ville.private / "keeper.log"
    ville.send("ann", "for a stopped agent")
    assert not log.exists()
    ville.hook("ann", "SessionStart.startup")
    running_keeper(sandbox)
    sandbox.tmv("keeper", "stop")
    log.unlink()

    for command in (
        ["send", "ann", "hi"],
        ["status"],
        ["inbox"],
        ["task", "new", "Work"],
        ["keeper", "start"],
    ):
        sandbox.tmv(*command, env={"TOMVILLE_AGENT": "boss"}, check=command[0] != "keeper")
    sandbox.tmv("send", "ann", "only trying", "--dry-run")
    # Whoever starts a keeper opens its log first.
    assert not log.exists()

    ville.send("ann", "hello")
    running_keeper(sandbox)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_one_that_a_hook_starts_is_detached_and_is_no_agent(sandbox):
    Ville(sandbox).hook("ann", "SessionStart.startup", pid=os.getpid())

    keeper = running_keeper(sandbox)

    environment = Path(f"/proc/{keeper}/environ").read_text()
    assert ("TOMVILLE_AGENT" in environment, "CLAUDE_PID" in environment) == (False, False)
    assert os.getsid(keeper) == keeper


def test_one_that_is_still_starting_counts_and_can_be_stopped(sandbox):
    Ville(sandbox)
    paths = find_ville()
    with background.register_viewer(paths):
        background.start_keeper(paths, user_settings_file())
        assert background.keeper_runs(paths)
        background.stop_keeper(paths)
        assert (background.keeper_runs(paths), sandbox.processes()) == (False, [])


def test_it_keeps_none_of_its_starters_pipes_open(sandbox):
    Ville(sandbox)
    with background.register_viewer(find_ville()):
        sandbox.run("sh", "-c", "tmv keeper start 3>&1 9>&1 | cat", timeout=PATIENCE_SECONDS)
        assert sandbox.json("keeper", "status")["running"]


def test_a_send_does_not_fail_once_it_is_stored_although_no_keeper_can_start(sandbox):
    ville = Ville(sandbox)
    ville.hook("ann", "SessionStart.startup")
    sandbox.tmv("keeper", "stop")
    log = ville.private / "keeper.log"
    log.unlink()
    log.mkdir()

    assert "The keeper could not be started" in sandbox.tmv("send", "ann", "once").stderr
    assert not sandbox.json("keeper", "status")["running"]


def test_it_polls_as_the_offices_option_says(sandbox):
    require("tmux")
    Ville(sandbox)
    sandbox.wait_for_screen(sandbox.open_pane("tmv", "--poll", "7"), "ann")

    with closing(Context(find_ville())) as ctx:
        Keeper(ctx)
        ctx.refresh_settings()
        assert ctx.settings["poll_seconds"] == 7
    sandbox.tmux("kill-server")
    sandbox.wait_for(lambda: not background.has_viewer(ctx.ville))
    sandbox.tmv("keeper", "stop")
    ctx.refresh_settings()
    assert ctx.settings.source("poll_seconds") == "default"
