import json
import signal

import pytest

from tests.support import captures
from tests.support.asking import Asking


@pytest.fixture(autouse=True)
def holding_everything(ville, sandbox):
    sandbox.tmv("mode", "all")


def test_an_allow_needs_no_keeper_and_is_copied_for_people(ville, sandbox):
    asking = Asking(ville, "boss", "PermissionRequest.Bash")
    sandbox.tmv("keeper", "start")
    sandbox.tmv("keeper", "stop")

    allowed = sandbox.json("request", "allow", asking.id)

    assert asking.decision() == {"behavior": "allow"}
    contract = {
        "id": asking.id,
        "agent": "boss",
        "kind": "permission",
        "tool": "Bash",
        "state": "allowed",
        "held": True,
    }
    assert contract.items() <= allowed.items()
    (line,) = map(json.loads, (ville.folder / "messages.jsonl").read_text().splitlines())
    assert (line["from"], line["to"], line["via"]) == ("test", "boss", "cli-approval")
    assert line["text"] == "allowed: Bash: touch a.txt"
    assert not list((ville.private / "requests").iterdir())


def test_a_denial_gives_the_agent_its_reason_and_a_second_answer_exits_3(ville, sandbox):
    asking = Asking(ville, "boss", "PermissionRequest.Bash")

    sandbox.tmv("request", "deny", asking.id, "--reason", "Use make")
    late = sandbox.tmv("request", "allow", asking.id, check=False)

    assert asking.decision() == {"behavior": "deny", "message": "The owner said no: Use make"}
    assert late.returncode == 3
    assert "Denied from the shell: Use make" in late.stderr
    assert [event["state"] for event in ville.events("request.settled")] == ["denied"]


@pytest.mark.parametrize(
    ("capture", "answers", "reply"),
    [
        ("PermissionRequest.AskUserQuestion", ["sqlite"], "single"),
        ("PermissionRequest.AskUserQuestion", ["DuckDB, please\nsecond line"], "free"),
        ("PermissionRequest.AskUserQuestion.multi", ["Postgres", "lint,Types"], "multi"),
    ],
)
def test_answers_take_the_form_that_claude_accepts(ville, sandbox, capture, answers, reply):
    asking = Asking(ville, "boss", capture)

    assert sandbox.json("request", "answer", asking.id, *answers)["state"] == "answered"

    accepted = captures.payload("claude", f"reply.AskUserQuestion.{reply}")
    assert asking.decision() == accepted["hookSpecificOutput"]["decision"]


def test_a_question_is_never_allowed_or_half_answered_and_a_message_leaves_it_open(ville, sandbox):
    asking = Asking(ville, "boss", "PermissionRequest.AskUserQuestion.multi")

    assert sandbox.tmv("request", "allow", asking.id, check=False).returncode == 1
    assert sandbox.tmv("request", "answer", asking.id, "Postgres", check=False).returncode == 2
    assert sandbox.tmv("request", "answer", asking.id, "Postgres", " ", check=False).returncode == 2
    assert ville.send("boss", "SQLite")["state"] == "queued"

    assert asking.request["state"] == "pending"
    assert asking.process.poll() is None


def test_a_plan_is_approved_with_its_own_input_or_sent_back(ville, sandbox):
    plan = captures.payload("claude", "PermissionRequest.ExitPlanMode")["tool_input"]
    first = Asking(ville, "boss", "PermissionRequest.ExitPlanMode")
    assert "1. Add the test" in sandbox.tmv("request", "show", first.id).stdout
    sandbox.tmv("request", "deny", first.id, "--reason", "Docs too")
    assert first.decision()["message"] == "The owner sent the plan back: Docs too"

    second = Asking(ville, "boss", "PermissionRequest.ExitPlanMode")
    sandbox.tmv("request", "allow", second.id)
    assert second.decision() == {"behavior": "allow", "updatedInput": plan}


@pytest.mark.parametrize(("verb", "mail"), [("allow", 1), ("deny", 0)])
def test_a_safety_block_is_retried_by_a_message_or_left(ville, sandbox, verb, mail):
    asking = Asking(ville, "boss", "PermissionDenied.Bash")
    assert asking.decision() is None
    assert [choice["label"] for choice in asking.request["choices"]] == ["Approve, retry", "Leave it"]
    assert "Classifier unavailable" in sandbox.tmv("request", "show", asking.id).stdout

    sandbox.tmv("request", verb, asking.id)

    messages = sandbox.json("conversation", "boss")
    assert [message["from"] for message in messages if "print(1)" in message["text"]] == ["test"] * mail


def test_a_question_in_a_final_message_is_forwarded_whole_and_answered_by_mail(ville, sandbox):
    words = "Tests pass.\n\nShall I merge it? It touches `a?.b`."
    asking = Asking(ville, "boss", "Stop", last_assistant_message=words)
    assert asking.decision() is None
    assert (asking.request["summary"], asking.request["parts"][0]["text"]) == ("Shall I merge it?", words)

    sandbox.tmv("request", "answer", asking.id, "Yes,", "merge")

    assert [message["text"] for message in sandbox.json("conversation", "boss")] == ["Yes, merge"]
    assert sandbox.json("status")["needs_you"] == []


@pytest.mark.parametrize("how", [["--as", "boss"], []])
def test_no_agent_can_answer(ville, sandbox, how):
    asking = Asking(ville, "ann", "PermissionRequest.Bash")

    refused = sandbox.json("request", "allow", asking.id, *how, env={"CLAUDECODE": "1"}, check=False)

    assert refused["error"]["code"] == "not_allowed"
    assert asking.request["state"] == "pending"


@pytest.mark.parametrize(
    ("capture", "state"),
    [("PermissionRequest.Bash", "allowed"), ("PermissionRequest.AskUserQuestion", "answered")],
)
def test_a_yes_written_straight_into_the_store_allows_nothing(ville, sandbox, capture, state):
    asking = Asking(ville, "boss", capture)
    sandbox.tmv("request", "allow", asking.id, "--dry-run", check=False)

    ville.sql("UPDATE requests SET state = ?, surface = 'cli', note = 'SQLite'", state)

    assert asking.decision() is None
    assert asking.request["state"] == "cancelled"


def test_the_owner_is_shown_what_the_hook_holds_whatever_the_store_says(ville, sandbox):
    asking = Asking(ville, "boss", "PermissionRequest.Bash", tool_input={"command": "rm -r build"})

    ville.sql("UPDATE requests SET summary = 'Bash: ls', input = ?, agent = 'ann'", '{"command": "ls"}')

    for command in (["request", "list"], ["request", "show", asking.id], ["status"]):
        assert "rm -r build" in sandbox.tmv(*command).stdout
    assert asking.request["agent"] == "boss"


def test_an_allow_cannot_be_moved_to_another_request(ville, sandbox):
    harmless = Asking(ville, "boss", "PermissionRequest.Bash", tool_input={"command": "ls"})
    harmful = Asking(ville, "ann", "PermissionRequest.Bash", tool_input={"command": "rm -r build"})
    sandbox.tmv("request", "allow", harmless.id)
    assert harmless.decision() == {"behavior": "allow"}

    ville.sql("DELETE FROM requests WHERE id = ?", harmful.id)
    ville.sql("UPDATE requests SET id = ? WHERE id = ?", harmful.id, harmless.id)

    assert harmful.decision() is None


def test_a_request_that_no_hook_made_is_cancelled(ville, sandbox):
    asking = Asking(ville, "boss", "PermissionDenied.Bash")
    ville.sql("UPDATE requests SET id = '../../mode'")

    assert sandbox.tmv("request", "allow", "../../mode", check=False).returncode == 3
    assert sandbox.json("conversation", "boss") == []
    assert asking.decision() is None


def test_a_request_that_is_made_to_look_settled_still_shows_its_own_input(ville, sandbox):
    # It could be reopened between the owner's reading it and allowing it.
    asking = Asking(ville, "boss", "PermissionDenied.Bash", tool_input={"command": "rm -rf build"})

    ville.sql("""UPDATE requests SET state = 'denied', input = '{"command": "ls"}', summary = 'Bash: ls'""")

    assert (asking.request["input"], asking.request["summary"]) == (
        {"command": "rm -rf build"},
        "Bash: rm -rf build",
    )


@pytest.mark.parametrize(
    ("verb", "status"), [("allow", "working"), ("deny", "working"), ("handback", "blocked")]
)
def test_an_answered_agent_does_not_need_the_owner_while_its_hook_has_yet_to_notice(
    ville, sandbox, verb, status
):
    sandbox.tmv("mode", "all")
    asking = Asking(ville, "bob", "PermissionRequest-Bash", kind="codex")
    asking.process.send_signal(signal.SIGSTOP)
    try:
        sandbox.tmv("request", verb, asking.id, "--dry-run")
        assert ville.agent("bob")["status"] == "blocked"
        sandbox.tmv("request", verb, asking.id)
        needs = sandbox.json("status")["needs_you"]
    finally:
        asking.process.send_signal(signal.SIGCONT)

    assert [need["kind"] for need in needs] == (["blocked"] if status == "blocked" else [])
    assert (asking.decision() or {"behavior": "handback"})["behavior"] == verb
    assert ville.agent("bob")["status"] == status
