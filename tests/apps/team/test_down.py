import os
import signal
from pathlib import Path

from tests.support.ville import Ville


def outcomes(report):
    return [(agent["name"], agent["state"]) for agent in report["agents"]]


def test_each_form_of_down_stops_only_what_it_names(site, sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude", "dev-1=claude:tab", "dev-10=claude:tab")
    ville.up()
    assert sandbox.json("down") == {"agents": [], "office": "closed"}
    assert sandbox.json("down", "--office")["office"] == "not open"
    assert sorted(site.tabs()) == ["boss", "dev-1", "dev-10"]

    assert outcomes(sandbox.json("down", "dev-1")) == [("dev-1", "stopped")]
    assert outcomes(sandbox.json("down", "dev-1")) == [("dev-1", "not running")]
    assert sorted(site.tabs()) == ["boss", "dev-10"]

    assert sandbox.tmv("down", "boss", "--agents", check=False).returncode == 2
    unconfirmed = sandbox.tmv("down", "--agents", check=False)
    assert (unconfirmed.returncode, "--yes" in unconfirmed.stderr) == (1, True)
    assert outcomes(sandbox.json("down", "--agents", "--dry-run"))[0] == ("dev-10", "would stop")

    assert outcomes(sandbox.json("down", "--agents", "--yes")) == [("dev-10", "stopped"), ("boss", "stopped")]
    assert site.panes() == []
    assert ville.needs() == []
    assert {fake_agents[name].showing for name in ("boss", "dev-1", "dev-10")} == {"stopped"}
    assert not any(b"\x03" in fake_agents[name].keys for name in ("boss", "dev-10"))


def test_down_lists_who_is_busy_and_enter_declines(sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude", "ann=claude:tab")
    ville.up("--no-office")
    ville.wait_until_settled("boss", "ann")
    fake_agents["boss"].start_working()
    fake_agents["ann"].show_dialog()
    ville.wait_for_agent("ann", status="blocked")

    shell = sandbox.open_pane()
    sandbox.type(shell, "tmv down --agents\r")
    asked = sandbox.wait_for_screen(shell, "Stop them? [y/N]")
    assert "busy" in asked
    assert "waiting for an answer" in asked
    sandbox.press(shell, "Enter")
    sandbox.wait_for_screen(shell, "Nothing was stopped")

    kept = sandbox.json("down", "--agents", "--yes", env={"TOMVILLE_AGENT": "boss"})
    assert outcomes(kept) == [("ann", "stopped"), ("boss", "kept")]
    assert (fake_agents["boss"].showing, fake_agents["ann"].answers) == ("working", [])


def test_a_worktree_keeps_its_commits_and_files_through_down_and_up(sandbox, fake_agents):
    sandbox.init_git()
    ville = Ville(sandbox, "boss=claude", "ann=claude:worktree")
    ville.up("ann", "--no-office")
    worktree = Path(fake_agents["ann"].launches[0].cwd)
    sandbox.git("commit", "--allow-empty", "--message", "Unmerged", cwd=worktree)
    (worktree / "untracked.txt").write_text("draft")
    # Another git holds the index, as during a rebase.
    lock = sandbox.project / ".git/index.lock"
    lock.touch()

    (stopped,) = sandbox.json("down", "--agents", "--yes")["agents"]
    assert f"stays in {worktree}, with 1 unmerged commit on tomville/ann" in stopped["detail"]
    ville.up("ann", "--no-office", "--fresh")
    assert fake_agents["ann"].launches[1].cwd == str(worktree)
    assert (worktree / "untracked.txt").read_text() == "draft"
    assert sandbox.git("log", "-1", "--format=%s", "tomville/ann") == "Unmerged"
    assert lock.exists()


def test_a_pane_in_which_the_user_has_started_something_else_is_kept(site, sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude")
    pane = ville.up("--no-office")["boss"]["pane_id"]
    ville.wait_until_settled("boss")
    os.kill(fake_agents["boss"].launches[0].pid, signal.SIGKILL)
    ville.wait_for_agent("boss", presence="crashed")
    if site.name == "tmux":
        sandbox.tmux("respawn-pane", "-t", pane, "/bin/sh")
    else:
        # The killed agent has left its terminal raw, and asking for marked pastes.
        site.call("pane.send_text", pane_id=pane, text="stty sane; printf '\\033[?2004l%s' $((6 * 7))\n")
        site.wait_for_screen(pane, "42")
    site.run(pane, "sh -c 'echo my$0; exec sleep 600' own")
    site.wait_for_screen(pane, "myown")

    (boss,) = sandbox.json("down", "boss")["agents"]
    assert (boss["detail"], site.panes()) == ("pane kept", [pane])


def test_the_offices_pane_is_kept_once_it_runs_something_else(sandbox, fake_agents, herdr_site):
    ville = Ville(sandbox, "boss=claude")
    ville.up()
    (pane,) = herdr_site.tabs()["office"]
    herdr_site.wait_for_screen(pane, "boss")

    os.kill(office := herdr_site.job(pane), signal.SIGKILL)
    # Not by the shell's "Killed": an escape code that was cut short swallows its first letter.
    sandbox.wait_for(lambda: herdr_site.job(pane) != office)
    herdr_site.call("pane.send_text", pane_id=pane, text="\nsh -c 'echo my$0; exec sleep 600' own\n")
    herdr_site.wait_for_screen(pane, "myown")
    assert (sandbox.json("down")["office"], pane in herdr_site.panes()) == ("not open", True)


def test_a_closed_pane_is_a_stop_and_not_a_crash(site, sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude", "ann=claude:tab")
    site.close(ville.up("--no-office")["ann"]["pane_id"])
    assert ville.wait_for_agent("ann", presence=("stopped", "crashed"))["presence"] == "stopped"
    assert ville.agent("boss")["presence"] == "running"
