import json
import os
import signal

import pytest

from tests.support.ville import Ville


def states(report):
    return {name: agent["state"] for name, agent in report.items()}


def test_up_starts_each_agent_in_its_place_and_a_second_run_reuses_them(site, sandbox, fake_agents):
    sandbox.init_git()
    places = ("boss=claude", "ann=claude:worktree", "bob=claude:pane", "cy=claude:pane", "di=claude:tab")
    ville = Ville(sandbox, *places)
    assert set(states(ville.up("--dry-run")).values()) == {"would start"}
    assert site.panes() == []

    started = ville.up(env={"A_KEY": "it's $HOME"})
    assert set(states(started).values()) == {"started"}
    pane = {name: agent["pane_id"] for name, agent in started.items()}
    tabs = site.tabs()
    assert tabs == {
        "boss": [pane["boss"], pane["bob"], pane["cy"]],
        "ann": [pane["ann"]],
        "di": [pane["di"]],
        "office": tabs["office"],
    }
    site.wait_for_screen(tabs["office"][0], "boss")

    (boss,), (ann,) = fake_agents["boss"].launches, fake_agents["ann"].launches
    assert boss.cwd == str(sandbox.project)
    assert sandbox.git("-C", ann.cwd, "branch", "--show-current") == "tomville/ann"
    assert not ann.cwd.startswith(str(sandbox.project))
    assert (ann.env["TOMVILLE_AGENT"], ann.env["A_KEY"]) == ("ann", "it's $HOME")
    assert ann.env.get("HERDR_PANE_ID" if site.name == "herdr" else "TMUX_PANE") == pane["ann"]
    assert sandbox.run("sh", "-c", "command -v tmv", env={"PATH": ann.env["PATH"]}).stdout.startswith(
        ann.env["TOMVILLE_SEAT"]
    )
    assert "You are ann, a worker" in ann.argv[ann.argv.index("--append-system-prompt") + 1]
    with open(ann.argv[ann.argv.index("--settings") + 1]) as settings:
        allowed = json.load(settings)["permissions"]["allow"]
    assert "Bash(tmv task *)" in allowed
    assert not {"Bash(tmv *)", "Bash(tmv request *)", "Bash(tmv up *)"} & set(allowed)
    assert list(ville.private.glob("start-*")) == []
    ville.wait_until_settled(*pane)

    again = sandbox.json("up")
    assert ({agent["state"] for agent in again["agents"]}, again["office"]) == ({"running"}, "running")
    assert site.tabs() == tabs
    assert [len(fake_agents[name].heard) for name in pane] == [1] * len(pane)
    assert [agent["name"] for agent in sandbox.json("status")["agents"]] == list(pane)

    sandbox.tmv("open", "cy")
    assert pane["cy"] in site.focused()


def test_a_trust_question_is_left_to_the_user_and_the_first_message_follows(site, sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude")
    fake_agents["boss"].ask_trust_at_start()
    for _ in range(2):
        boss = ville.up("--no-office")["boss"]
        assert (boss["state"], "trust the folder" in boss["detail"]) == ("waiting", True)
    assert fake_agents["boss"].keys == b""

    site.run(boss["pane_id"], "")
    ville.wait_until_settled("boss")
    assert ["You are boss" in heard for heard in fake_agents["boss"].heard] == [True]


def test_one_failure_is_explained_and_does_not_stop_the_rest(site, sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude", "ann=claude:tab", "bob=codex:tab", "cy=claude:tab")
    fake_agents["ann"].fail_at_start("error: unknown option '--fast'")
    result = sandbox.tmv("up", "--no-office", "--json", check=False)
    report = {agent["name"]: agent for agent in json.loads(result.stdout)["agents"]}
    assert result.returncode == 1
    assert states(report) == {"boss": "started", "ann": "failed", "bob": "failed", "cy": "started"}
    assert "npm install -g @openai/codex" in report["bob"]["detail"]
    for part in (f"pane {report['ann']['pane_id']} has ended", "unknown option '--fast'", "agents.ann.args"):
        assert part in report["ann"]["detail"]

    fake_agents["ann"].fail_at_start(None)
    assert states(ville.up("ann", "--no-office")) == {"ann": "started"}
    assert report["ann"]["pane_id"] not in site.panes()


def test_an_agent_that_shows_no_prompt_in_time_is_named_with_its_process(site, sandbox):
    sandbox.install("claude", "echo 'Checking for updates'; exec sleep 600")
    ville = Ville(sandbox, "boss=claude")
    boss = ville.up("--no-office", env={"TOMVILLE_START_TIMEOUT": "1"}, check=False)["boss"]
    assert boss["state"] == "failed"
    for part in ("no prompt within 1 seconds", "runs sleep 600", "Checking for updates"):
        assert part in boss["detail"]


def test_up_restarts_a_crashed_agent_in_its_last_conversation(site, sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude")
    ville.up("--no-office")
    ville.wait_until_settled("boss")
    os.kill(fake_agents["boss"].launches[0].pid, signal.SIGKILL)
    ville.wait_for_agent("boss", presence="crashed")

    restarted = ville.up("--no-office")["boss"]
    first, second = fake_agents["boss"].launches
    assert (restarted["state"], second.session_id) == ("resumed", first.session_id)
    assert site.panes() == [restarted["pane_id"]]


def test_a_locked_codex_conversation_goes_on_in_a_fork(site, sandbox):
    box = r"stty -echo; printf '› \n\n  a model · a folder\n'; exec sleep 600"
    locked = "echo 'This conversation is open in another app'; exec sleep 600"
    sandbox.install("codex", f'echo "$1 $2" >>~/starts; case $1 in resume) {locked};; *) {box};; esac')
    ville = Ville(sandbox, "dev=codex")
    ville.up("--no-office")
    ville.hook("dev", "UserPromptSubmit", kind="codex")
    sandbox.tmv("inbox", "--as", "dev")
    sandbox.tmv("down", "dev")

    assert states(ville.up("--no-office")) == {"dev": "resumed"}
    assert (sandbox.home / "starts").read_text().splitlines()[1:] == ["resume talk-dev", "fork talk-dev"]
    assert len(site.panes()) == 1


def test_up_inside_a_pane_opens_its_tabs_beside_that_pane(sandbox, fake_agents):
    Ville(sandbox, "boss=claude")
    shell = sandbox.open_pane()
    sandbox.type(shell, "tmv up --no-office\r")
    sandbox.wait_for_screen(shell, "started")
    assert len(sandbox.tmux("list-sessions").splitlines()) == 1


@pytest.mark.parametrize(
    ("host", "said"),
    [("none", '"none"'), ("herdr", "herdr does not answer"), ("tmux", "tmux 2.9 is too old")],
)
def test_with_no_usable_host_up_says_why_and_starts_nothing(sandbox, fake_agents, host, said):
    sandbox.install("tmux", "echo tmux 2.9")
    ville = Ville(sandbox, "boss=claude")
    refusal = sandbox.tmv("up", env={"TOMVILLE_HOST": host}, check=False)
    assert (refusal.returncode, said in refusal.stderr, "tmv run NAME" in refusal.stderr) == (1, True, True)
    assert ville.agent("boss")["presence"] == "stopped"


@pytest.mark.parametrize("is_link", [False, True])
def test_a_sandbox_may_write_the_shared_notes_unless_they_lead_elsewhere(sandbox, is_link):
    sandbox.install("codex", 'echo "$@"')
    Ville(sandbox, "dev=codex")
    notes = sandbox.project / "notes"
    if is_link:
        notes.symlink_to(sandbox.home)
    pane = sandbox.open_pane("sh", "-c", "tmv run dev >~/arguments; echo ran; sleep 600")
    sandbox.wait_for_screen(pane, "ran")
    assert (f'"{notes}"' in (sandbox.home / "arguments").read_text()) != is_link
    assert notes.is_dir()


def test_a_worker_may_not_start_or_stop_the_team(sandbox):
    Ville(sandbox)
    for command in ("up", "down"):
        refusal = sandbox.tmv(command, env={"TOMVILLE_AGENT": "ann"}, check=False)
        assert (refusal.returncode, "this is ann" in refusal.stderr) == (1, True)


def test_the_notes_folder_that_a_launch_makes_in_a_clone_stays_out_of_git(sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude")
    sandbox.init_git()
    ville.up("--no-office")
    assert sandbox.git("check-ignore", "notes/plan.md") == "notes/plan.md"
