import time
from datetime import datetime

import pytest

from tests.tui.page_viewer import PHONE, WIDE, PageViewer
from tomville.base import clock


@pytest.fixture
def ville(ville_of, monkeypatch):
    """At eight in the morning of Wednesday 10 March 2027, in New York."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        time.tzset()
        patch.setattr(clock, "now", datetime(2027, 3, 10, 8).timestamp)
        yield ville_of(boss="idle", ann="idle")
    time.tzset()


def create(ville, title, start, **options):
    return ville["owner"].do("calendar create", **{"agents": "ann"} | options, title=title, start=start)


def agenda_of(viewer):
    rows = [" ".join(line.strip("▸│┃▲▼ ").split()) for line in viewer.screen.splitlines()]
    start = next(at for at, row in enumerate(rows) if row.startswith("Agenda"))
    return [row for row in rows[start:] if "●" in row or "○" in row or "◷" in row]


def test_the_agenda_is_by_this_machines_clock_and_a_whole_day_stays_its_day(ville):
    viewer = PageViewer(ville, "calendar", PHONE)
    assert "Nothing from 10 Mar to 18 Apr." in viewer.screen

    create(ville, "Call", "2027-03-12 03:00", timezone="Europe/Berlin", description="Bring the figures")
    create(ville, "Freeze", "2027-03-15", end="2027-03-16", timezone="Asia/Tokyo", agents="all")
    ville["owner"].do("send", target="boss", text="Go home", at="17:00")

    assert agenda_of(viewer) == [
        "Today 17:00 ◷ Go home boss",
        "Thu 11 21:00 ● Call ann",
        "Mon 15 - ● Freeze everyone",
        "Tue 16 - ● Freeze everyone",
    ]
    for words in ("Fri 2027-03-12 03:00 CET", "Bring the figures"):
        assert words in viewer.press("home", "down").screen


def test_an_event_every_minute_does_not_crowd_the_others_out(ville):
    create(ville, "Ping", "2027-03-01 00:00", every="1m")
    create(ville, "Party", "2027-03-31 20:00")

    screen = PageViewer(ville, "calendar", WIDE).screen
    assert "20:00 Party" in screen
    assert "+1437" in screen


def test_an_event_is_disabled_and_enabled_and_stays_in_view(ville):
    event = create(ville, "Standup", "9:00", every="weekdays")
    viewer = PageViewer(ville, "calendar").tap("disable")

    assert ville["owner"].do("calendar show", id=event["id"])["state"] == "disabled"
    assert "nobody is told" in viewer.press("enter").screen
    viewer.press("e")
    assert ville["owner"].do("calendar show", id=event["id"])["state"] == "scheduled"


def test_a_scheduled_message_is_cancelled_only_when_that_is_confirmed(ville):
    ville["owner"].do("send", target="boss", text="Go home", at="17:00")
    viewer = PageViewer(ville, "calendar").press("x", "x", "escape", "y")
    x, y = viewer.where("cancel it")
    viewer.tap((x + 8, y)).tap((x + 8, y))
    assert len(ville["owner"].do("scheduled list")) == 1

    assert "Go home" not in viewer.press("x", "y").screen
    assert ville["owner"].do("scheduled list") == []


def test_days_and_months_are_reached_by_key_and_by_tap(ville):
    create(ville, "Review", "2027-02-01 10:00", every="monday")
    viewer = PageViewer(ville, "calendar", PHONE)

    assert "2027-02-15 10:00" in viewer.tap("PgUp").screen
    assert "February 2027" in viewer.screen
    assert "2027-02-22 10:00" in viewer.tap("17").screen
    assert "2027-03-15 10:00" in viewer.press("t", *["right"] * 5).screen
    assert "2027-03-22 10:00" in viewer.press("right").screen
