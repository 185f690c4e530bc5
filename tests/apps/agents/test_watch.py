"""The keeper's second source, against fake agents in tmux."""

import os
import shutil
import signal
from contextlib import closing
from unittest.mock import Mock

import pytest

from tests.support.fake_team import start_fakes
from tomville.actions.context import scratch
from tomville.apps.agents import departures
from tomville.apps.agents.screen_watch import ScreenWatch


def test_what_fires_no_hook_still_shows_and_a_silent_tool_stays_working(sandbox, fake_agents):
    ville = start_fakes(sandbox, fake_agents, "ann", "bob")
    ann, bob = fake_agents["ann"], fake_agents["bob"]
    for agent in (bob, ann):
        agent.start_working()
        ville.wait_for_agent(agent.name, status="working")

    ann.show_dialog()
    ville.wait_for_agent("ann", status="blocked", source="screen", detail="needs approval")
    assert ville.needs() == [("blocked", "ann")]
    ann.close_dialog()
    ville.wait_for_agent("ann", status="working")
    ann.interrupt()
    ville.wait_for_agent("ann", status="idle", source="screen")
    os.killpg(ville.pid("ann"), signal.SIGKILL)
    ville.wait_for_agent("ann", presence="crashed", status="unknown")

    assert (ville.agent("bob")["status"], ville.agent("bob")["source"]) == ("working", "hook")


def test_done_becomes_idle_once_the_result_is_picked_up(sandbox, fake_agents):
    ville = start_fakes(sandbox, fake_agents, "ann", "bob", "cy")
    for name in ("ann", "bob"):
        card = sandbox.json("task", "new", "Work", "--agent", name)["id"]
        sandbox.tmv("task", "move", card, "review", "--as", name)
    for name in ("ann", "bob", "cy"):
        ville.send(name, "report")
    ville.wait_until_settled("ann", "bob", "cy")

    # With no card in Review, cy is done for a short while. The others stay so.
    ville.wait_for_agent("cy", status="idle")
    assert [ville.agent(name)["status"] for name in ("ann", "bob")] == ["done", "done"]

    sandbox.tmv("task", "move", "T1", "done")
    ville.wait_for_agent("ann", status="idle")
    sandbox.open_pane("env", "-u", "TMUX", "tmux", "attach-session", "-t", ville.pane("bob"))
    ville.wait_for_agent("bob", status="idle")
    assert sandbox.json("task", "show", "T2")["column"] == "review"


def test_a_tmux_that_hangs_is_not_asked_again_and_holds_up_no_mail(sandbox, fake_agents):
    ville = start_fakes(sandbox, fake_agents, "ann", "bob")
    for name in ("ann", "bob"):
        fake_agents[name].start_working()
        ville.wait_for_agent(name, status="working")
    calls, gate = sandbox.root / "calls", sandbox.root / "gate"
    hang = f"echo $$ >> {calls}; until [ -e {gate} ]; do sleep 0.1; done"
    sandbox.install("slow", f'{hang}; exec {shutil.which("tmux")} "$@"').rename(sandbox.bin / "tmux")
    sandbox.wait_for(calls.exists, what="the keeper's next look")

    sent = ville.send("ann", "through your hook")
    fake_agents["ann"].finish()
    ville.wait_for_message(sent, state="delivered")
    ville.wait_until_settled("ann")
    hanging = {str(process.pid) for process in sandbox.processes()} & set(calls.read_text().split())
    # One for the watch over the team, and one for the lookout for newcomers.
    assert len(hanging) <= 2

    gate.touch()
    fake_agents["bob"].interrupt()
    ville.wait_for_agent("bob", status="idle")


def test_news_is_not_forgotten_with_a_round_that_fails(sandbox, monkeypatch):
    watch, sweep = ScreenWatch(), Mock(side_effect=[TimeoutError, []])
    monkeypatch.setattr(departures, "sweep", sweep)
    with closing(scratch(sandbox.project, "[agents.ann]\nkind = 'claude'")) as ctx:
        with pytest.raises(TimeoutError):
            watch.step(ctx)
        watch.step(ctx)
        watch.step(ctx)
    assert sweep.call_count == 2
