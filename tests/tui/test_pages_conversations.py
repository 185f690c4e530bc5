import pytest

from tests.tui.page_viewer import PHONE, WIDE, PageViewer
from tomville.apps.messages import mailbox
from tomville.base import clock
from tomville.base.errors import Problem


def unread(ville):
    return {each["address"]: each["unread"] for each in ville["owner"].do("conversations") if each["unread"]}


def texts_with(ville, name):
    return [message["text"] for message in ville["owner"].do("conversation", target=name)]


def test_each_message_shows_its_state_and_the_screen_follows_it(ville_of):
    ville = ville_of(boss="working", ann="idle")
    owner = ville["owner"]
    owner.tell(ville["boss"], "first")
    mailbox.set_state(ville.other, mailbox.unread(ville.other, "boss", 1), "unconfirmed")
    owner.tell(ville["boss"], "second")
    mailbox.log_seen(ville.other, "boss", "ann", "overheard", "hook")
    owner.do("send", target="boss", text="later", every="2h")
    viewer = PageViewer(ville, "chats", WIDE)

    for words in ("? unconfirmed", "queued: boss is working", "boss → ann", "logged", "then every 2 hours"):
        assert words in viewer.screen
    assert "boss is typing…" in viewer.screen

    ville["boss"].do("inbox")
    ville["boss"].become("idle")
    assert viewer.screen.count("✓ delivered") == 2
    assert "typing" not in viewer.screen


def test_a_draft_survives_switching_leaving_and_a_dialog_and_goes_only_to_its_own_agent(ville_of):
    ville = ville_of(boss="idle", ann="blocked")
    viewer = PageViewer(ville, "chats").press("enter", *"no, cold", "tab", *"for ann")
    assert "draft: no, cold" in viewer.screen

    viewer.press("ctrl+n")
    assert "Conversations" not in viewer.screen
    viewer.pause().press("escape", "escape", "o", "escape").open("chats").press("up", "enter", "enter")

    assert (texts_with(ville, "boss"), texts_with(ville, "ann")) == (["no, cold"], [])
    assert "draft: for ann" in viewer.screen


@pytest.mark.parametrize(("fails", "sent", "draft"), [(False, ["one"], "two"), (True, [], "one\ntwo")])
def test_nothing_is_lost_of_a_failed_send_or_of_what_is_typed_during_one(
    ville_of, monkeypatch, fails, sent, draft
):
    def refuse(*_):
        raise Problem("store_busy", "The store is busy.")

    ville = ville_of(boss="idle")
    viewer = PageViewer(ville, "chats").press("enter", *"one")
    if fails:
        monkeypatch.setattr(mailbox, "post", refuse)
    page = viewer.office.sheet
    page.press("enter", None)
    page.paste("two")

    assert ("Not sent: The store is busy." in viewer.screen) == fails
    assert (texts_with(ville, "boss"), page.field.text) == (sent, draft)


def test_mail_counts_as_read_only_when_all_of_it_has_been_on_the_screen(ville_of):
    ville = ville_of(boss="idle", ann="idle")
    ville["boss"].tell(ville["owner"], "\n".join(f"line {at}" for at in range(50)))
    ville["ann"].tell(ville["owner"], "short")
    viewer = PageViewer(ville, "chats", PHONE)
    assert "short" in viewer.screen
    assert unread(ville) == {"boss": 1, "ann": 1}

    assert "● new" in viewer.press("enter").screen
    assert unread(ville) == {"boss": 1, "ann": 1}

    assert "line 49" in viewer.tap("▼").screen
    assert unread(ville) == {"ann": 1}


def test_mail_that_is_shown_while_nobody_is_there_stays_unread(ville_of):
    ville = ville_of(boss="idle")
    viewer = PageViewer(ville, "chats").wait(60)
    ville["boss"].tell(ville["owner"], "are you there?")

    assert "1 needs you" in viewer.screen
    assert "● new" in viewer.screen
    assert unread(ville) == {"boss": 1}
    assert "needs you" not in viewer.press("down").screen


def test_reading_one_channel_leaves_the_others_unread(ville_of):
    ville = ville_of(boss="idle")
    for channel in ("design", "design", "ops"):
        ville["boss"].do("send", target=f"channel:{channel}", text=f"about {channel}")
    assert unread(ville) == {"channel:design": 2, "channel:ops": 1}

    assert PageViewer(ville, "chats").screen.count("● new") == 2

    assert unread(ville) == {"channel:ops": 1}
    assert [message["text"] for message in ville["owner"].do("inbox")] == ["about ops"]
    assert unread(ville) == {}


def test_a_long_history_is_paged_through_both_ways_and_new_mail_does_not_move_the_view(ville_of):
    ville, count = ville_of(boss="idle", ann="idle"), 420
    with ville.other.store.transaction():
        for at in range(count):
            row = {"time": clock.stamp(), "sender": "ann", "recipient": "boss", "text": f"<{at}>"}
            ville.other.store.insert("messages", **row, state="delivered", via="send")
    viewer = PageViewer(ville, "chats", (50, 60)).press("enter")

    def page_until(key, last):
        seen = set()
        for _ in range(30):
            screen = viewer.screen
            seen |= {at for at in range(count) if f"<{at}>" in screen}
            if last in seen:
                break
            viewer.press(key)
        return seen

    assert page_until("pageup", 0) == set(range(count))
    ville["ann"].tell(ville["boss"], "news")
    assert "<0>" in viewer.screen
    assert page_until("pagedown", count - 1) == set(range(count))
    assert "news" in viewer.press(*["pageup"] * 12).tap("latest").screen


def test_a_draft_is_not_handed_to_another_agent_when_its_own_is_removed(ville_of):
    ville = ville_of(boss="idle", ann=None)
    viewer = PageViewer(ville, "chats").press("down", "enter", *"secret")
    ville["owner"].do("remove", name="ann")

    assert "secret" not in viewer.screen
    viewer.press("enter", "enter")
    assert texts_with(ville, "boss") == []
