"""Whatever is wrong, a hook exits 0 with no decision. An ordinary tool call starts no Python."""

import json
import shutil

import pytest

from tests.support import captures
from tests.support.ville import Ville
from tomville.base.limits import HOOK_PAYLOAD_BYTES
from tomville.runtimes.launch import furnish, hook_command, wake_command

EVENTS = ("SessionStart.startup", "PreToolUse.Bash", "PermissionRequest.Bash", "PostToolUse.Bash", "Stop")


@pytest.fixture
def seat(sandbox):
    folder = sandbox.root / "a seat"
    furnish(folder)
    return folder


def fire(sandbox, seat, capture, kind="claude", **changes):
    """Runs the stored command as the CLI does, with its compact JSON."""
    payload = captures.payload(kind, capture, **{"cwd": str(sandbox.project)} | changes)
    return run(sandbox, seat, hook_command(kind, payload["hook_event_name"]), payload)


def run(sandbox, seat, command, payload):
    env = {"TOMVILLE_SEAT": seat and str(seat), "TOMVILLE_AGENT": "ann"}
    stdin = json.dumps(payload, separators=(",", ":"))
    ended = sandbox.run("sh", "-c", command, stdin=stdin, env=env, check=False)
    return ended.returncode, ended.stdout


def hook_directly(sandbox, stdin, *arguments):
    ended = sandbox.tmv("hook", *arguments or ["claude"], stdin=stdin, env={"TOMVILLE_AGENT": "ann"})
    return ended.stdout + ended.stderr


@pytest.mark.parametrize("broken", ["ville.toml", "state/ville.db", "no ville"])
def test_a_broken_ville_fails_no_hook_and_is_left_as_it_is(sandbox, broken):
    if broken != "no ville":
        (Ville(sandbox).folder / broken).write_text("[not what it should be" * 50)
    before = {file: file.read_bytes() for file in sandbox.project.rglob("*") if file.is_file()}

    for capture in EVENTS:
        payload = captures.payload("claude", capture, cwd=str(sandbox.project))
        assert hook_directly(sandbox, json.dumps(payload)) == ""

    assert {file: file.read_bytes() for file in sandbox.project.rglob("*") if file.is_file()} == before
    logs = [log.read_text() for log in sandbox.home.rglob("hook.log")]
    assert [broken in log for log in logs] == ([] if broken == "no ville" else [True])


def test_a_bad_or_oversized_payload_gets_no_decision_and_changes_nothing(sandbox):
    ville = Ville(sandbox)
    asking = captures.payload("claude", "PermissionRequest.Bash", cwd=str(sandbox.project))
    oversized = json.dumps(asking | {"padding": "x" * HOOK_PAYLOAD_BYTES})

    for stdin in ("", "{", "null", "[]", '"Stop"', "\udcff\udcfe", "[" * 100_000, oversized):
        assert hook_directly(sandbox, stdin) == ""
    assert ville.events("agent") == []

    for value in (None, 7, ["x"], {"a": 1}, "\0\ud800"):
        wrong = dict.fromkeys([*asking, "background_tasks", "prompt"], value)
        for event in ("PreToolUse", "Stop"):
            assert hook_directly(sandbox, json.dumps(wrong | {"hook_event_name": event})) == ""


def test_an_unknown_flag_or_kind_is_no_block(sandbox):
    for arguments in (["claude", "--new-flag"], ["gemini"], ["--help"]):
        assert hook_directly(sandbox, "{}", *arguments).startswith("Usage: tmv hook")


@pytest.mark.parametrize("damage", ["script deleted", "Tomville uninstalled", "Python exits 2", "no seat"])
def test_the_stored_commands_exit_0_when_tomville_is_gone(sandbox, seat, damage):
    if damage == "script deleted":
        (seat / "hook").unlink()
    elif damage == "Tomville uninstalled":
        shutil.rmtree(seat / "bin")
    elif damage == "Python exits 2":
        (seat / "bin/tmv").write_text("#!/bin/sh\nexit 2\n")
    else:
        seat = None

    assert {fire(sandbox, seat, capture) for capture in EVENTS} == {(0, "")}
    assert run(sandbox, seat, wake_command("claude"), {}) == (0, "")


def test_a_tool_call_starts_python_only_when_there_is_work(sandbox, seat):
    (seat / "bin/tmv").write_text("#!/bin/sh\ncat >/dev/null; printf python\n")

    def starts_python(capture, kind="claude", **changes):
        return fire(sandbox, seat, capture, kind, **changes) == (0, "python")

    ordinary = [
        (capture, kind)
        for kind in ("claude", "codex")
        for capture in captures.payload_names(kind)
        if capture.startswith(("PreToolUse", "PostToolUse")) and capture != "PreToolUse-request_user_input"
    ]
    assert [call for call in ordinary if starts_python(*call)] == []
    in_worktree = {"cwd": "/home/user/.herdr/worktrees/x", "tool_input": {"command": "cat prompt.txt"}}
    assert not starts_python("PreToolUse.Bash", **in_worktree)
    assert b'"tool_name":"Bash"' in (seat / "tool").read_bytes()

    assert starts_python("PreToolUse.Bash", tool_input={"command": "cd src\nherdr agent prompt ann hi"})
    assert starts_python(
        "PreToolUse-Bash", "codex", tool_input={"command": "$HERDR_BIN_PATH agent prompt a b"}
    )
    assert starts_python("PreToolUse-request_user_input", "codex")
    (seat / "waiting").touch()
    assert starts_python("PostToolUse.Bash")
