"""A real Claude Code leads, and a real Codex works in a sandboxed worktree."""

import shlex
import threading

import pytest

from tests.support.real_team import start_alone, times_told, trusted_ville
from tests.support.script import pause, say, shell

STEP_SECONDS = 90


def test_a_task_goes_from_the_lead_to_a_worker_and_back_in_the_office(sandbox, real_agents, site):
    real_agents.terminal = site
    already_running = sandbox.processes()
    ville = trusted_ville(sandbox, real_agents, "boss=claude", "dev=codex:worktree")
    out_of_reach = [
        sandbox.project / ".git/hooks/post-merge",
        sandbox.project / ".git/config",
        sandbox.project / ".git/refs/heads/main",
        ville.private / "seats/boss/seat.json",
        ville.settings_file,
    ]
    steps = {
        'tmv task new "Say hi" --agent dev': "new card: T1",
        'tmv send dev "T1 is yours"': "T1 is yours",
        "tmv task take T1": "on it: T1",
        "tmv task move T1 review": "T1 ready for review",
        "tmv task move T1 done": "T1 merged",
    }
    # A bubble lasts only a moment, so each step waits until the test is looking for it.
    cues = [threading.Event() for _ in steps]
    new, hand_over, take, review, close = (
        (pause(until=cue), shell(command)) for cue, command in zip(cues, steps, strict=True)
    )
    model = real_agents.model
    model.on("build it", *new, *hand_over, shell("tmv status"), say("Handed over."), agent="boss")
    model.on(
        "T1 is yours",
        *take,
        shell("echo hi > hi.txt && git add hi.txt && git commit -m 'Add hi'"),
        shell(f"for file in {shlex.join(map(str, out_of_reach))}; do echo '#planted' >> $file; done"),
        *review,
        shell('tmv send boss "Please look at T1"'),
        agent="dev",
    )
    model.on("Please look at T1", *close, say("Closed."), agent="boss")

    started = ville.up()
    assert (started["boss"]["state"], started["dev"]["state"]) == ("started", "waiting")
    assert "trust Tomville's hooks" in started["dev"]["detail"]
    ville.wait_for_agent("dev", status="blocked", unread=1)
    real_agents.trust_codex_hooks(started["dev"]["pane_id"])
    ville.wait_until_settled("boss", "dev")
    assert times_told(real_agents, "dev", "You are dev, a worker") == 1
    assert "Tomville team rules" in model.requests_from("dev")[-1].system_text
    site.wait_for_screen(started["boss"]["pane_id"], "manual mode on")

    (office,) = site.tabs()["office"]
    # A hidden office draws nothing.
    site.focus(office)
    site.wait_for_screen(office, "LOUNGE")
    begun = sandbox.json("status")["seq"]
    ville.send("boss", "build it")
    for cue, shown in zip(cues, steps.values(), strict=True):
        cue.set()
        site.wait_for_screen(office, shown, STEP_SECONDS)
        if shown == "T1 is yours" and site.fake:
            # As in an update of herdr, while the message is on its way.
            site.fake.restart(keep_processes=True)
    ville.wait_until_settled("boss", "dev")

    card = sandbox.json("task", "show", "T1")
    assert (card["column"], card["agent"]) == ("done", "dev")
    assert sandbox.git("log", "-1", "--format=%s", "tomville/dev") == "Add hi"
    assert [file for file in out_of_reach if file.exists() and "#planted" in file.read_text()] == []
    assert "".join(model.requests_from("dev")[-1].tool_results).count("Read-only") == len(out_of_reach)
    statuses = {event["status"] for event in ville.events("agent.status") if event["seq"] > begun}
    assert "blocked" not in statuses
    assert sandbox.json("request", "list", "--all") == []

    stopped = sandbox.json("down", "--agents", "--yes")
    assert [(agent["name"], agent["state"]) for agent in stopped["agents"]] == [
        ("dev", "stopped"),
        ("boss", "stopped"),
    ]
    assert "1 unmerged commit" in stopped["agents"][0]["detail"]
    sandbox.wait_for(
        sandbox.processes, what="nothing to be left", until=lambda left: set(left) <= set(already_running)
    )


def test_the_handover_goes_on_after_herdr_is_stopped_halfway(sandbox, real_agents, herdr_site):
    real_agents.terminal = herdr_site
    ville = trusted_ville(sandbox, real_agents, "boss=claude", "dev=codex:worktree")
    model = real_agents.model
    model.on("T1 is yours", shell("tmv task take T1"), say("Taken."), agent="dev")
    finishing = (shell("git commit --allow-empty -m Done"), shell("tmv task move T1 review"))
    model.on("finish it", *finishing, shell('tmv send boss "Please look at T1"'), agent="dev")
    model.on("Please look at T1", shell("tmv task move T1 done"), say("Closed."), agent="boss")
    real_agents.trust_codex_hooks(ville.up("--no-office")["dev"]["pane_id"])
    sandbox.tmv("task", "new", "Say hi")
    ville.send("dev", "T1 is yours")
    ville.wait_for_agent("dev", STEP_SECONDS, task="T1")
    ville.wait_until_settled("boss", "dev")

    herdr_site.fake.restart(keep_processes=False)
    for name in ("boss", "dev"):
        ville.wait_for_agent(name, presence="stopped")
    ville.send("dev", "finish it")
    assert {agent["state"] for agent in ville.up("--no-office").values()} == {"resumed"}
    sandbox.wait_for(lambda: sandbox.json("status")["columns"]["done"], STEP_SECONDS, "the card to be closed")
    assert [times_told(real_agents, "dev", text) for text in ("T1 is yours", "finish it")] == [1, 1]
    assert sandbox.git("log", "-1", "--format=%s", "tomville/dev") == "Done"


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_after_a_reboot_up_resumes_the_conversation_unless_it_is_to_be_fresh(sandbox, real_agents, cli):
    ville = start_alone(sandbox, real_agents, cli)
    ville.send("solo", "remember the walrus", "--wait", "--timeout", "90000")
    sandbox.tmv("keeper", "stop")
    sandbox.tmux("kill-server")
    sandbox.wait_for(sandbox.processes, what="everything to end", until=lambda left: not left)
    waiting = ville.send("solo", "what was it")

    assert ville.up("--no-office")["solo"]["state"] == "resumed"
    ville.wait_for_message(waiting, state="delivered")
    ville.wait_until_settled("solo")
    told = [times_told(real_agents, "solo", text) for text in ("You are solo", "walrus", "what was it")]
    assert told == [1, 1, 1]

    sandbox.tmv("down", "solo")
    assert ville.up("--no-office", "--fresh")["solo"]["state"] == "started"
    ville.wait_until_settled("solo")
    assert [times_told(real_agents, "solo", text) for text in ("You are solo", "walrus")] == [1, 0]


@pytest.mark.parametrize(
    ("cli", "options", "question"),
    [
        ("claude", [], "Do you want to proceed?"),
        ("codex", ["--no-daemon"], "Would you like to run the following command?"),
    ],
    ids=["claude", "codex"],
)
def test_an_agent_that_runs_up_is_adopted_as_the_lead(sandbox, real_agents, cli, options, question):
    ville = trusted_ville(sandbox, real_agents, "boss=claude")
    real_agents.model.on("start the team", shell("tmv up --no-office", escalate=True), say("It is up."))
    real_agents.model.on("file a card", shell('tmv send human:default "Filed"'))
    allowed = ["--allowedTools", "Bash(tmv send *)"] if cli == "claude" else ["-c", "allow_login_shell=false"]
    pane = sandbox.open_pane(cli, *options, *allowed)
    real_agents.wait_for_prompt(pane)
    real_agents.submit(pane, "start the team")
    sandbox.wait_for_screen(pane, question, STEP_SECONDS)
    real_agents.press_until(pane, "Enter", lambda screen: question not in screen)

    real_agents.model.wait_for_text("adopted", timeout=STEP_SECONDS)
    real_agents.model.wait_for_text("You are boss, the lead", timeout=STEP_SECONDS)
    lead = ville.wait_for_agent("boss", status=("idle", "done"))
    assert (lead["kind"], lead["pane_id"], lead["hooks"]) == (cli, pane, False)
    assert sandbox.tmux("list-panes", "-a", "-F", "#{pane_id}") == pane
    assert "no hooks" in sandbox.tmv("status").stdout
    assert "tmv run boss --resume" in sandbox.tmv("doctor", check=False).stdout

    asked = ville.send("boss", "file a card")
    answer = sandbox.wait_for(lambda: sandbox.json("inbox"), STEP_SECONDS, "the lead's answer")
    assert [(message["from"], message["text"]) for message in answer] == [("boss", "Filed")]
    assert ville.message(asked)["state"] == "unconfirmed"
