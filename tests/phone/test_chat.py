"""Messages, commands and pings."""

from tests.support.asking import Asking
from tests.support.telegram import Phone, labels, pair, styled
from tests.support.ville import Ville


def sent(ville):
    return [(event["to"], event["text"], event["via"]) for event in ville.events("message.sent")]


def test_text_reaches_the_lead_or_the_named_agent_and_other_chats_get_nothing(sandbox, api):
    ville = Ville(sandbox, "boss=claude", "codex-1=codex:tab", "status=claude:tab")
    phone = pair(sandbox, api)
    for stranger in (Phone(api, user=666), Phone(api, group=-9)):
        stranger.send("/status")
        stranger.send("rm everything")

    phone.ask("/etc/hosts is\nwrong", "→ boss · queued: boss is not running")
    phone.ask("/Codex_1@project_bot check the layout", "→ codex-1")
    phone.ask("well", "→ status", reply_to=phone.ask("/status_2", "Reply to this to write to status."))
    phone.ask("/nobody hello", "There is no /nobody, so nothing was sent.")
    phone.ask(None, "Only text is passed on")
    phone.send("changed my mind", kind="edited_message")
    phone.sees("An edit is not passed on")

    assert sent(ville) == [
        ("boss", "/etc/hosts is wrong", "telegram"),
        ("codex-1", "check the layout", "telegram"),
        ("status", "well", "telegram"),
    ]
    assert {event["from"] for event in ville.events("message.sent")} == {"test"}
    assert len(phone.messages()) == len(api.messages)
    sandbox.wait_for(lambda: api.commands)
    assert " ".join(entry["command"] for entry in api.commands) == (
        "status board pending inbox recap doc draft mode mute pause resume help boss status_2 codex_1"
    )


def test_with_no_lead_text_goes_to_the_first_stage_or_the_bot_asks_to_whom(sandbox, api):
    sandbox.tmv("new", "--yes", "--team=pipeline", "--agent=plan=claude", "--agent=build=claude:tab")
    phone = pair(sandbox, api)
    phone.ask("start", "→ plan")
    sandbox.tmv("reply", "Built it", "--as", "build")
    phone.sees("💬 build\nBuilt it")

    sandbox.tmv("config", "set", "team.shape", "peers")

    phone.ask("go on", "To whom? Send it again after one of: /plan /build")
    own = phone.send("/build go on")["message"]
    phone.sees("→ build")
    phone.ask("and test it", "→ build", reply_to=own)
    told = [message["text"] for message in sandbox.json("conversation", "build")]
    assert told == ["Built it", "go on", "and test it"]
    sandbox.tmv("telegram", "setup", "--senders", "peer")
    sandbox.tmv("reply", "Tested it", "--as", "build")


def test_the_views_show_the_ville(ville, phone, sandbox):
    phone.ask("/pending", "Nothing needs you.")
    sandbox.tmv("task", "new", "Fix <b>login_page</b>", "--agent", "ann")
    sandbox.tmv("task", "take", "T1", "--as", "ann")
    Asking(ville, "boss", "PermissionRequest.Bash")

    status = phone.ask("/status", "mode all")["text"]
    assert "boss · lead · blocked" in status
    assert "1 thing waiting for you: /pending" in status
    phone.ask("/board", "Doing 1\nT1 Fix <b>login_page</b> (ann)")
    phone.ask("/pending", "boss asks: Bash: touch a.txt")
    phone.ask("/recap", "Stuck now (1)")
    phone.ask("/help", "Plain text goes to boss.")
    phone.ask("/mode loud", "must be one of off, notify, full, all")


def test_messages_to_the_owner_arrive_and_are_read_once_the_owner_writes(ville, phone, sandbox):
    sandbox.tmv("reply", "**Merged** the snake_case_name fix", "--as", "boss")
    letter = phone.sees("💬 boss")
    assert letter["text"] == "💬 boss\nMerged the snake_case_name fix"
    assert styled(letter, "bold") == ["💬 boss", "Merged"]
    assert (letter["disable_notification"], letter["link_preview_options"]) == (False, {"is_disabled": True})
    sandbox.tmv("send", "human:default", "Which port? " + "and so on " * 40 + "the end", "--as", "ann")
    mention = phone.sees("ann wrote to you: Which port?")
    assert "the end" not in mention["text"]
    assert ville.needs() == [("message", "boss"), ("message", "ann")]

    phone.ask("8080", "→ ann", reply_to=mention)

    assert ville.needs() == [("message", "ann")]
    phone.ask("/inbox", "the end")
    phone.ask("/inbox", "No unread messages.")
    assert sent(ville)[0] == ("test", "**Merged** the snake_case_name fix", "reply")


def test_a_diff_comes_file_by_file_and_a_very_long_one_says_where_it_is_cut(phone, sandbox):
    small = "diff --git a/a.md b/a.md\n--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,2 @@\n ```\n-old\n+**new**"
    large = "diff --git a/b.py b/b.py\n--- a/b.py\n+++ b/b.py\n@@ -0,0 +1,9000 @@" + "\n+print()" * 9000
    (sandbox.project / "fix.diff").write_text(f"{small}\n{large}\n")

    sandbox.tmv("reply", "The fix", "--diff-file", "fix.diff", "--as", "boss")

    phone.sees("Cut here. `tmv inbox m1` has it all.")
    first = phone.sees("The fix")
    assert (styled(first, "code"), styled(first, "pre")[0]) == (["a.md", "b.py"], small)
    rings = [not page["disable_notification"] for page in phone.messages(first["message_id"] - 1)]
    assert rings == [True] + [False] * 9


def test_pings_tell_of_blocks_and_of_cards_that_agents_moved(ville, phone, sandbox):
    for title in ("Mine", "Theirs"):
        sandbox.tmv("task", "new", title, "--agent", "ann")
    sandbox.tmv("task", "move", "T1", "done")
    sandbox.tmv("task", "move", "T2", "review", "--as", "ann")
    phone.sees("👀 T2 is ready for review: Theirs (ann)")
    sandbox.tmv("task", "move", "T2", "done", "--as", "boss")
    for capture in ("UserPromptSubmit", "Notification.permission_prompt"):
        ville.hook("ann", capture)
    phone.sees("✅ T2 is done")
    phone.sees("✋ ann is waiting at a dialog")

    sandbox.tmv("keeper", "stop")
    sandbox.tmv("keeper", "start")
    sandbox.tmv("reply", "That is all", "--as", "boss")
    phone.sees("That is all")

    assert [phone.transcript().count(text) for text in ("Mine", "T2 is", "a dialog")] == [0, 2, 1]


def test_what_is_answered_within_the_grace_never_rings(sandbox, api):
    ville = Ville(sandbox)
    sandbox.tmv("config", "set", "grace_seconds", "3600")
    sandbox.tmv("mode", "full")
    phone = pair(sandbox, api, "--approvals", "on")
    Asking(ville, "boss", "PermissionRequest.Bash")
    Asking(ville, "bob", "PermissionRequest-Bash", kind="codex")
    sandbox.tmv("mode", "all")

    Asking(ville, "ann", "PermissionRequest.Bash.subagent-bg")

    # That one has no dialog to be answered in, so it does not wait.
    phone.sees("ann · Bash · sub-agent")
    phone.ask("/status", "mode all")
    assert [name in phone.transcript() for name in ("boss · Bash", "bob · Bash")] == [False, False]
    phone.send("/pending")
    assert labels(phone.sees("bob · Bash", "Waiting at the terminal.")) == []


def test_a_pause_stops_both_directions_and_loses_nothing(ville, phone, sandbox):
    asking = Asking(ville, "boss", "PermissionRequest.Bash")
    card = phone.sees("Allow once")

    phone.ask("/pause", "Paused")
    sandbox.tmv("reply", "While you were paused", "--as", "boss")

    assert "paused" in phone.tap(card, "Allow")
    phone.ask("hello", "The bot is paused")
    assert sandbox.json("telegram", "status")["paused"] is True
    assert "While you" not in phone.transcript()
    assert (asking.request["state"], len(sent(ville))) == ("pending", 1)
    sandbox.tmv("telegram", "resume")
    phone.sees("While you were paused")
    assert phone.tap(card, "Allow") == "Allowed from Telegram."


def test_mute_stops_the_pings_and_silences_the_rest_but_not_the_toast(sandbox, api):
    toasts = sandbox.root / "toasts"
    sandbox.install("termux-notification", f'echo "$@" >> {toasts}')
    sandbox.env["TOMVILLE_GRACE_SECONDS"] = "0"
    ville = Ville(sandbox)
    sandbox.tmv("mode", "full")
    phone = pair(sandbox, api, "--approvals", "on")

    phone.ask("/mute", "Muted")
    Asking(ville, "ann", "PermissionRequest.Bash.subagent-bg")
    sandbox.wait_for(lambda: toasts.exists() and "ann needs you" in toasts.read_text())
    Asking(ville, "boss", "PermissionRequest.Bash")

    assert phone.sees("boss · Bash", "Allow once")["disable_notification"] is True
    assert "sub-agent" not in phone.transcript()
    phone.ask("/mute", "No longer muted.")
    assert phone.sees("ann · Bash · sub-agent")["disable_notification"] is False
