"""Agents that were started by hand."""

import json

import pytest

from tests.support import captures
from tests.support.sites import TmuxSite
from tests.support.ville import Ville
from tomville.runtimes.kinds import kind_of_command, will_show_prompt


def guests(sandbox):
    agents = sandbox.json("status")["agents"]
    return {agent["name"]: agent for agent in agents if agent["name"] != "boss"}


def wait_for_guests(sandbox, *names):
    __tracebackhide__ = True
    return sandbox.wait_for(lambda: guests(sandbox), what=f"{names}", until=lambda seen: tuple(seen) == names)


def quit_at_prompt(site, pane):
    """An agent is seated before it reads keys, and an Enter typed that early reaches it as a new line."""
    site.wait_for_screen(pane, "Claude Code")
    site.run(pane, "/exit")


def start_agent_that_runs_commands(sandbox, site):
    sandbox.install("gemini", 'echo ready; while read -r line; do eval "$line"; done')
    pane = site.open_shell()
    site.run(pane, "gemini")
    site.wait_for_screen(pane, "ready")
    if site.name == "herdr":
        # With no keeper, `status` looks only once, and herdr takes a moment to notice an agent.
        sandbox.wait_for(site.agent_names, what="herdr to list it")
    return pane


def wait_for_name_in_herdr(sandbox, site, pane, name):
    __tracebackhide__ = True
    sandbox.wait_for(site.agent_names, what=f"the name {name}", until=lambda names: names == {pane: name})


@pytest.fixture
def ville(sandbox, fake_agents):
    sandbox.init_git()
    return Ville(sandbox, "boss=claude")


def test_one_walks_in_gets_its_mail_keeps_its_name_and_pet_and_leaves(site, sandbox, fake_agents, ville):
    ville.up("--no-office")
    worktree, elsewhere = sandbox.root / "worktree", sandbox.root / "elsewhere"
    sandbox.git("worktree", "add", "--quiet", worktree)
    elsewhere.mkdir()
    site.wait_for_screen(site.start_by_hand(elsewhere), "Claude Code")
    first = site.start_by_hand()
    wait_for_guests(sandbox, "claude")
    second = site.start_by_hand(worktree)
    before = wait_for_guests(sandbox, "claude", "claude2")["claude2"]
    assert (before["pane_id"], before["cwd"], before["hooks"]) == (second, str(worktree), False)

    ville.send("claude2", "welcome aboard")
    fake_agents["unnamed"].wait_to_hear("welcome aboard")
    site.wait_for_screen(second, "welcome aboard")

    quit_at_prompt(site, first)
    sandbox.tmv("keeper", "stop")
    sandbox.tmv("keeper", "start")
    after = wait_for_guests(sandbox, "claude2")["claude2"]
    assert (after["sprite"], after["session"]) == (before["sprite"], before["session"])
    assert ville.needs() == []

    assert "did not start claude2" in sandbox.tmv("down", "claude2", check=False).stderr
    sandbox.tmv("down", "--agents", "--yes")
    assert list(guests(sandbox)) == ["claude2"]


def test_one_that_runs_up_becomes_the_lead_and_its_pane_outlasts_down(site, sandbox, ville):
    pane = start_agent_that_runs_commands(sandbox, site)
    shell = site.open_shell()
    site.run(shell, "tmv status")
    site.wait_for_screen(shell, "gemini")

    site.run(pane, "tmv up --no-office")
    site.wait_for_screen(pane, "adopted")
    boss = ville.agent("boss")
    assert (boss["kind"], boss["pane_id"], guests(sandbox)) == ("gemini", pane, {})
    if site.name == "herdr":
        wait_for_name_in_herdr(sandbox, site, pane, "boss")

    (stopped,) = sandbox.json("down", "--agents", "--yes")["agents"]
    assert (stopped["state"], stopped["detail"]) == ("stopped", "pane kept")
    site.run(pane, "echo still $((1 + 1))")
    site.wait_for_screen(pane, "still 2")


def test_one_that_becomes_the_lead_while_the_keeper_names_it_gets_the_leads_name(herdr_site, sandbox, ville):
    pane = start_agent_that_runs_commands(sandbox, herdr_site)
    with herdr_site.fake.holding("agent.rename") as keeper_asked:
        sandbox.tmv("status")
        sandbox.wait_for(keeper_asked.is_set, what="the keeper to name the guest")
        herdr_site.run(pane, "tmv up --no-office")
        herdr_site.wait_for_screen(pane, "adopted")
    wait_for_name_in_herdr(sandbox, herdr_site, pane, "boss")


def test_one_keeps_the_name_that_the_owner_gave_it_in_herdr(herdr_site, sandbox, ville):
    pane = start_agent_that_runs_commands(sandbox, herdr_site)
    sandbox.tmv("status")
    wait_for_name_in_herdr(sandbox, herdr_site, pane, "gemini")
    herdr_site.call("agent.rename", target=pane, name="mine")
    other = start_agent_that_runs_commands(sandbox, herdr_site)
    # The keeper names the second in a listing that has the first one too.
    sandbox.wait_for(lambda: herdr_site.agent_names().get(other), what="the second one's name")
    assert herdr_site.agent_names() == {pane: "mine", other: "gemini2"}


def test_one_that_only_inherited_a_panes_id_gets_neither_that_pane_nor_its_program(site, sandbox, ville):
    pane = site.open_shell()
    # As an editor does that was started in the pane, and has terminals of its own.
    site.run(pane, "sh -c 'CODEX_THREAD_ID=talk tmv up --no-office; exec sleep 600'; echo end$((1 + 1))ed")
    site.wait_for_screen(pane, "adopted")
    assert ville.agent("boss")["pane_id"] == ""
    (boss,) = sandbox.json("down", "--agents", "--yes")["agents"]
    assert (boss["state"], "end2ed" in site.screen(pane)) == ("kept", False)


def test_one_that_resumes_a_members_conversation_is_that_member_and_only_once(sandbox, fake_agents, ville):
    site = TmuxSite(sandbox)
    site.open_shell()
    ville.up()
    ville.wait_until_settled("boss")
    conversation = fake_agents["boss"].launches[0].session_id
    sandbox.tmv("down", "boss")
    pane = site.open_shell()
    site.run(pane, f"{site.by_hand_command()} --resume {conversation}")
    ville.wait_for_agent("boss", presence="running", pane_id=pane)
    quit_at_prompt(site, pane)
    ville.wait_for_agent("boss", presence="stopped")

    # Chosen from its own list, the conversation is told only by its first hook.
    site.run(pane, site.by_hand_command())
    wait_for_guests(sandbox, "claude")
    site.wait_for_screen(pane, "Claude Code")
    pid = sandbox.wait_for(lambda: fake_agents["unnamed"].launches[1:], what="its start")[0].pid
    payload = captures.payload(
        "claude", "SessionStart.resume", cwd=str(sandbox.project), session_id=conversation
    )
    sandbox.tmv("hook", "claude", stdin=json.dumps(payload), env={"CLAUDE_PID": str(pid)})
    assert (ville.agent("boss")["presence"], guests(sandbox)) == ("running", {})


def test_codexes_that_share_the_daemon_are_not_told_apart_by_the_pane_that_it_names(site, sandbox, ville):
    sandbox.install("codex", 'echo ready; while read -r line; do eval "CODEX_THREAD_ID=talk $line"; done')
    ville.up("--no-office")
    panes = []
    for names in (["codex"], ["codex", "codex2"]):
        panes.append(site.open_shell())
        site.run(panes[-1], "codex")
        wait_for_guests(sandbox, *names)
        site.run(panes[0], "tmv send human:default hello")
        sandbox.wait_for(lambda: len(ville.events("message.sent")) == len(panes) + 1, what="its message")
    assert [message["from"] for message in sandbox.json("inbox")] == ["codex", "?"]

    sandbox.tmv("down", "boss")
    site.run(panes[0], "tmv up --no-office")
    site.wait_for_screen(panes[0], "adopted")
    assert (ville.agent("boss")["pane_id"], list(guests(sandbox))) == ("", ["codex", "codex2"])


def test_in_tmux_a_cli_without_its_prompt_is_nobodys_teammate(sandbox, fake_agents, ville):
    ville.up("--no-office")
    sandbox.install("codex", "echo thinking; sleep 600")
    sandbox.install("gemini", "echo ready; sleep 600")
    sandbox.wait_for_screen(sandbox.open_pane("codex", "exec", "hello"), "thinking")
    sandbox.open_pane("gemini")
    wait_for_guests(sandbox, "gemini")


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        (("claude", "--resume"), "claude"),
        (("/opt/node_modules/bin/claude.exe",), "claude"),
        (("node", "--no-warnings", "/usr/lib/codex/bin/codex.js"), "codex"),
        (("/usr/bin/python3.12", "/usr/bin/hermes"), "hermes"),
        (("cursor-agent",), "cursor"),
        (("cursor", "."), ""),
        (("python3", "./pi.py"), ""),
        (("node", "amp.js"), ""),
        (("vim", "claude"), ""),
        (("-bash",), ""),
        (("sh",), ""),
        ((), ""),
    ],
)
def test_a_kind_is_told_from_a_command_line(command, kind):
    assert kind_of_command(command) == kind


@pytest.mark.parametrize(
    ("command", "is_sure"),
    [
        ("claude", True),
        ("claude --model opus", True),
        ("node /bin/codex resume talk", True),
        ("claude --model opus -p hello", False),
        ("claude mcp list", False),
        ("node /bin/codex -c a=b exec hello", False),
    ],
)
def test_a_plain_start_need_not_wait_for_its_prompt(command, is_sure):
    assert will_show_prompt(tuple(command.split())) == is_sure
