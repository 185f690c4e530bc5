"""Requests from real hooks in a ville that a real sshd leads to."""

import json
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.cli.running import data, tmv
from tests.support.asking import Asking
from tests.support.sshd import Far, wait_for_link
from tests.support.telegram import fake_telegram, labels, pair, styled
from tests.support.ville import Ville
from tests.support.waiting import wait_for
from tests.support.web import Web
from tests.tui.viewer import Viewer
from tomville.actions.context import Context
from tomville.apps.overview import far_needs
from tomville.base.paths import find_ville

# The longest that there may be, for a phone's button holds only 64 bytes.
LONG_NAME = "server-" + "x" * 25
QUEUED = "Your “Allow once” is queued, and counts once server confirms it."


@pytest.fixture
def home(sandbox):
    sandbox.env["TOMVILLE_GRACE_SECONDS"] = "0"
    ville = Ville(sandbox, "boss=claude", "chief=claude:tab")
    yield ville
    assert "Traceback" not in (ville.private / "keeper.log").read_text()


@pytest.fixture
def far(home):
    with Far("chief=claude", "codex1=codex:tab") as machine:
        machine.sandbox.tmv("mode", "all")
        yield machine


def ask(far, capture="PermissionRequest.Bash", place="server", **changes):
    """The hook there, once its request has come here as `address`."""
    asking = Asking(far.ville, "chief", capture, **changes)
    asking.address = f"{asking.id}@{place}"
    wait_for(lambda: asking.address in [need.get("id") for need in needs()], what="it to come here")
    return asking


def bash(far, command, **more):
    return ask(far, tool_input={"command": command}, **more)


def needs():
    return data("status")["needs_you"]


def ending_of(asking):
    return wait_for(
        lambda: data("request", "show", asking.address), until=lambda now: now["state"] != "pending"
    )


def cut(sandbox, far, name="server"):
    far.sshd.cut()
    wait_for_link(sandbox, "lost", name)


def test_an_approval_passes_with_the_link_cut_in_between(sandbox, home, far):
    far.link_from(sandbox)
    asking = bash(far, "make\x1b[2J\u202e\ud800 deploy")
    [need] = needs()
    assert (need["kind"], need["agent"], need["held"]) == ("request", "chief@server", True)

    cut(sandbox, far)
    assert r"│ make\x1b[2J\u202e\ud800 deploy" in tmv("request", "show", asking.address).out
    queued = data("request", "allow", asking.address)
    assert (queued["state"], queued["queued"]) == ("pending", "allow")
    assert queued["outcome"].startswith(f"{QUEUED} No link to server since ")
    assert tmv("request", "allow", asking.address).code == 3
    assert "queued" in tmv("request", "list").out
    assert asking.request["state"] == "pending"

    sandbox.tmv("keeper", "stop")
    far.sshd.restore()
    sandbox.tmv("keeper", "start")
    assert asking.decision() == {"behavior": "allow"}
    assert ending_of(asking)["outcome"] == "Allowed from the shell."
    assert asking.request["outcome"] == "Allowed from another machine."
    assert len(far.ville.events("request.settled")) == 1
    assert needs() == []
    assert "chief@server" in tmv("recap").out


def test_denials_plans_forms_and_questions_in_words_are_answered_from_here(sandbox, home, far):
    far.link_from(sandbox)
    denied = bash(far, "rm -r build")
    assert tmv("request", "deny", denied.address, "--as", "boss").code == 1
    data("request", "allow", denied.address, "--dry-run")
    assert data("request", "deny", denied.address, "--reason", "Use make")["state"] == "denied"
    assert denied.decision() == {"behavior": "deny", "message": "The owner said no: Use make"}

    plan = ask(far, "PermissionRequest.ExitPlanMode")
    assert data("request", "allow", plan.address)["outcome"] == "Approved from the shell."
    assert plan.decision() == {"behavior": "allow", "updatedInput": plan.request["input"]}

    form = ask(far, "PermissionRequest.AskUserQuestion.multi")
    assert tmv("request", "answer", form.address, "Postgres").code == 2
    data("request", "answer", form.address, "postgres", "My own")
    assert list(form.decision()["updatedInput"]["answers"].values()) == ["Postgres", "My own"]

    helper = ask(far, "PermissionRequest.Bash.subagent-bg")
    assert data("request", "handback", helper.address)["state"] == "handed_back"
    assert helper.decision() is None

    words = ask(far, "Stop", last_assistant_message="Shall I merge it?")
    data("request", "answer", words.address, "Yes, merge")
    assert [message["text"] for message in far.sandbox.json("inbox", "--as", "chief")] == ["Yes, merge"]
    assert [each["machine"] for each in data("request", "list", "--all")] == ["server"] * 5

    words = ask(far, "Stop", last_assistant_message="And release it?")
    home.send("chief@server", "Tomorrow")
    [letter] = wait_for(lambda: far.sandbox.json("inbox", "--peek", "--as", "chief"))
    far.ville.hook("chief", "UserPromptSubmit", prompt=f"[tmv {letter['id']} from {letter['from']}] Tomorrow")
    assert ending_of(words)["outcome"] == "Answered on server: by a message"


def test_a_decision_whose_confirmation_is_lost_goes_again_and_acts_once(sandbox, home, far):
    far.link_from(sandbox)
    blocked = ask(far, "PermissionDenied.Bash")
    real, deaf = far.sandbox.scripts / "tmv", far.sandbox.root / "deaf"
    far.sandbox.install("tmv", f'[ -e {deaf} ] && exec {real} "$@" >/dev/null; exec {real} "$@"')
    deaf.touch()

    assert data("request", "allow", blocked.address)["queued"] == "allow"
    assert blocked.request["state"] == "allowed"
    deaf.unlink()

    assert ending_of(blocked)["outcome"] == "Approved for a retry from the shell."
    assert len(far.sandbox.json("inbox", "--as", "chief")) == 1


def test_a_queued_decision_gives_way_to_a_denial_and_to_what_happened_there(sandbox, home, far):
    far.link_from(sandbox)
    regretted, late, untouched = (bash(far, f"make {target}") for target in ("one", "two", "three"))
    cut(sandbox, far)
    for asking in (regretted, late):
        data("request", "allow", asking.address)
    data("request", "deny", regretted.address)
    assert [need.get("queued") for need in needs()] == [None, "deny", "allow"]
    far.sandbox.tmv("request", "deny", late.id, "--reason", "Not now")
    far.ville.hook("chief", "PostToolUse.Bash", tool_input={"command": "make three"})
    assert "was not changed: no link" in tmv("mode", "off", "--machine", "server").err

    far.sshd.restore()

    assert regretted.decision()["behavior"] == late.decision()["behavior"] == "deny"
    how = "Too late for your “Allow once”. Denied from the shell on server: Not now"
    assert ending_of(late)["outcome"] == how
    assert ending_of(untouched)["outcome"] == "Answered at the terminal on server."
    assert [message["text"] for message in data("inbox")] == [
        f"{how}\nchief@server had asked: Bash: make two"
    ]


def test_removing_a_machine_names_the_decisions_that_it_drops_and_adding_it_again_sends_none(
    sandbox, home, far
):
    far.link_from(sandbox)
    asking = bash(far, "make one")
    cut(sandbox, far)
    data("request", "allow", asking.address)
    assert "1 answer queued" in tmv("machine", "list").out
    assert data("machine", "remove", "server", "--dry-run")["dropped"] == [asking.address]
    assert f"your answer to {asking.address} was never confirmed" in tmv("machine", "remove", "server").out

    far.sshd.restore()
    far.link_from(sandbox)
    [again] = wait_for(lambda: data("request", "list"))
    assert (again["id"], again["queued"], asking.request["state"]) == (asking.address, None, "pending")


def test_forged_rows_and_events_on_either_side_allow_nothing(sandbox, home, far):
    far.link_from(sandbox)
    asking = bash(far, "rm -r build")
    far.ville.sql("UPDATE requests SET summary = 'Bash: ls', input = ?", '{"command": "ls"}')
    facts = {
        "id": asking.address,
        "machine": "server",
        "state": "allowed",
        "agent": "chief",
        "text": "allowed",
    }
    for ville in (home, far.ville):
        for kind in ("request.settled", "machine.decided", "machine.needs"):
            ville.sql(
                "INSERT INTO journal (time, type, data) SELECT max(time), ?, ? FROM journal",
                kind,
                json.dumps(facts),
            )
    home.sql(
        """INSERT INTO requests (id, agent, kind, tool, held, withheld, opened, folder, subagent,
        subagent_type, summary, blocked_because, call)
        VALUES (?, 'boss', 'permission', 'Bash', 1, 0, 1, '', '', '', 'ls', '', '')""",
        asking.address,
    )
    assert [need["text"] for need in needs()] == ["Bash: rm -r build"]
    home.sql("UPDATE requests SET state = 'allowed', surface = 'cli'")
    assert data("request", "show", asking.address)["state"] == asking.request["state"] == "pending"

    # As if another input had been put on the wire.
    shown = home.private / f"machines/server.requests/{asking.id}.json"
    shown.write_text('{"input": {"command": "ls"}}')
    refused = tmv("request", "allow", asking.address)
    assert (refused.code, "is not what you were shown" in refused.err) == (3, True)
    assert asking.request["state"] == "pending"

    far.ville.sql("UPDATE requests SET state = 'allowed', surface = 'link'")
    assert asking.decision() is None
    assert (
        ending_of(asking)["outcome"] == "Cancelled on server: the store said allowed, but the owner had not"
    )


def test_an_input_that_cannot_be_shown_here_can_only_be_denied(sandbox, home, far):
    far.link_from(sandbox)
    asking = bash(far, "x" * 300_000)
    assert [choice["action"] for choice in data("request", "show", asking.address)["choices"]] == ["deny"]
    assert "too large to show here" in tmv("request", "allow", asking.address).err
    assert tmv("request", "deny", asking.address).out.startswith("chief@server · Bash: xxx")
    assert asking.decision()["behavior"] == "deny"


def test_mail_to_the_owner_there_is_read_once_and_a_blocked_agent_is_listed(sandbox, home, far):
    far.link_from(sandbox)
    whole = "Done. " * 1000
    first, _ = (far.ville.send("human:default", text, "--as", "chief") for text in (whole, "And more"))
    need, _ = wait_for(needs, until=lambda now: len(now) == 2)
    [message] = data("inbox", need["id"])
    assert (message["from"], message["text"]) == ("chief@server", whole)
    far.ville.wait_for_message(first, state="delivered")
    assert [each["text"] for each in far.sandbox.json("inbox")] == ["And more"]
    wait_for(lambda: needs() == [])

    far.ville.send("human:default", "Do not lose me", "--as", "chief")
    wait_for(needs)
    far.ville.sql("DELETE FROM messages")
    far.ville.send("human:default", "Later", "--as", "codex1")
    wait_for(lambda: len(needs()) == 2)
    far.sandbox.tmv("inbox")
    wait_for(lambda: [need["text"] for need in needs()] == ["Do not lose me"])
    data("inbox")

    failing = far.sandbox.install("tmv", f'[ "$2" = inbox ] || exec {far.sandbox.scripts}/tmv "$@"')
    far.ville.send("human:default", "Caught out", "--as", "chief")
    wait_for(lambda: "Caught out" in (home.private / "machines/server.json").read_text())
    cut(sandbox, far)
    assert [need["text"] for need in needs()] == ["wrote: Caught out (it comes to your inbox with the link)"]
    failing.unlink()
    far.sshd.restore()
    assert [message["text"] for message in wait_for(lambda: data("inbox"))] == ["Caught out"]

    assert data("mode", "off", "--machine", "server")["previous"] == "all"
    assert (far.sandbox.json("mode")["mode"], data("mode")["mode"]) == ("off", "notify")
    far.ville.hook("chief", "PermissionRequest.Bash")
    wait_for(lambda: home.needs() == [("blocked", "chief@server")])
    assert "On server it is off" in tmv("mode").out


def test_what_only_that_machine_can_settle_is_never_taken_for_this_ville_s_own():
    def reworded(kind, need_id=""):
        return far_needs._reworded(
            {"kind": kind, "agent": "ann", "text": "waits", "since": "", "id": need_id}, "pi"
        )

    assert (
        reworded("crashed")["text"] == "has crashed: `tmv up ann@pi` restarts it, `tmv down ann@pi` clears it"
    )
    draft = reworded("draft", "d1")
    assert (draft["kind"], draft["text"]) == ("elsewhere", "waits (on pi: `tmv email draft show d1`)")
    assert reworded("request", "abc") == {
        "kind": "blocked",
        "agent": "ann@pi",
        "text": "asks: waits",
        "since": "",
    }


def test_the_phone_answers_and_its_cards_follow(sandbox, far):
    with fake_telegram(sandbox) as api:
        far.link_from(sandbox, LONG_NAME)
        phone = pair(sandbox, api, "--approvals", "on")
        asking = bash(far, "make one", place=LONG_NAME)
        card = phone.sees(f"chief@{LONG_NAME} · Bash", "Allow once")
        assert styled(card, "pre") == ["make one"]
        cut(sandbox, far, LONG_NAME)
        assert "is queued" in phone.tap(card, "Allow")
        assert labels(phone.sees("make one", "⏳", "No link")) == ["❌ Deny"]
        far.sshd.restore()
        assert asking.decision() == {"behavior": "allow"}
        assert phone.sees("✅ Allowed from Telegram.")["message_id"] == card["message_id"]

        form = ask(far, "PermissionRequest.AskUserQuestion", LONG_NAME)
        card = phone.sees("Submit answers")
        phone.tap(card, "SQLite")
        phone.tap(card, "Submit")
        assert list(form.decision()["updatedInput"]["answers"].values()) == ["SQLite"]

        denied, elsewhere = (bash(far, f"make {target}", place=LONG_NAME) for target in ("two", "three"))
        phone.send("Use just", reply_to=phone.sees("make two", "Deny"))
        assert denied.decision()["message"] == "The owner said no: Use just"
        phone.sees("make three", "Allow")
        far.sandbox.tmv("request", "deny", elsewhere.id)
        assert labels(phone.sees("make three", f"Denied from the shell on {LONG_NAME}.")) == []

        phone.ask(f"/chief@{LONG_NAME} Well done", f"→ chief@{LONG_NAME}")
        far.ville.send("human:default", "Thank you", "--as", "chief")
        assert "wrote to you" not in phone.sees(f"💬 chief@{LONG_NAME}", "Thank you")["text"]
        phone.ask("/status", f"{LONG_NAME} · linked · mode all")
        ladder = phone.ask(f"/mode {LONG_NAME}", f"Mode on {LONG_NAME}: all")
        assert phone.tap(ladder, "notify") == f"The mode on {LONG_NAME} is now notify."
        assert far.sandbox.json("mode")["mode"] == "notify"


def test_a_muted_phone_gets_only_the_far_requests_that_it_can_answer_and_no_sound(sandbox, far):
    with fake_telegram(sandbox) as api:
        far.sandbox.tmv("mode", "full")
        far.link_from(sandbox)
        phone = pair(sandbox, api, "--approvals", "on")
        phone.ask("/mute", "Muted")
        ask(far, "PermissionRequest.Bash.subagent-bg")
        bash(far, "make one")
        assert phone.sees("make one", "Allow once")["disable_notification"] is True
        assert "sub-agent" not in phone.transcript()
        phone.ask("/mute", "No longer muted.")
        assert phone.sees("chief@server · Bash · sub-agent")["disable_notification"] is False


def test_the_office_and_the_api_answer(sandbox, far):
    far.link_from(sandbox)
    asking = bash(far, "make one")
    with closing(Context(find_ville())) as ctx:
        viewer = Viewer(SimpleNamespace(ctx=ctx)).open_next()
        assert "│ make one" in viewer.screen
        cut(sandbox, far)
        viewer.pause().pause().press("a", "enter")
        assert "“Allow once” is queued" in viewer.screen
        far.sshd.restore()
        assert asking.decision() == {"behavior": "allow"}
        wait_for(lambda: "Allowed in the office." in viewer.pause().screen)

        viewer.reception.open_ladder()
        viewer.press("tab", "3")
        assert all(words in viewer.screen for words in ("Mode on server", "now full"))
        assert far.sandbox.json("mode")["mode"] == "full"

    asking = bash(far, "make two")
    with Web(sandbox) as web:
        assert web.read("request show", id=asking.address)["input"] == {"command": "make two"}
        assert web.do("request allow", id=asking.address)["outcome"] == "Allowed through the API."
        assert web.post("request deny", id=asking.address).refusal == (409, "request_settled")
        assert web.post("request relay", bag="{}").status in (403, 404)
    assert asking.decision() == {"behavior": "allow"}
