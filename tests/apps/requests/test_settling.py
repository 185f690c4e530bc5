"""How requests end when the owner does not answer them from here."""

import json

import pytest

from tests.support import captures
from tests.support.asking import Asking
from tests.support.ville import Ville


@pytest.fixture(autouse=True)
def holding_everything(ville, sandbox):
    sandbox.tmv("mode", "all")


def bash(command):
    return {"tool_input": {"command": command}}


@pytest.mark.parametrize(
    ("capture", "on_timeout", "behavior", "note"),
    [
        ("PermissionRequest.Bash", "deny", "deny", "denied"),
        ("PermissionRequest.AskUserQuestion", "deny", "deny", "cancelled"),
        ("PermissionRequest.Bash", "terminal", None, "left to the terminal"),
        ("PermissionRequest.Bash.subagent-bg", "deny", None, "left to the terminal"),
    ],
)
def test_a_timeout_never_allows(ville, sandbox, capture, on_timeout, behavior, note):
    sandbox.tmv("config", "set", "approvals.timeout_seconds", "1")
    sandbox.tmv("config", "set", "approvals.on_timeout", on_timeout)
    asking = Asking(ville, "boss", capture)

    assert (asking.decision() or {}).get("behavior") == behavior
    assert (asking.request["state"], asking.request["note"]) == ("timed_out", note)
    assert sandbox.tmv("request", "deny", asking.id, check=False).returncode == 3


def test_codex_is_held_only_briefly_and_its_turns_end_cancels(ville, sandbox):
    cancelled = Asking(ville, "bob", "PermissionRequest-Bash", kind="codex")
    ville.hook("bob", "Stop", kind="codex")
    assert cancelled.decision() is None
    assert cancelled.request["state"] == "cancelled"

    sandbox.tmv("config", "set", "approvals.codex_hold_seconds", "1")
    timed_out = Asking(ville, "bob", "PermissionRequest-Bash", kind="codex")
    assert timed_out.decision() is None
    assert timed_out.request["state"] == "timed_out"
    assert [need["kind"] for need in sandbox.json("status")["needs_you"]] == ["blocked"]


def test_a_tools_end_settles_its_own_request_and_no_other(ville, sandbox):
    first = Asking(ville, "boss", "PermissionRequest.Bash", **bash("make one"))
    second = Asking(ville, "boss", "PermissionRequest.Bash", **bash("make two"))
    sibling = Asking(ville, "boss", "PermissionRequest.Bash.subagent-bg", **bash("make two"))
    other_agent = Asking(ville, "ann", "PermissionRequest.Bash", **bash("make two"))

    ville.hook("boss", "PostToolUse.Bash", **bash("make two"))

    assert second.decision() is None
    assert second.request["state"] == "answered_in_terminal"
    assert sandbox.tmv("request", "allow", second.id, check=False).returncode == 3
    assert [each["id"] for each in sandbox.json("request", "list")] == [first.id, sibling.id, other_agent.id]
    assert ville.agent("boss")["status"] == "blocked"


def test_two_calls_of_a_tool_that_differ_beside_their_command_are_told_apart(ville):
    calls = [
        {"tool_name": "mcp__ssh__run", "tool_input": {"command": "ls", "host": host}} for host in ("a", "b")
    ]
    first, second = (Asking(ville, "boss", "PermissionRequest.Bash", **call) for call in calls)

    ville.hook("boss", "PostToolUse.Bash", **calls[1])

    assert [first.request["state"], second.request["state"]] == ["pending", "answered_in_terminal"]


def test_the_end_of_an_allowed_call_does_not_settle_its_twin(ville, sandbox):
    first, twin = (Asking(ville, "boss", "PermissionRequest.Bash") for _ in range(2))
    sandbox.tmv("request", "allow", first.id)

    ville.hook("boss", "PostToolUse.Bash")
    assert twin.request["state"] == "pending"

    ville.hook("boss", "PostToolUse.Bash")
    assert twin.request["state"] == "answered_in_terminal"


@pytest.mark.parametrize(
    ("kind", "asked", "ended"),
    [
        ("claude", "PermissionRequest.AskUserQuestion", "PostToolUse.AskUserQuestion"),
        ("claude", "PermissionRequest.ExitPlanMode", "PostToolUse.ExitPlanMode"),
        ("claude", "PermissionRequest.Edit", "PostToolUse.Edit"),
        ("claude", "PermissionRequest.Bash.subagent-fg", "PostToolUse.Bash.subagent-fg"),
        ("claude", "PermissionRequest.Bash", "Stop"),
        ("codex", "PreToolUse-request_user_input", "PostToolUse-request_user_input"),
        ("codex", "PermissionRequest-Bash", "Interrupt"),
    ],
)
def test_captured_events_settle_an_announced_request(ville, sandbox, kind, asked, ended):
    sandbox.tmv("mode", "notify")
    asking = Asking(ville, "bob", asked, kind=kind)

    ville.hook("bob", ended, kind=kind)

    assert asking.request["state"] == "answered_in_terminal"
    assert sandbox.json("status")["needs_you"] == []


def test_a_main_turns_end_leaves_a_sub_agents_request_open(ville):
    asking = Asking(ville, "boss", "PermissionRequest.Bash.subagent-bg")

    ville.hook("boss", "Stop.background-running")

    assert asking.request["state"] == "pending"
    assert ville.agent("boss")["status"] == "blocked"


def test_a_dead_hook_cancels_its_request(ville, sandbox):
    asking = Asking(ville, "boss", "PermissionRequest.Bash")
    asking.process.kill()
    asking.process.wait()

    assert sandbox.tmv("request", "allow", asking.id, check=False).returncode == 3
    assert asking.request["state"] == "cancelled"


def test_a_dead_agent_cancels_its_request(ville, sandbox):
    agent = sandbox.spawn("sleep", "600")
    ville.hook("boss", "SessionStart.startup", pid=agent.pid)
    asking = Asking(ville, "boss", "PermissionRequest.Bash")

    agent.kill()
    agent.wait()

    assert asking.decision() is None
    assert asking.request["state"] == "cancelled"


def test_a_question_in_words_lasts_until_the_owner_speaks(ville, sandbox):
    asking = Asking(ville, "boss", "Stop", last_assistant_message="Which branch?")
    report = ville.send("boss", "T1 is ready", "--as", "ann")

    ville.hook("boss", "UserPromptSubmit", prompt=f"[tmv {report['id']} from ann] T1 is ready")
    ville.hook("boss", "UserPromptSubmit.task-notification")
    assert asking.request["state"] == "pending"

    ville.hook("boss", "UserPromptSubmit", prompt="main")
    assert asking.request["state"] == "answered_in_terminal"


@pytest.mark.parametrize("tool_input", ["rm -r build", None, ["ls"]])
def test_an_input_that_cannot_be_shown_is_left_to_the_terminal(ville, sandbox, tool_input):
    assert ville.hook("boss", "PermissionRequest.Bash", tool_input=tool_input) == ""
    assert sandbox.json("request", "list", "--all") == []


def test_a_dialog_that_was_seen_and_is_gone_settles_its_request(ville: Ville, sandbox, fake_agents):
    ville.up("boss", "--no-office")
    ville.wait_until_settled("boss")
    boss = fake_agents["boss"]
    boss.start_working()
    boss.show_dialog()
    asking = Asking(ville, "boss", "PermissionRequest.Bash", session_id=boss.launches[-1].session_id)

    boss.close_dialog()

    asking.wait_until("answered_in_terminal")
    assert asking.decision() is None


def test_of_two_dialogs_in_a_row_only_the_one_that_left_is_settled(ville, sandbox):
    sandbox.tmv("mode", "notify")
    shown = sandbox.root / "screen"
    dialog = captures.screen("claude", "subagent-bg-dialog")
    shown.write_text(dialog.replace("touch kid.txt", "touch a.txt"))
    pane = sandbox.open_pane("sh", "-c", f"while :; do clear; cat {shown}; read -r _; done")
    sandbox.wait_for_screen(pane, "touch a.txt")
    inside = {"TMUX": sandbox.tmux("display-message", "-p", "#{socket_path},#{pid},0"), "TMUX_PANE": pane}
    inside["CLAUDE_PID"] = sandbox.tmux("display-message", "-p", "-t", pane, "#{pane_pid}")
    start = captures.payload(
        "claude", "SessionStart.startup", cwd=str(sandbox.project), session_id="talk-boss"
    )
    sandbox.tmv("hook", "claude", stdin=json.dumps(start), env=inside | {"TOMVILLE_AGENT": "boss"})
    first, second = (
        Asking(ville, "boss", "PermissionRequest.Bash.subagent-bg", agent_id=name, **bash(command))
        for name, command in (("one", "touch a.txt"), ("two", "touch a.txt.bak"))
    )

    shown.write_text(dialog.replace("touch kid.txt", "touch a.txt.bak"))
    sandbox.press(pane, "Enter")

    first.wait_until("answered_in_terminal")
    assert second.request["state"] == "pending"
