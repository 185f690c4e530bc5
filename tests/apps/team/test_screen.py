import os
import signal

from tests.support.fake_team import start_fakes
from tests.support.ville import Ville
from tests.support.waiting import wait_for


def test_the_owner_sees_an_agents_screen_as_plain_text(site, sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude", "ann=claude:tab")
    assert "ann is not running" in sandbox.tmv("screen", "ann", check=False).stderr
    ville.up("--no-office")
    ville.wait_until_settled("boss", "ann")
    fake_agents["ann"].wait_until("idle")
    fake_agents["ann"].forget_keys()
    fake_agents["ann"].suggest("a dim suggestion")

    shown = wait_for(
        lambda: sandbox.json("screen", "ann"), until=lambda now: "a dim suggestion" in now["text"]
    )
    assert shown["agent"] == "ann"
    assert "\x1b" not in shown["text"]
    assert "[2m" not in shown["text"]
    assert fake_agents["ann"].keys == b""

    by_agent = sandbox.tmv("screen", "ann", check=False, env={"TOMVILLE_AGENT": "boss"})
    assert (by_agent.returncode, by_agent.stdout) == (1, "")


def test_a_pane_is_read_after_a_crash_but_not_once_another_program_has_it(sandbox, fake_agents):
    ville = start_fakes(sandbox, fake_agents, "boss", "ann")
    pane = ville.pane("ann")
    sandbox.tmux("respawn-pane", "-k", "-t", pane, "echo my own secrets; sleep 300")
    sandbox.wait_for_screen(pane, "my own secrets")
    refused = sandbox.tmv("screen", "ann", check=False)
    assert (refused.returncode, refused.stdout) == (1, "")

    fake_agents["boss"].suggest("last words")
    sandbox.wait_for_screen(ville.pane("boss"), "last words")
    os.kill(ville.pid("boss"), signal.SIGKILL)
    ville.wait_for_agent("boss", presence="crashed")
    assert "last words" in sandbox.json("screen", "boss")["text"]
