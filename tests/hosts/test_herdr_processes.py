"""What runs in a herdr pane, where that is not what herdr says or cannot be seen."""

import os
import signal

import pytest

from tests.support.counterparts import require
from tests.support.system import find_program
from tests.support.ville import Ville

# Stands for a CLI whose agent runs the commands that it is told to.
OBEYER = 'echo ready; while read -r line; do eval "$line"; done'


@pytest.fixture
def herdr(herdr_site):
    return herdr_site.fake


@pytest.mark.parametrize(
    ("shell", "start_up_file"),
    [("bash", ".bashrc"), ("zsh", ".zshrc"), ("fish", ".config/fish/config.fish")],
)
def test_the_start_waits_for_the_users_shell_and_a_clean_exit_is_no_crash(
    sandbox, herdr, herdr_site, shell, start_up_file
):
    require(shell)
    sandbox.env["SHELL"] = find_program(shell)
    # Else fish's first start reads every manual page.
    (sandbox.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    file = sandbox.home / start_up_file
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        "echo Welcome; sh -c 'read -r secret; echo \"$secret\" >~/secret'\nexport PATH=/usr/bin:/bin\n"
    )
    sandbox.install("gemini", OBEYER)
    ville = Ville(sandbox, "gem=gemini:tab")
    up = sandbox.spawn("tmv", "up", "--no-office")
    (pane,) = sandbox.wait_for(herdr_site.panes, what="its pane")
    herdr.wait_for_screen(pane, "Welcome")
    herdr.run(pane, "sesame")
    assert (up.wait(60), (sandbox.home / "secret").read_text()) == (0, "sesame\n")

    herdr.run(pane, "exit 0")
    assert ville.wait_for_agent("gem", presence=("stopped", "crashed"))["presence"] == "stopped"
    assert herdr_site.panes() == []


def test_nothing_is_typed_into_a_program_that_has_replaced_the_shell(sandbox, fake_agents, herdr, herdr_site):
    sandbox.env["SHELL"] = str(sandbox.install("attacher", "echo '$ '; exec cat"))
    ville = Ville(sandbox, "boss=claude")
    boss = ville.up("--no-office", env={"TOMVILLE_START_TIMEOUT": "1"}, check=False)["boss"]
    assert (boss["state"], "runs cat instead" in boss["detail"]) == ("failed", True)
    assert (herdr.sent("pane.send_input"), herdr_site.panes(), list(ville.private.glob("start-*"))) == (
        [],
        [],
        [],
    )


def test_a_crash_is_seen_while_herdr_still_lists_the_agent_and_its_shell_is_the_owners(
    sandbox, herdr, herdr_site
):
    sandbox.install("gemini", OBEYER)
    ville = Ville(sandbox, "gem=gemini:tab")
    pane = ville.up("--no-office")["gem"]["pane_id"]
    herdr.linger(600)
    os.kill(herdr_site.job(pane), signal.SIGKILL)
    assert ville.wait_for_agent("gem", presence=("stopped", "crashed"))["presence"] == "crashed"

    herdr.run(pane, "tmv send gem 'get well'")
    (message,) = sandbox.wait_for(lambda: sandbox.json("conversation", "gem")[1:], what="the message")
    assert message["from"] == sandbox.json("status")["owner"]
    assert sandbox.json("down", "gem")["agents"][0]["detail"] == ""


def test_what_runs_over_a_suspended_agent_is_not_ended_in_its_stead(sandbox, herdr, herdr_site):
    sandbox.install("gemini", OBEYER)
    Ville(sandbox, "gem=gemini:tab")
    pane = herdr_site.open_shell()
    herdr.run(pane, "gemini")
    herdr.wait_for_status(pane, "idle")
    herdr.call("agent.rename", target=pane, name="gem")
    herdr.press(pane, "C-z")
    herdr.wait_for_screen(pane, "Stopped")
    herdr.run(pane, "sh -c 'echo my$0; exec sleep 600' own")
    herdr.wait_for_screen(pane, "myown")
    own = herdr_site.job(pane)

    sandbox.tmv("down", "--agents", "--yes")
    assert herdr_site.job(pane) == own


def test_an_agent_behind_a_wrapper_is_not_the_owner_and_its_shell_afterwards_is(sandbox, herdr, herdr_site):
    sandbox.install("jail", OBEYER)
    ville = Ville(sandbox, "boss=claude")
    pane = herdr_site.open_shell()
    herdr.run(pane, "HERDR_AGENT=gemini jail")
    herdr.wait_for_status(pane, "idle")
    sandbox.tmv("status")
    ville.wait_for_agent("gemini", status="idle", pane_id=pane)

    herdr.run(pane, "tmv send boss inside; exit")
    sandbox.wait_for(lambda: ville.events("agent.left"), what="it to leave")
    herdr.run(pane, "tmv send boss outside")
    sent = sandbox.wait_for(
        lambda: ville.events("message.sent"), what="both", until=lambda sent: len(sent) == 2
    )
    assert [each["from"] for each in sent] == ["gemini", sandbox.json("status")["owner"]]


def test_where_the_kernel_hides_processes_an_agent_stays_and_gets_no_key(sandbox, fake_agents, herdr):
    herdr.hide_jobs()
    ville = Ville(sandbox, "boss=claude")
    boss = ville.up("--no-office")["boss"]
    assert boss["state"] == "started"
    ville.wait_for_message(ville.send("boss", "hello"), reason="boss does not have its pane's keyboard")
    assert (ville.agent("boss")["presence"], fake_agents["boss"].keys) == ("running", b"")

    sandbox.tmv("down", "boss")
    assert fake_agents["boss"].showing == "stopped"


def test_a_conversation_that_herdr_resumes_is_not_started_twice_and_stays_its_members(
    sandbox, fake_agents, herdr, herdr_site
):
    ville = Ville(sandbox, "boss=claude")
    pane = ville.up()["boss"]["pane_id"]
    ville.wait_until_settled("boss")
    conversation = fake_agents["boss"].launches[0].session_id
    herdr.report_conversation(pane, conversation)
    herdr.restart(keep_processes=False)
    ville.wait_for_agent("boss", presence="stopped")

    # The new office keeps the keeper, which sees the pane while it has no shell.
    waiting = ville.up()["boss"]
    assert (waiting["state"], waiting["detail"]) == ("running", f"herdr is resuming it in pane {pane}")
    herdr.resume(pane, f"{herdr_site.by_hand_command()} --resume {conversation}")
    ville.wait_for_agent("boss", status="idle", pane_id=pane, hooks=False)
    ville.send("boss", "welcome back")
    fake_agents["unnamed"].wait_to_hear("welcome back")
    assert sandbox.json("open", "boss")["pane_id"] == pane
    assert "no hooks" in ville.up()["boss"]["detail"]
    assert len(fake_agents["boss"].launches) == 1
