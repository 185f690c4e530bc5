"""A draft in Needs you, in the office and on the phone."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.apps.email.helpers import ANN, CLERK, in_store
from tests.cli.running import data
from tests.support.telegram import fake_telegram, labels, pair
from tests.tui.viewer import Viewer
from tomville.actions.context import Context
from tomville.base.paths import find_ville

LINES = [f"line-{number}-end" for number in range(40)]


def waiting(body="Ten euros", subject="Offer"):
    return data("email", "send", "new@example.com", subject, body, "--cc", "cy@example.com", env=ANN)["id"]


@pytest.fixture
def open_office(servers):
    with closing(Context(find_ville())) as ctx:
        yield lambda: Viewer(SimpleNamespace(ctx=ctx)).open_next()


def test_the_office_sends_a_draft_only_once_all_of_it_was_on_the_screen(servers, open_office):
    waiting("\n".join(LINES))
    viewer = open_office()
    seen = viewer.screen
    while "Read it all" in viewer.screen:
        viewer.pause().press("a", "enter", "pagedown")
        seen += viewer.screen
    assert servers.envelopes == []
    assert all(text in seen for text in ("│ new@example.com", "│ cy@example.com", "│ Offer", *LINES))
    viewer.pause().press("a", "enter")
    assert servers.envelopes[0].rcpt_tos == ["new@example.com", "cy@example.com"]
    assert viewer.office.sheet is None


def test_the_office_shows_a_failure_refuses_a_changed_draft_and_discards_with_a_reason(servers, open_office):
    waiting()
    servers.drops_at_data = True
    viewer = open_office().press("a", "enter")
    assert "dropped the connection" in viewer.screen
    servers.drops_at_data = False
    in_store("UPDATE email_drafts SET body = 'A million'")
    assert "not as you last saw it" in viewer.pause().press("a", "enter").screen
    viewer.pause().press("d", *"Too dear", "enter")
    assert [each["text"] for each in data("inbox", env=ANN)] == [
        "The owner will not send your mail d1. Too dear"
    ]
    assert servers.envelopes == []


def test_the_phone_gets_reports_and_sends_only_a_draft_that_it_showed_whole(servers, sandbox):
    sandbox.env["TOMVILLE_GRACE_SECONDS"] = "0"
    with fake_telegram(sandbox) as api:
        phone = pair(sandbox, api, "--approvals", "on")
        data("report", "milestone", "--title", "One", "--text", "It works.", env=CLERK)
        phone.sees("[shop] Milestone: One", "What changed\nIt works.")
        changed = waiting()
        waiting("word " * 1000, "Long")
        shown = phone.sees("To: new@example.com\nCc: cy@example.com\nSubject: Offer\nTen euros")
        assert labels(phone.sees("Decide at the computer")) == []
        in_store("UPDATE email_drafts SET body = 'A million' WHERE subject = 'Offer'")
        assert "not as you last saw it" in phone.tap(shown, "Send")
        assert phone.tap(phone.ask(f"/draft {changed}", "A million"), "Send") == f"{changed} is sent."
        assert [mail["Subject"] for mail in servers.mails] == ["[shop] Milestone: One", "Offer"]
        waiting("An\u200bother")
        shown = phone.sees("An\\u200bother")
        data("config", "set", "telegram.approvals", "false")
        assert "Approvals from the phone are off" in phone.tap(shown, "Send")
