"""What fires no hook in the real CLIs still shows in their status."""

import os
import signal

import pytest

from tests.support.real_team import start_alone
from tests.support.script import fail, pause, shell


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_an_api_error_esc_and_a_kill_each_show(sandbox, real_agents, cli):
    real_agents.model.on("break down", fail(400))
    real_agents.model.on("think hard", shell("tmv status"), pause())
    ville = start_alone(sandbox, real_agents, cli)
    pane = ville.pane("solo")

    ville.send("solo", "break down", "--until", "delivered", "--timeout", "90000")
    sandbox.wait_for_screen(pane, "scripted failure")
    ville.wait_for_agent("solo", status="idle")

    ville.send("solo", "think hard")
    real_agents.model.wait_for_text("open task", timeout=90)
    ville.wait_for_agent("solo", status="working", tool="Bash")
    real_agents.press_until(pane, "Escape", lambda screen: "nterrupted" in screen)
    ville.wait_for_agent("solo", status="idle", tool="")

    os.killpg(ville.pid("solo"), signal.SIGKILL)
    ville.wait_for_agent("solo", presence="crashed", status="unknown")
    assert ville.needs() == [("crashed", "solo")]
    assert ville.up("--no-office")["solo"]["state"] == "resumed"
    assert ville.needs() == []
