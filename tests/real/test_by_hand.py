"""What `tmv setup` writes, tried on the real agent CLIs."""

import os
import shlex
from pathlib import Path

from tests.support.agent_clis import executable
from tests.support.asking import wait_for_request
from tests.support.real_team import trusted_ville
from tests.support.script import say, shell
from tests.support.waiting import wait_for


def test_a_claude_started_by_hand_joins_hears_and_is_answered(sandbox, real_agents):
    (sandbox.project / "AGENTS.md").write_text("Indent with pineapples.\n")
    ville = trusted_ville(sandbox, real_agents, "boss=codex")
    sandbox.tmv("setup", "--yes")
    sandbox.tmv("mode", "full")
    sandbox.git("worktree", "add", "--quiet", worktree := sandbox.root / "worktree")
    real_agents.trust(worktree)

    sandbox.run("claude", "-p", "A script's question")
    assert "Indent with pineapples." in repr(real_agents.model.requests)
    assert ville.events("agent.") == []

    pane = sandbox.open_pane("claude", cwd=worktree)
    wait_for(lambda: ville.events("agent.arrived"), 90, "its arrival")
    assert ville.wait_for_agent("claude", status="idle", hooks=True)["pane_id"] == pane

    file = sandbox.root / "allowed"
    real_agents.model.on("Make the file", shell(f"touch {file}"), say("It is made."))
    sent = ville.send("claude", "Make the file")
    request = wait_for_request(ville, "claude")
    assert (request["held"], file.exists()) == (True, False)
    assert ville.message(sent)["state"] == "delivered"
    sandbox.tmv("request", "allow", request["id"])
    sandbox.wait_for_screen(pane, "It is made.")
    assert file.exists()
    ville.wait_until_settled("claude")

    # Without its link, the shared script could not note this agent's tools.
    assert (sandbox.home / ".local/state/tomville/by-hand/seats" / str(ville.pid("claude"))).is_dir()

    real_agents.submit(pane, "/exit")
    wait_for(lambda: [event["reason"] for event in ville.events("agent.left")] == ["stopped"])


def test_a_launched_claude_fires_only_its_own_hooks(sandbox, real_agents):
    ville = trusted_ville(sandbox, real_agents, "boss=claude")
    sandbox.tmv("setup", "--yes")
    shared, calls = sandbox.home / ".local/state/tomville/by-hand", sandbox.root / "calls"
    (shared / "hook").write_text(f"echo script >>{calls}\n" + (shared / "hook").read_text())
    (shared / "bin/tmv").write_text(f"#!/bin/sh\necho tmv >>{calls}\n")
    sandbox.tmv("mode", "full")
    ville.up("--no-office")
    ville.wait_until_settled("boss")

    real_agents.model.on("Make the file", shell(f"touch {sandbox.root}/file"), say("It is made."))
    ville.send("boss", "Make the file")
    sandbox.tmv("request", "allow", wait_for_request(ville, "boss")["id"])
    sandbox.wait_for_screen(ville.pane("boss"), "It is made.")
    assert len(sandbox.json("request", "list", "--all")) == 1
    assert set(calls.read_text().split()) == {"script"}


def test_the_wrapper_starts_npms_codex_as_its_launcher_would(sandbox, real_agents):
    real_agents.trust(sandbox.project)
    through_npm = native_process(sandbox, real_agents, sandbox.open_pane("codex", "--no-daemon"))

    # Only looked at: the pinned Codex is run through the confined command below.
    path = f"{executable('codex').parent}{os.pathsep}{sandbox.env['PATH']}"
    sandbox.tmv("setup", "launcher", "codex", "--yes", env={"PATH": path})
    wrapper = shlex.quote(str(sandbox.home / ".local/bin/codex"))
    sandbox.install("codex", real_agents.network.confine(f'exec {wrapper} "$@"'))
    pane = sandbox.open_pane("codex", "--no-daemon")

    assert native_process(sandbox, real_agents, pane) == through_npm
    assert sandbox.tmux("display-message", "-p", "-t", pane, "#{pane_current_command}") == "codex"
    real_agents.model.on("Show the sum", shell("echo $((40 + 2))th"), say("It is shown."))
    real_agents.submit(pane, "Show the sum")
    real_agents.model.wait_for_text("42th")


def native_process(sandbox, real_agents, pane):
    """The binary that runs in the pane, and the variables that its package gave it."""
    real_agents.wait_for_prompt(pane)
    process = Path("/proc", sandbox.tmux("display-message", "-p", "-t", pane, "#{pane_pid}"))
    if (process / "exe").resolve().name != "codex":
        process = Path("/proc", (process / f"task/{process.name}/children").read_text().split()[0])
    variables = (process / "environ").read_text().split("\0")
    return (process / "exe").resolve(), {each for each in variables if each.startswith("CODEX_MANAGED")}
