"""`tmv claude` and `tmv codex` in a terminal that Tomville can neither read nor type into."""

import pytest

from tests.support.real_team import times_told, trusted_ville

TEXT = "!touch ran\nsecond line $HOME"


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_an_agent_with_no_host_gets_its_mail_without_keys(sandbox, real_agents, cli):
    ville = trusted_ville(sandbox, real_agents, f"solo={cli}")
    # The test needs a terminal that it can read. Without these two variables it is a plain one to the rest.
    terminal = sandbox.open_pane("env", "-u", "TMUX", "-u", "TMUX_PANE", "tmv", cli)
    if cli == "codex":
        real_agents.trust_codex_hooks(terminal)
    real_agents.wait_for_prompt(terminal)
    assert ville.wait_for_agent("solo", presence="running")["pane_id"] == ""

    first = ville.send("solo", "are you there")
    if cli == "codex":
        ville.wait_for_message(first, reason="solo has no pane, and cannot be reached until its first prompt")
        real_agents.submit(terminal, "good morning")
    ville.wait_for_message(first, 90, state="delivered")
    ville.wait_until_settled("solo")
    sandbox.type(terminal, "rename the")
    ville.send("solo", TEXT, "--timeout", "90000")

    assert [times_told(real_agents, "solo", text) for text in ("are you there", TEXT, "rename")] == [1, 1, 0]
    sandbox.wait_for_screen(terminal, "rename the")
    assert not (sandbox.project / "ran").exists()

    sandbox.tmv("down", "--agents", "--yes")
    sandbox.wait_for(sandbox.processes, what="nothing to be left", until=lambda left: not left)
