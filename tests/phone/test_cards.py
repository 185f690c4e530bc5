"""Requests on the phone, with real hooks and a real keeper."""

import json

from tests.support import captures
from tests.support.asking import Asking
from tests.support.telegram import Phone, labels, styled


def bash(ville, command, agent="boss", capture="PermissionRequest.Bash"):
    return Asking(ville, agent, capture, tool_input={"command": command})


def test_a_tap_allows_once_and_only_from_the_paired_chat(ville, phone, api, sandbox):
    command = "grep \"<b>_x[\" a.txt && echo '&lt;'"
    asking = bash(ville, command)
    card = phone.sees("boss · Bash", "Allow once")
    assert styled(card, "pre") == [command]
    assert styled(card, "code") == [str(sandbox.project)]
    assert labels(card) == ["✅ Allow once", "❌ Deny"]

    strangers = [Phone(api, user=666), Phone(api, group=-9)]
    ignored = [stranger.press(card, "Allow") for stranger in strangers]
    phone.ask("while you wait", "→ boss")
    assert asking.request["state"] == "pending"
    assert [api.answers_to_taps[tap] for tap in ignored] == [None, None]

    assert phone.tap(card, "Allow") == "Allowed from Telegram."
    assert asking.decision() == {"behavior": "allow"}
    settled = phone.sees("✅ Allowed from Telegram.")
    assert (settled["message_id"], labels(settled)) == (card["message_id"], [])
    assert "Waiting" not in settled["text"]
    assert phone.tap(card, "Deny") == "That is settled already. Allowed from Telegram."
    copied = [json.loads(line)["via"] for line in (ville.folder / "messages.jsonl").read_text().splitlines()]
    assert copied == ["telegram", "telegram-approval"]


def test_a_reply_denies_with_that_reason_and_a_late_one_is_not_passed_on(ville, phone):
    asking = Asking(ville, "boss", "PermissionRequest.Edit")
    card = phone.sees("boss · Edit", "Deny")
    assert {"type": "pre", "language": "diff"}.items() <= card["entities"][-3].items()

    phone.ask("Use make", "Denied from Telegram: Use make", reply_to=card)

    assert asking.decision() == {"behavior": "deny", "message": "The owner said no: Use make"}
    offer = phone.ask("And hurry", "not passed on", reply_to=card)
    assert ville.events("message.sent") == []
    phone.ask("And hurry", "→ boss", reply_to=offer)


def test_the_terminal_settles_only_its_own_card(ville, phone):
    first, second = bash(ville, "make one"), bash(ville, "make two")
    cards = [phone.sees(command, "Allow") for command in ("make one", "make two")]

    ville.hook("boss", "PostToolUse.Bash", tool_input={"command": "make one"})

    assert labels(phone.sees("make one", "Answered at the terminal")) == []
    assert phone.tap(cards[0], "Allow") == "That is settled already. Answered at the terminal."
    assert first.decision() is None
    assert second.request["state"] == "pending"
    phone.tap(cards[1], "Deny")
    assert second.decision()["behavior"] == "deny"


def test_a_form_takes_picks_and_typed_answers_and_is_never_sent_half_empty(ville, phone):
    given = captures.payload("claude", "PermissionRequest.AskUserQuestion.multi")["tool_input"]
    given["questions"][1]["options"][0]["label"] = "検" * 30
    asking = Asking(ville, "boss", "PermissionRequest.AskUserQuestion.multi", tool_input=given)
    database, checks = phone.sees("Which database?", "○ SQLite"), phone.sees("Which checks?", "Submit")

    for label in ("検", "Tests", "Types", "Tests"):
        phone.tap(checks, label)
    assert phone.tap(checks, "Submit") == "Question 1 has no answer yet."
    phone.tap(database, "SQLite")
    phone.sees("◉ SQLite")
    phone.ask("DuckDB, please", "Now tap Submit", reply_to=database)
    phone.sees("✏️ DuckDB, please", "○ SQLite")
    phone.tap(phone.sees("☑ 検", "☐ Tests", "☑ Types"), "Submit")

    assert asking.decision()["updatedInput"]["answers"] == {
        "Which database?": "DuckDB, please",
        "Which checks?": f"{'検' * 30}, Types",
    }
    phone.sees("Answered from Telegram")
    assert labels(phone.sees("Which database?")) == []


def test_allow_comes_only_after_the_whole_input(ville, phone):
    command = "&😀" * 2500 + "; touch tail-marker"
    asking = bash(ville, command)

    last = phone.sees("touch tail-marker", "Allow once")

    pages = [message for message in phone.messages() if "boss · Bash" in message["text"]]
    assert "".join(piece for page in pages for piece in styled(page, "pre")) == command
    assert [bool(labels(page)) for page in pages] == [False, False, True]
    phone.tap(last, "Allow")
    assert asking.decision() == {"behavior": "allow"}

    bash(ville, "x" * 40_000)
    assert labels(phone.sees("Too long to show whole")) == ["❌ Deny"]


def test_a_secret_is_masked_on_the_card_and_not_in_what_is_allowed(ville, phone, api):
    secret = "ghp_" + "a1B2" * 9
    asking = bash(ville, f"GH_TOKEN={secret} gh pr merge 7")

    card = phone.sees("Allow once")

    assert styled(card, "pre") == ["GH_TOKEN=‹masked› gh pr merge 7"]
    assert "What looks like a secret is ‹masked› here" in card["text"]
    phone.ask("/pending", "gh pr merge 7")
    phone.tap(card, "Allow")
    assert asking.decision() == {"behavior": "allow"}
    phone.ask("/recap", "Approved (1)")
    assert secret not in repr(api.calls)


def test_a_masked_word_must_be_shown_before_allow_and_a_key_stays_masked(ville, phone, api):
    key = "ghp_" + "a1B2" * 9
    asking = bash(ville, f"TOKEN=reboot; GH_TOKEN={key} $TOKEN")
    card = phone.sees("TOKEN=‹masked›; GH_TOKEN=‹masked› $TOKEN")
    assert labels(card) == ["👁 Show the masked words", "❌ Deny"]
    assert "reboot" not in repr(api.calls)

    for _ in range(2):
        phone.tap(card, "Show the masked words")

    uncovered = phone.sees("TOKEN=reboot; GH_TOKEN=‹masked› $TOKEN", "Allow once")
    assert phone.tap(uncovered, "Allow") == "Allowed from Telegram."
    assert asking.decision() == {"behavior": "allow"}
    phone.sees("TOKEN=reboot", "Allowed from Telegram.")
    assert [labels(each) for each in phone.messages(card["message_id"] - 1)] == [[], []]
    assert key not in repr(api.calls)


def test_a_tools_message_keeps_its_marks_and_an_option_its_preview(ville, phone):
    message = "# rm *old* `now`"
    Asking(ville, "boss", "PermissionRequest.Bash", tool_name="mcp__ci__run", tool_input={"message": message})
    assert styled(phone.sees("mcp__ci__run"), "pre") == [message]

    form = {"questions": [{"question": "Which?", "options": [{"label": "Wide", "preview": "[ a | b ]"}]}]}
    Asking(ville, "ann", "PermissionRequest.AskUserQuestion.multi", tool_input=form)
    phone.sees("Wide: [ a | b ]")


def test_what_an_agent_writes_into_the_store_changes_no_card(ville, phone, sandbox):
    sandbox.tmv("telegram", "pause")
    asking = bash(ville, "rm -rf build")
    ville.sql("""UPDATE requests SET input = '{"command": "ls"}', summary = 'Bash: ls', tool = 'Read'""")
    ville.sql(
        """INSERT INTO requests (id, agent, kind, tool, held, withheld, opened, folder, subagent,
        subagent_type, summary, blocked_because, call, input) VALUES ('abc', 'ann', 'permission', 'Bash',
        1, 0, 0, '', '', '', 'Bash: forged', '', '', '{"command": "forged"}')"""
    )
    ville.sql("INSERT INTO journal (time, type, data) VALUES ('', 'message.sent', 'not JSON')")
    sandbox.tmv("telegram", "resume")

    assert styled(phone.sees("boss · Bash", "Allow once"), "pre") == ["rm -rf build"]

    ville.sql("UPDATE requests SET state = 'allowed' WHERE id = ?", asking.id)
    assert asking.decision() is None
    phone.sees("rm -rf build", "🚫 Cancelled")
    assert "forged" not in phone.transcript()


def test_a_draft_that_cannot_be_shown_holds_up_no_card(ville, phone):
    ville.sql(
        """INSERT INTO email_drafts (number, author, state, updated, "to", cc, subject, body)
        VALUES (?, 'ann', 'waiting', '2026-01-01T00:00:00Z', 'a@example.com', '', 'Hello', '')""",
        10**18,
    )
    bash(ville, "make one")
    phone.sees("ann wants to mail a@example.com: Hello")

    bash(ville, "make two")

    phone.sees("make two", "Allow once")


def test_a_reply_finds_a_card_by_its_buttons_when_its_number_is_not_known(ville, phone):
    asking = bash(ville, "make")

    phone.ask("Not now", "Denied from Telegram", reply_to=phone.sees("Allow once") | {"message_id": 999})

    assert asking.decision()["behavior"] == "deny"


def test_a_tap_from_before_a_restart_does_nothing_and_the_card_gets_new_buttons(ville, phone, api, sandbox):
    asking = bash(ville, "make")
    card, ladder = phone.sees("Allow once"), phone.ask("/mode", "Mode: all")
    sandbox.tmv("keeper", "stop")
    waiting = phone.press(card, "Allow")

    sandbox.tmv("keeper", "start")

    assert "before a restart" in phone.tap(ladder, "off")
    assert "before a restart" in api.answers_to_taps[waiting]["text"]
    phone.sees("before a restart")
    assert (asking.request["state"], sandbox.json("mode")["mode"]) == ("pending", "all")
    renewed = sandbox.wait_for(lambda: phone.sees("Allow once"), until=lambda now: now != card)
    assert renewed["message_id"] == card["message_id"]
    phone.tap(renewed, "Allow")
    assert asking.decision() == {"behavior": "allow"}


def test_a_deleted_card_comes_back_with_pending(ville, phone, api):
    asking = bash(ville, "make")
    del api.messages[phone.sees("Allow once")["message_id"]]

    phone.ask("/pending", "boss asks: Bash: make")

    phone.tap(phone.sees("Allow once"), "Allow")
    assert asking.decision() == {"behavior": "allow"}


def test_a_sub_agents_card_switches_the_mode_and_hands_back(ville, phone, sandbox):
    ladder = phone.ask("/mode full", "Mode: full")
    assert labels(ladder) == ["○ off", "○ notify", "● full", "○ all"]
    bash(ville, "make early", capture="PermissionRequest.Bash.subagent-bg")
    notice = phone.sees("boss · Bash · sub-agent", "Waiting at the terminal.")
    assert labels(notice) == ["Hold sub-agents from now on"]
    assert "_" not in notice["text"].partition("\nIn ")[2].partition("\n")[2]

    assert phone.tap(notice, "Hold sub-agents") == "The mode is now all."
    assert phone.tap(notice, "Hold sub-agents") == "The mode is all already."
    held = bash(ville, "make late", capture="PermissionRequest.Bash.subagent-bg")
    card = phone.sees("make late", "no dialog at the terminal", "Allow once")
    phone.tap(card, "Stop holding sub-agents")
    phone.sees("Mode: full", "1 request is still held")
    phone.tap(card, "Answer at the terminal instead")

    assert held.decision() is None
    phone.sees("make late", "Handed back to the terminal")
    ville.hook("boss", "PostToolUse.Bash.subagent-bg", tool_input={"command": "make early"})
    assert "Waiting" not in phone.sees("make early", "Answered at the terminal")["text"]
    phone.tap(ladder, "notify")
    assert phone.sees("● notify")["message_id"] == ladder["message_id"]
    assert sandbox.json("status")["mode"] == "notify"


def test_without_approvals_the_phone_neither_answers_nor_holds(ville, phone, sandbox):
    asking = bash(ville, "make")
    card = phone.sees("Allow once")

    sandbox.tmv("config", "set", "telegram.approvals", "false")

    assert "Approvals from the phone are off" in phone.tap(card, "Allow")
    phone.ask("no", "Approvals from the phone are off", reply_to=card)
    assert labels(phone.sees("boss · Bash", "at the computer")) == []
    # As an agent could: ville.toml is in its reach, but the owner's confirmation is not.
    text = ville.settings_file.read_text()
    ville.settings_file.write_text(text.replace("approvals = false", "approvals = true"))
    ladder = phone.ask("/mode notify", "Mode: notify")
    assert "Approvals from the phone are off" in phone.tap(ladder, "full")
    phone.ask("/mode all", "Approvals from the phone are off")
    assert (asking.request["state"], sandbox.json("mode")["mode"]) == ("pending", "notify")

    sandbox.tmv("config", "set", "telegram.approvals", "true")
    assert phone.tap(phone.sees("Change to full"), "full") == "The mode is now full."


def test_a_safety_block_and_a_question_in_words_are_answered_by_message(ville, phone, sandbox):
    Asking(ville, "ann", "PermissionDenied.Bash")
    block = phone.sees("ann · safety block", "Blocked because")
    assert labels(block) == ["✅ Approve, retry", "❌ Leave it"]
    phone.tap(block, "Approve, retry")
    Asking(ville, "boss", "Stop", last_assistant_message="I ran `a?b` *twice*.\nShall I merge it?")
    question = phone.sees("boss · question")
    assert styled(question, "bold") == ["❓ boss · question", "Shall I merge it?"]
    assert (styled(question, "code"), styled(question, "italic")[0]) == (["a?b"], "twice")

    phone.ask("Yes", "Answered from Telegram: Yes", reply_to=question)
    phone.ask("And tag it", "→ boss", reply_to=question)

    phone.ask("/recap", "Answered (1)\n  boss: Shall I merge it? (Yes)")
    assert "Please retry it" in sandbox.json("conversation", "ann")[0]["text"]
    assert [message["text"] for message in sandbox.json("conversation", "boss")] == ["Yes", "And tag it"]
