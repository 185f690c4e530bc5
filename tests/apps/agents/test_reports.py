"""What captured hook events say about an agent's status, and whom they speak for."""

import os

import pytest

from tests.support.ville import Ville
from tomville.base.paths import find_ville
from tomville.hosts import seats

SHELL = {"id": "b1", "type": "shell", "status": "running"}


@pytest.fixture
def ville(sandbox):
    return Ville(sandbox)


def after(ville, name, capture, *keys, **options):
    ville.hook(name, capture, **options)
    agent = ville.agent(name)
    return tuple(agent[key] for key in ("status", *keys))


def test_claudes_hooks_carry_it_through_a_session(ville):
    story = [
        ("SessionStart.startup", "idle", ""),
        ("UserPromptSubmit", "working", ""),
        ("PermissionRequest.Bash", "blocked", "needs approval"),
        ("PostToolUse.Bash", "working", ""),
        ("SessionStart.compact", "working", ""),
        ("PermissionRequest.AskUserQuestion", "blocked", "has a question"),
        ("PostToolUse.AskUserQuestion", "working", ""),
        ("Stop", "done", ""),
        ("Notification.idle_prompt", "done", ""),
        ("UserPromptSubmit", "working", ""),
        ("StopFailure.server_error", "idle", "its last turn ended in an API error"),
        ("SessionEnd.clear", "idle", "its last turn ended in an API error"),
        ("SessionEnd.prompt_input_exit", "unknown", ""),
    ]

    assert [(capture, *after(ville, "ann", capture, "detail")) for capture, _, _ in story] == story
    assert (ville.agent("ann")["presence"], ville.needs()) == ("stopped", [])


def test_codexs_hooks_carry_it_through_a_session(ville):
    story = [
        ("SessionStart-startup", "idle"),
        ("UserPromptSubmit", "working"),
        ("PreToolUse-request_user_input", "blocked"),
        ("PostToolUse-request_user_input", "working"),
        ("PermissionRequest-Bash", "blocked"),
        ("Interrupt", "idle"),
        ("UserPromptSubmit", "working"),
        ("Stop", "done"),
    ]

    assert [(capture, *after(ville, "bob", capture, kind="codex")) for capture, _ in story] == story


def test_a_sub_agent_keeps_it_working_and_a_background_shell_does_not(ville):
    ville.hook("ann", "UserPromptSubmit")
    assert after(ville, "ann", "Stop.background-running", "subagents", "shells") == ("working", 1, 0)
    assert "done" not in [event["status"] for event in ville.events("agent.status")]

    assert after(ville, "ann", "Stop", "subagents", "shells", background_tasks=[SHELL]) == ("done", 0, 1)


def test_a_nested_cli_is_ignored_and_a_cleared_conversation_is_not_resumed(sandbox, ville):
    child = sandbox.spawn("sleep", "600").pid
    ville.hook("ann", "SessionStart.startup", pid=os.getpid(), session_id="A")
    ville.hook("ann", "UserPromptSubmit", pid=os.getpid(), session_id="A")

    ville.hook("ann", "SessionStart.compact", session_id="B")
    ville.hook("ann", "Stop", kind="codex", session_id="B")
    for capture in ("SessionStart.startup", "Stop", "SessionEnd.other"):
        assert after(ville, "ann", capture, pid=child, session_id="B") == ("working",)
    assert seats.load(find_ville(), "ann").conversation == "A"

    ville.hook("ann", "SessionStart.clear", pid=os.getpid(), session_id="C")
    assert seats.load(find_ville(), "ann").conversation == "C"
    assert [event["agent"] for event in ville.events("agent.arrived")] == ["ann"]


def test_an_agent_appears_on_the_strength_of_its_hooks_whatever_its_process_is_called(sandbox, ville):
    wrapped = sandbox.spawn(sandbox.install("MainThread", "read line"))

    ville.hook("", "SessionStart.startup", pid=wrapped.pid, session_id="by-hand")
    assert ville.agent("claude")["presence"] == "running"

    wrapped.communicate("\n")
    ville.wait_for_agent("claude", presence="crashed")
    assert ville.needs() == [("crashed", "claude")]
