"""The hooks for a hand-started Claude Code share a file with the user's own settings."""

import json
import shutil

import pytest

from tests.support import captures
from tests.support.ville import Ville
from tomville.runtimes import by_hand

FOREIGN = {
    "permissions": {"deny": ["Bash(make deploy)"]},
    "hooks": {
        "SessionStart": [{"hooks": [{"type": "command", "command": "other-tool héllo"}]}],
        "PreCompact": [],
        "Stop": [{"matcher": "", "hooks": []}],
    },
    "env": {"NOTE": "tmv hook stop"},
}


@pytest.fixture
def file(sandbox):
    return sandbox.home / "settings.json"


def set_up(sandbox, file, *options):
    return sandbox.tmv("setup", "hooks", "--claude-settings", file, *options, check=False)


def commands(file):
    by_event = json.loads(file.read_bytes())["hooks"]
    return [hook["command"] for groups in by_event.values() for group in groups for hook in group["hooks"]]


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_the_users_settings_survive_byte_for_byte(sandbox, file, indent, newline):
    own = (json.dumps(FOREIGN, indent=indent, ensure_ascii=False) + "\n").replace("\n", newline).encode()
    file.write_bytes(own)
    file.chmod(0o600)
    set_up(sandbox, file)
    merged = json.loads(file.read_bytes())
    assert merged["permissions"] == FOREIGN["permissions"]
    assert (
        merged["hooks"]["SessionStart"] == FOREIGN["hooks"]["SessionStart"] + by_hand.hooks()["SessionStart"]
    )
    assert file.stat().st_mode & 0o777 == 0o600
    set_up(sandbox, file, "--remove")
    assert file.read_bytes() == own


def test_a_hook_that_the_user_put_after_ours_keeps_its_place(sandbox, file):
    set_up(sandbox, file)
    document = json.loads(file.read_bytes())
    mine = {"type": "command", "command": "say done"}
    document["hooks"]["Stop"][0]["hooks"].append(mine)
    file.write_text(edited := json.dumps(document))
    set_up(sandbox, file)
    assert file.read_text() == edited
    set_up(sandbox, file, "--remove")
    assert json.loads(file.read_bytes()) == {"hooks": {"Stop": [{"hooks": [mine]}]}}


def test_the_hooks_of_tomville_0_2_are_replaced(sandbox, file):
    old = {"matcher": "*", "hooks": [{"type": "command", "command": "tmv hook permission-request"}]}
    file.write_text(json.dumps({"hooks": {"PermissionRequest": [old]}}))
    set_up(sandbox, file)
    assert json.loads(file.read_bytes()) == {"hooks": by_hand.hooks()}


@pytest.mark.parametrize(
    ("content", "rest"),
    [(b"", {}), (b" \n", {}), (b'\xef\xbb\xbf{"a": 1}', {"a": 1}), (rb'{"a": "\ud83d"}', {"a": "\ud83d"})],
)
def test_odd_but_clear_files_keep_their_meaning(sandbox, file, content, rest):
    file.write_bytes(content)
    set_up(sandbox, file)
    assert json.loads(file.read_bytes()) == rest | {"hooks": by_hand.hooks()}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"permissions":{"deny":["Bash(make deploy)"]},}', "line 1 column"),
        (b'{\n// mine\n"a": 1}', "line 2"),
        (b'{"permissions": {"deny": ["a"]}, "permissions": {}}', "`permissions` stands twice"),
        (b'{"a": 1e999}', "not valid JSON"),
        (b"[]", "one JSON object"),
        (b'{"hooks": []}', "`hooks` must be"),
        (b'{"hooks": {"Stop": ["say done"]}}', "`hooks.Stop` must be"),
        ("{}".encode("utf-16"), "UTF-8"),
        pytest.param(b"[" * 100_000, "not valid JSON", id="deep"),
        pytest.param(b" " * 2**20 + b"{}", "1 MiB", id="large"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_untouched(sandbox, file, content, cause):
    file.write_bytes(content)
    for options in ((), ("--remove",)):
        done = set_up(sandbox, file, *options)
        assert done.returncode == 1
        assert str(file) in done.stderr
        assert cause in done.stderr
        assert file.read_bytes() == content


def test_a_named_file_may_be_a_link_but_the_projects_own_may_not_lead_out(sandbox, file):
    Ville(sandbox)
    link = sandbox.project / ".claude/settings.local.json"
    link.parent.mkdir()
    file.write_text("{}")
    link.symlink_to(file)
    assert "--claude-settings" in sandbox.tmv("setup", "hooks", check=False).stderr
    assert file.read_text() == "{}"
    set_up(sandbox, link)
    assert link.is_symlink()
    assert commands(file)


def test_in_a_clone_git_ignores_the_file(sandbox):
    Ville(sandbox)
    sandbox.init_git()
    sandbox.tmv("setup", "hooks")
    assert ".claude" not in sandbox.git("status", "--short")


def test_removing_names_another_file_that_still_has_the_hooks(sandbox):
    Ville(sandbox)
    set_up(sandbox, "~/.claude/settings.json")
    advice = sandbox.json("setup", "hooks", "--remove")["advice"]
    assert f"--claude-settings {sandbox.home}/.claude/settings.json --remove" in advice[0]


@pytest.mark.parametrize("gone", ["bin", ""], ids=["its tmv", "the script"])
def test_the_stored_commands_are_silent_and_exit_0_once_tomville_is_gone(sandbox, file, gone):
    set_up(sandbox, file)
    shutil.rmtree(by_hand.folder() / gone)
    payload = json.dumps(captures.payload("claude", "PermissionRequest.Bash"))
    for command in set(commands(file)):
        assert " by-hand" in command
        done = sandbox.run("sh", "-c", command, stdin=payload)
        assert done.stdout == ""


def test_the_stored_commands_follow_xdg_state_home(sandbox):
    ville = Ville(sandbox)
    env = {"XDG_STATE_HOME": str(sandbox.home / "my state")}
    sandbox.tmv("setup", "hooks", env=env)
    command = by_hand.hooks()["SessionStart"][0]["hooks"][0]["command"]
    payload = captures.payload("claude", "SessionStart.startup", cwd=str(sandbox.project))
    sandbox.run("sh", "-c", command, stdin=json.dumps(payload), env=env)
    assert [event["kind"] for event in ville.events("agent.arrived")] == ["claude"]
