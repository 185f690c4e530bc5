"""The test support does what the other tests rely on. Tomville itself takes no part here."""

import json
import os
import threading
from pathlib import Path

import pytest

from tests.support.real_agents import RealAgents
from tests.support.sandbox import Sandbox
from tests.support.script import fail, pause, say, shell, tool

COMMANDS = {"claude": ["claude", "--allowedTools", "Bash(touch *)"], "codex": ["codex", "--no-daemon"]}
BLOCK_ONCE = """\
grep -q '"stop_hook_active":true' || echo '{"decision": "block", "reason": "One <more> thing"}'"""

both_clis = pytest.mark.parametrize("cli", COMMANDS)


@pytest.fixture(autouse=True)
def trusted_project(sandbox, real_agents):
    sandbox.init_git()
    real_agents.trust(sandbox.project)


def start(sandbox, real_agents, cli):
    pane = sandbox.open_pane(*COMMANDS[cli], env={"TOMVILLE_AGENT": "robin"})
    real_agents.wait_for_prompt(pane)
    return pane


@both_clis
def test_a_prompt_plays_its_script_and_other_text_gets_a_short_reply(sandbox, real_agents, cli):
    for name in ("CLAUDE.md", "AGENTS.md"):
        (sandbox.project / name).write_text("When asked, make a file.\n")
    model = real_agents.model
    thought = threading.Event()
    model.on("make a file", shell("touch made"), shell("ls"), pause(until=thought), say("It is made."))
    pane = start(sandbox, real_agents, cli)

    real_agents.submit(pane, "good morning")
    sandbox.wait_for_screen(pane, "Noted.")
    assert not (sandbox.project / "made").exists()

    real_agents.wait_for_prompt(pane)
    real_agents.submit(pane, "please make a file")
    request = model.wait_for_text("README.md", agent="robin")
    sandbox.wait_for_screen(pane, "esc to interrupt")
    thought.set()
    sandbox.wait_for_screen(pane, "It is made.")

    assert request.cli == cli
    assert "When asked, make a file." in request.system_text
    assert request.user_texts == ["good morning", "please make a file"]
    assert "made" in request.tool_results[-1]


@both_clis
def test_a_cli_runs_in_the_namespace_whoever_starts_it(sandbox, real_agents, cli):
    pane = start(sandbox, real_agents, cli)
    pid = sandbox.tmux("display-message", "-p", "-t", pane, "#{pane_pid}")

    devices = Path(f"/proc/{pid}/net/dev").read_text().splitlines()[2:]
    assert "lo" in [device.split(":")[0].strip() for device in devices]
    assert Path(f"/proc/{pid}/net/route").read_text().splitlines()[1:] == []
    assert os.readlink(f"/proc/{pid}/ns/net") == real_agents.network.identity
    assert real_agents.network.identity != os.readlink("/proc/self/ns/net")


@both_clis
def test_a_cli_refuses_to_start_once_its_namespace_is_gone(cli):
    with Sandbox() as sandbox:
        with RealAgents(sandbox):
            assert sandbox.run(cli, "--version").stdout
        refused = sandbox.run(cli, "--version", check=False)
    assert (refused.returncode, refused.stdout) == (126, "")


def test_codex_is_sandboxed_until_the_user_agrees(sandbox, real_agents):
    outside = sandbox.root / "outside"
    steps = shell(f"touch inside {outside}"), shell(f"touch {outside}", escalate=True), say("Both tried.")
    real_agents.model.on("try both", *steps)
    pane = start(sandbox, real_agents, "codex")

    real_agents.submit(pane, "try both")
    sandbox.wait_for_screen(pane, "Would you like to run the following command?")
    assert (sandbox.project / "inside").exists()
    assert not outside.exists()
    assert "Read-only file system" in real_agents.model.requests[-1].tool_results[0]

    real_agents.press_until(pane, "y", lambda screen: "Would you like to run" not in screen)
    sandbox.wait_for_screen(pane, "Both tried.")
    assert outside.exists()


def test_claude_asks_before_a_command_and_a_refusal_ends_the_script(sandbox, real_agents):
    question = {"question": "Which database?", "header": "Database", "multiSelect": False}
    options = [{"label": name, "description": f"Use {name}"} for name in ("Postgres", "SQLite")]
    real_agents.model.on("make a folder", shell("mkdir folder"), say("The script went on."))
    real_agents.model.on("ask me", tool("AskUserQuestion", questions=[question | {"options": options}]))
    pane = start(sandbox, real_agents, "claude")

    real_agents.submit(pane, "make a folder")
    sandbox.wait_for_screen(pane, "Do you want to proceed?")
    real_agents.press_until(pane, "Escape", lambda screen: "Interrupted" in screen)
    real_agents.wait_for_prompt(pane)
    real_agents.submit(pane, "ask me")

    assert "The script went on." not in sandbox.wait_for_screen(pane, "Which database?")
    assert not (sandbox.project / "folder").exists()


def test_codex_hooks_run_once_trusted_and_their_feedback_triggers_a_script(sandbox, real_agents):
    hook = sandbox.install("block-once", BLOCK_ONCE)
    real_agents.model.on("One <more> thing", say("Feedback heard."))
    hooks = f'hooks.Stop=[{{hooks=[{{type="command",command="{hook}"}}]}}]'
    pane = sandbox.open_pane("codex", "--no-daemon", "-c", hooks, "hello")

    real_agents.trust_codex_hooks(pane)

    assert "Noted." in sandbox.wait_for_screen(pane, "Feedback heard.")


def test_claude_hook_feedback_and_wake_ups_trigger_scripts(sandbox, real_agents):
    hooks = {
        "SessionStart": {"command": "echo Wake up >&2; exit 2", "asyncRewake": True},
        "Stop": {"command": BLOCK_ONCE},
    }
    settings = {"hooks": {event: [{"hooks": [hook | {"type": "command"}]}] for event, hook in hooks.items()}}
    real_agents.model.on("Wake up", say("Awake."))
    real_agents.model.on("One <more> thing", say("Feedback heard."))
    pane = sandbox.open_pane("claude", "--settings", json.dumps(settings))

    sandbox.wait_for_screen(pane, "Awake.")
    real_agents.wait_for_prompt(pane)
    real_agents.submit(pane, "hello")

    sandbox.wait_for_screen(pane, "Feedback heard.")
    assert sum("One <more> thing" in text for text in real_agents.model.requests[-1].user_texts) == 1


@both_clis
def test_a_scripted_failure_reaches_the_screen(sandbox, real_agents, cli):
    real_agents.model.on("break", fail(400))
    pane = start(sandbox, real_agents, cli)

    real_agents.submit(pane, "break")

    assert "Noted." not in sandbox.wait_for_screen(pane, "scripted failure")
