import pytest

from tests.support.asking import Asking

MAIN = ("boss", "PermissionRequest.Bash", "claude")
SUBAGENT = ("boss", "PermissionRequest.Bash.subagent-bg", "claude")
CODEX = ("bob", "PermissionRequest-Bash", "codex")


def test_the_default_is_notify_and_the_ladder_marks_it(ville, sandbox):
    marks = [line.split()[:2] for line in sandbox.tmv("mode").stdout.splitlines()]
    assert marks == [["○", "off"], ["●", "notify"], ["○", "full"], ["○", "all"]]


def test_a_chosen_mode_shows_in_status_and_the_journal(ville, sandbox):
    assert sandbox.json("mode", "all")["mode"] == "all"
    assert sandbox.json("status")["mode"] == "all"
    assert "mode all" in sandbox.tmv("status").stdout
    assert [(event["previous"], event["mode"]) for event in ville.events("mode.")] == [("notify", "all")]


@pytest.mark.parametrize(
    "env", [{"TOMVILLE_AGENT": "boss"}, {"CLAUDECODE": "1"}, {"TOMVILLE_MODE": "all", "CODEX_THREAD_ID": "t"}]
)
def test_no_agent_can_change_the_mode(ville, sandbox, env):
    assert sandbox.json("mode", "all", env=env, check=False)["error"]["code"] == "not_allowed"
    assert sandbox.json("mode", env=env)["mode"] == "notify"


def test_the_project_cannot_choose_the_mode(ville, sandbox):
    ville.settings_file.write_text('mode = "all"\n' + ville.settings_file.read_text())
    assert sandbox.json("mode")["mode"] == "notify"


@pytest.mark.parametrize(
    ("mode", "asker", "held"),
    [
        ("notify", MAIN, False),
        ("notify", SUBAGENT, False),
        ("notify", CODEX, False),
        ("full", MAIN, True),
        ("full", SUBAGENT, False),
        ("full", CODEX, False),
        ("all", MAIN, True),
        ("all", SUBAGENT, True),
        ("all", CODEX, True),
    ],
)
def test_each_rung_holds_what_it_says(ville, sandbox, mode, asker, held):
    sandbox.tmv("mode", mode)
    name, capture, kind = asker
    asking = Asking(ville, name, capture, kind=kind)

    request = asking.request
    assert (request["state"], request["held"], bool(request["choices"])) == ("pending", held, held)
    assert ville.agent(name)["status"] == "blocked"
    if held:
        sandbox.tmv("request", "allow", asking.id)
        assert asking.decision() == {"behavior": "allow"}
        assert ville.agent(name)["status"] == "working"
    else:
        assert asking.decision() is None
        assert sandbox.json("request", "allow", asking.id, check=False)["error"]["code"] == "not_held"


def test_off_opens_no_request_but_status_goes_on(ville, sandbox):
    sandbox.tmv("mode", "off")

    assert ville.hook("boss", "PermissionRequest.Bash") == ""
    assert ville.agent("boss")["status"] == "blocked"
    ville.hook("boss", "PostToolUse.Bash")
    assert ville.agent("boss")["status"] == "working"
    ville.hook("boss", "Stop", last_assistant_message="Shall I go on?")

    assert sandbox.json("request", "list", "--all") == []


@pytest.mark.parametrize("rung", ["full", "notify", "off"])
def test_leaving_all_says_what_is_still_held_without_a_dialog(ville, sandbox, rung):
    sandbox.tmv("mode", "all")
    Asking(ville, "ann", "PermissionRequest.Bash")
    assert sandbox.json("mode", rung)["notice"] == ""

    sandbox.tmv("mode", "all")
    held = Asking(ville, *SUBAGENT[:2])
    assert sandbox.json("mode", "all")["notice"] == ""
    assert sandbox.json("mode", rung)["notice"].startswith("1 request is still held")

    sandbox.tmv("request", "handback", held.id)
    assert held.decision() is None
    assert held.request["outcome"].startswith("Handed back to the terminal")


def test_a_session_that_starts_is_told_nothing_of_the_mode(ville, sandbox):
    told = set()
    for rung in ("off", "notify", "full", "all"):
        sandbox.tmv("mode", rung)
        told.add(ville.hook("boss", "SessionStart.startup"))
        assert sandbox.json("mode")["mode"] == rung
    assert len(told) == 1
