"""Telegram, the network or the keeper fails, and nothing is lost."""

import os
import signal
from itertools import count, pairwise

from tests.support.asking import Asking
from tests.support.telegram_api import BAD_GATEWAY, CONFLICT, DROPPED, TOKEN, UNAUTHORIZED, FakeBotApi, flood
from tests.support.telegram_rules import Refusal


def wait_for_error(sandbox, text):
    return sandbox.wait_for(
        lambda: sandbox.json("telegram", "status"), until=lambda state: text in " ".join(state["errors"])
    )


def test_an_update_that_comes_again_after_a_kill_has_one_effect(ville, phone, api, sandbox):
    update = phone.send("start the login page")
    phone.sees("→ boss")
    os.kill(sandbox.json("keeper", "status")["pid"], signal.SIGKILL)
    sandbox.wait_for(lambda: not sandbox.json("keeper", "status")["running"])
    api.resend(update)
    phone.send("/ann and this came meanwhile")

    sandbox.tmv("keeper", "start")

    phone.sees("→ ann")
    assert [event["to"] for event in ville.events("message.sent")] == ["boss", "ann"]


def test_an_update_whose_effect_cannot_be_stored_is_not_confirmed(ville, phone, sandbox):
    ville.sql("CREATE TRIGGER jam BEFORE INSERT ON messages BEGIN SELECT RAISE(ABORT, 'jammed'); END")
    phone.send("do not lose this")
    wait_for_error(sandbox, "jammed")

    ville.sql("DROP TRIGGER jam")

    phone.sees("→ boss")
    assert [event["text"] for event in ville.events("message.sent")] == ["do not lose this"]


def test_updates_that_are_numbered_anew_still_arrive(phone, api, sandbox):
    phone.ask("/status", "mode all")
    sandbox.tmv("keeper", "stop")
    api.updates.clear()
    api.update_ids = count(7)

    phone.send("after a quiet week")
    sandbox.tmv("keeper", "start")

    phone.sees("→ boss")


def test_a_rival_poller_shows_in_status_and_is_backed_off_from(phone, api, sandbox):
    keeper = sandbox.json("keeper", "status")["pid"]
    api.fail("getUpdates", CONFLICT, CONFLICT, CONFLICT)

    state = wait_for_error(sandbox, "409")

    assert (state["running"], state["connected"]) == (True, False)
    assert "Another program is receiving this bot's messages" in sandbox.tmv("doctor", check=False).stdout
    phone.ask("still there?", "→ boss")
    first, second = pairwise(call.time for call in api.calls if call.status == 409)
    assert (first[1] - first[0] >= 1, second[1] - second[0] >= 2) == (True, True)
    sandbox.wait_for(lambda: sandbox.json("telegram", "status")["connected"])
    assert sandbox.json("keeper", "status")["pid"] == keeper


def test_two_villes_never_poll_one_bot(ville, phone, api, sandbox):
    other = sandbox.root / "copy"
    (other / ".tomville").mkdir(parents=True)
    (other / ".tomville/ville.toml").write_text(ville.settings_file.read_text())
    assert sandbox.json("telegram", "status", cwd=other)["enabled"] is False
    sandbox.tmv("config", "confirm", "--yes", cwd=other)

    sandbox.tmv("keeper", "start", cwd=other)

    sandbox.wait_for(lambda: "Another ville" in sandbox.tmv("telegram", "status", cwd=other).stdout)
    phone.ask("hello", "→ boss")
    assert len(ville.events("message.sent")) == 1
    assert not [call for call in api.calls if call.status == 409]


def test_after_a_429_it_waits_then_sends_the_approval_first_and_one_edit(ville, phone, api, sandbox):
    Asking(ville, "ann", "PermissionRequest.AskUserQuestion.multi")
    form = phone.sees("Which checks?", "Submit")
    sandbox.wait_for(lambda: api.commands)
    # Held up, so that all the rest is waiting by the time that the refusal comes.
    release = api.stall("sendMessage")
    api.fail("sendMessage", flood(2))
    sandbox.tmv("reply", "A long story", "--as", "boss")
    sandbox.wait_for(lambda: api.stalled)
    for label in ["Lint"] * 20 + ["Types"]:
        phone.tap(form, label)
    Asking(ville, "boss", "PermissionRequest.Bash")
    before = len(api.calls)

    release.set()

    phone.sees("A long story")
    calls = [call for call in api.calls[before:] if call.method in ("sendMessage", "editMessageText")]
    assert [(call.status, call.parameters["text"].partition("\n")[0]) for call in calls] == [
        (429, "💬 boss"),
        (200, "🔐 boss · Bash"),
        (200, "❓ ann · question 2 of 2"),
        (200, "💬 boss"),
    ]
    assert calls[1].time - calls[0].time >= 2


def test_a_send_that_hangs_and_a_lost_acknowledgement_delay_no_decision(ville, phone, api, sandbox):
    asking = Asking(ville, "boss", "PermissionRequest.Bash")
    card = phone.sees("Allow once")
    stalls = [api.stall(method) for method in ("sendMessage", "editMessageText")]
    api.fail("answerCallbackQuery", DROPPED)
    phone.send("/status")
    sandbox.wait_for(lambda: api.stalled)

    phone.press(card, "Allow")

    assert asking.decision() == {"behavior": "allow"}
    assert "mode all" not in phone.transcript()
    for stall in stalls:
        stall.set()
    phone.sees("✅ Allowed from Telegram.")


def test_a_card_whose_styles_are_refused_comes_plain_and_one_that_is_refused_allows_nothing(
    ville, phone, api, sandbox
):
    api.fail("sendMessage", Refusal(400, "Bad Request: can't parse entities"))
    Asking(ville, "boss", "PermissionRequest.Bash")
    assert phone.sees("touch a.txt", "Allow once")["entities"] == []

    api.fail("sendMessage", *[Refusal(400, "Bad Request: no")] * 2)
    unseen = Asking(ville, "ann", "PermissionRequest.Write")

    wait_for_error(sandbox, "Bad Request: no")
    phone.ask("/status", "mode all")
    assert unseen.request["state"] == "pending"


def test_failures_are_shown_and_outlived_and_never_quote_the_token(ville, phone, api, sandbox):
    printed = []
    for fault, shown in ((UNAUTHORIZED, "401"), (DROPPED, "cannot be reached"), (BAD_GATEWAY, "502")):
        api.heal()
        for method in ("getUpdates", "sendMessage"):
            api.fail(method, *[fault] * 10)
        sandbox.tmv("reply", f"During {shown}", "--as", "boss")
        wait_for_error(sandbox, shown)
        printed += [sandbox.tmv(*command, check=False).stdout for command in (["doctor"], ["status"])]
    phone.send("sent during the outage")
    printed += [str(process) for process in sandbox.processes()]
    sandbox.tmv("keeper", "stop")
    api.heal()

    sandbox.tmv("keeper", "start")

    phone.sees("During 502")
    phone.sees("→ boss")
    assert phone.transcript().count("During") == 3
    assert "Get one from @BotFather" in printed[0]
    secret = TOKEN.partition(":")[2]
    assert secret not in "".join(printed)
    holders = [
        file
        for folder in (sandbox.home, sandbox.project)
        for file in folder.rglob("*")
        if file.is_file() and secret.encode() in file.read_bytes()
    ]
    assert [file.parent for file in holders] == [sandbox.home / ".config/tomville/telegram"]


def test_a_tap_that_was_obeyed_and_comes_again_after_a_restart_says_the_true_outcome(
    ville, phone, api, sandbox
):
    asking = Asking(ville, "boss", "PermissionRequest.Bash")
    card = phone.sees("Allow once")
    with api.in_one_poll():
        phone.press(card, "Allow")
        update = api.updates[-1]
    assert asking.decision() == {"behavior": "allow"}
    sandbox.wait_for(lambda: api.calls_of("answerCallbackQuery") and update not in api.updates)
    sandbox.tmv("keeper", "stop")
    api.resend(update)

    sandbox.tmv("keeper", "start")

    phone.sees("That is settled already. Allowed from Telegram.")
    assert "nothing" not in phone.transcript(card["message_id"])
    sandbox.wait_for(lambda: [call.status for call in api.calls_of("answerCallbackQuery")] == [200, 400])


def test_a_page_that_is_refused_holds_up_no_later_message_and_leaves_its_own_unread(
    ville, phone, api, sandbox
):
    api.fail("sendMessage", *[Refusal(400, "Bad Request: no")] * 2)
    sandbox.tmv("reply", "The start " + "and so on " * 400 + "the end", "--as", "boss")
    phone.sees("the end")

    sandbox.tmv("reply", "The next", "--as", "boss")

    phone.sees("The next")
    phone.ask("/status", "1 thing waiting for you")
    assert sandbox.json("status")["needs_you"][0]["text"].startswith("The start")


def test_a_message_that_can_no_longer_be_edited_is_sent_anew(phone, api, sandbox):
    ladder = phone.ask("/mode", "Mode: all")
    api.fail("editMessageText", Refusal(400, "Bad Request: MESSAGE_ID_INVALID"))

    phone.tap(ladder, "notify")

    phone.sees("Mode: notify", after=ladder["message_id"])
    assert sandbox.json("telegram", "status")["errors"] == []


def test_only_the_setup_sends_the_token_to_another_server(phone, sandbox):
    with FakeBotApi() as other:
        elsewhere = {"TOMVILLE_TELEGRAM_API": other.url}
        sandbox.tmv("keeper", "stop")
        sandbox.tmv("keeper", "start", env=elsewhere)
        phone.ask("/status", "mode all")
        assert other.calls == []

        sandbox.tmv("telegram", "setup", env=elsewhere)

        sandbox.wait_for(lambda: other.calls_of("getUpdates"))
