"""The fake agent has the traps of the real one, or the tests that use it would prove nothing."""

import json

import pytest


@pytest.fixture
def agent(fake_agents):
    return fake_agents["robin"]


def start(sandbox, *arguments, **hooks):
    settings = sandbox.root / "settings.json"
    settings.write_text(json.dumps({"hooks": {event: [{"hooks": [hook]}] for event, hook in hooks.items()}}))
    return sandbox.open_pane("claude", "--settings", settings, *arguments, env={"TOMVILLE_AGENT": "robin"})


def paste(sandbox, pane, text):
    sandbox.tmux("load-buffer", "-", stdin=text)
    sandbox.tmux("paste-buffer", "-p", "-t", pane)


def test_a_pasted_prompt_is_one_turn_with_its_hooks(sandbox, agent):
    note = {"command": 'echo "$CLAUDE_PID"'}
    block_once = {"command": """grep -q 'active":true' || echo '{"decision":"block","reason":"more"}'"""}
    pane = start(sandbox, "--resume", "abc", SessionStart=note, UserPromptSubmit=note, Stop=block_once)
    agent.wait_until("idle")

    paste(sandbox, pane, "one\ntwo é")
    sandbox.press(pane, "Enter")
    agent.wait_to_hear("more")
    agent.wait_until("idle")

    assert agent.prompts == ["one\ntwo é"]
    assert agent.keys == "\x1b[200~one\rtwo é\x1b[201~\r".encode()
    assert [hook["event"] for hook in agent.hooks] == ["SessionStart", "UserPromptSubmit", "Stop", "Stop"]
    assert {hook["payload"]["session_id"] for hook in agent.hooks} == {"abc"}
    assert int(agent.hooks[0]["stdout"]) == agent.launches[0].pid


def test_a_rewake_hook_starts_a_turn_and_leaves_the_draft(sandbox, agent):
    waiter = "until [ -e go ]; do sleep 0.05; done; echo Mail >&2; exit 2"
    pane = start(sandbox, SessionStart={"command": waiter, "asyncRewake": True})
    agent.wait_until("idle")
    sandbox.type(pane, "rename the")

    (sandbox.project / "go").touch()

    agent.wait_to_hear("Mail")
    sandbox.wait_for_screen(pane, "❯\xa0rename the")
    assert agent.prompts == []


@pytest.mark.parametrize("dialog", ["permission", "menu"])
def test_enter_in_a_dialog_agrees_and_drops_the_paste(sandbox, agent, dialog):
    pane = start(sandbox)
    agent.wait_until("idle")
    agent.show_dialog(dialog)

    paste(sandbox, pane, "how is it going")
    sandbox.press(pane, "Enter")

    agent.wait_until("idle")
    assert (agent.answers, agent.prompts, agent.draft) == (["yes"], [], "")


def test_enter_submits_a_dim_suggestion(sandbox, agent):
    agent.suggest("ship it now")
    pane = start(sandbox)
    sandbox.wait_for_screen(pane, "ship it now")
    assert "\x1b[2mship it now" in sandbox.screen(pane, styles=True)

    sandbox.press(pane, "Enter")

    agent.wait_to_hear("ship it now")


def test_an_early_enter_leaves_the_paste_in_the_box(sandbox, agent):
    agent.ignore_enter_after_paste(600_000)
    pane = start(sandbox)
    agent.wait_until("idle")

    paste(sandbox, pane, "first")
    sandbox.type(pane, "\r!")

    sandbox.wait_for_screen(pane, "first!")
    assert agent.prompts == []


def test_an_interrupted_turn_fires_no_stop_hook(sandbox, agent):
    pane = start(sandbox, Stop={"command": "true"})
    agent.wait_until("idle")
    agent.start_working()
    sandbox.wait_for_screen(pane, "esc to interrupt")

    agent.interrupt()

    assert "esc to interrupt" not in sandbox.wait_for_screen(pane, "? for shortcuts")
    assert agent.hooks == []


def test_the_trust_question_holds_back_hooks_and_the_first_prompt(sandbox, agent):
    agent.ask_trust_at_start()
    pane = start(sandbox, "hello", SessionStart={"command": "true"})
    agent.wait_until("trust")
    assert (agent.hooks, agent.prompts) == ([], [])

    sandbox.press(pane, "Enter")

    agent.wait_to_hear("hello")
    assert len(agent.hooks) == 1


def test_closing_its_pane_ends_the_session(sandbox, agent):
    pane = start(sandbox, SessionEnd={"command": "true"})
    agent.wait_until("idle")

    sandbox.tmux("kill-pane", "-t", pane)

    agent.wait_until("stopped")
    assert [hook["payload"]["reason"] for hook in agent.hooks] == ["other"]


def test_it_can_fail_at_start(sandbox, agent):
    agent.fail_at_start("Not logged in")

    result = sandbox.run("claude", env={"TOMVILLE_AGENT": "robin"}, check=False)

    assert (result.returncode, result.stderr) == (1, "Not logged in\n")
