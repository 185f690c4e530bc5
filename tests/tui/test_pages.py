"""What all the full screens share, and the org chart."""

import pytest

from tests.tui.page_viewer import MAKERS, PHONE, SMALL, WIDE, PageViewer
from tomville.config.souls import soul_file

HOSTILE = "[bold]x[/] \x1b]0;title\x07\x1b[2J \u202e 漢字 🇩🇪 <b>&#27;"


def give_soul(ville, agent, **fields):
    file = soul_file(ville.ctx.ville, agent)
    file.parent.mkdir(parents=True)
    file.write_text("---\n" + "".join(f"{key}: {value}\n" for key, value in fields.items()) + "---\n")


@pytest.fixture
def company(ville_of):
    ville = ville_of(boss="idle", ann="working", bob="blocked", cy=None)
    give_soul(ville, "ann", name="Annie", title="Designer", role="Screens and words")
    give_soul(ville, "cy", reports_to="bob")
    return ville


@pytest.mark.parametrize("page", MAKERS)
def test_a_screen_takes_every_key_and_tap_at_every_size_and_keeps_outside_text_as_text(company, page):
    owner = company["owner"]
    company["boss"].tell(owner, HOSTILE)
    owner.do("doc new", path="notes/a.md", title=HOSTILE)
    owner.do("calendar create", agents="all", title=HOSTILE, start="9:00", every="day", description=HOSTILE)
    viewer = PageViewer(company, page, WIDE)
    assert page == "org" or "[bold]x[/]" in viewer.screen

    keys = ("down", "right", "end", "pagedown", "tab", "enter", "h", "left", "pageup", "up", "home", "escape")
    for width, height in (SMALL, (50, 20), (30, 13), (76, 13), (12, 4)):
        viewer.office.resize(width, height)
        for key in keys:
            assert viewer.open(page).press(key).screen.replace("\n", "").isprintable()
        for y in range(2, height, 4):
            viewer.open(page).tap((width - 2 if y % 8 == 2 else 6, y))


def test_tabs_switch_screens_and_an_app_that_is_off_has_none(ville_of):
    viewer = PageViewer(ville_of("[apps]\ndocs = false", boss="idle"), "org")

    assert "Docs" not in viewer.screen
    assert "Org chart" in viewer.press("d").screen
    assert "Agenda" in viewer.press("l").screen
    assert "No messages yet." in viewer.tap("Chats").screen
    assert viewer.press("c").office.sheet is None


@pytest.mark.parametrize("page", MAKERS)
def test_something_new_in_needs_you_shows_and_is_answered_without_losing_the_screen(ville_of, page):
    ville = ville_of(boss="working")
    viewer = PageViewer(ville, page, PHONE)
    shown = viewer.office.sheet
    assert "answer" not in viewer.screen

    ville["boss"].become("blocked", "wants to trust a folder")
    assert "N  answer" in viewer.screen
    assert "wants to trust a folder" in viewer.tap("1 needs you").screen
    assert viewer.pause().press("escape").office.sheet is shown


@pytest.mark.parametrize("size", [WIDE, SMALL, PHONE])
def test_the_org_chart_tells_of_everyone(company, size):
    screen = PageViewer(company, "org", size).screen
    sessions = [agent["session"] for agent in company["owner"].do("org-chart")["agents"] if agent["online"]]

    assert len(sessions) == 3
    for words in (*sessions, "Annie", "Designer", "● working", "! BLOCKED", "seen just now", "never seen"):
        assert words in screen


def test_the_org_chart_draws_reporting_lines_and_arrows_follow_them(company):
    viewer = PageViewer(company, "org", WIDE)
    (_, boss), (ann_x, ann), (bob_x, bob), (cy_x, cy) = map(
        viewer.where, (" boss ★", " Annie", "╭ bob ", "╭ cy ")
    )
    assert (boss < ann == bob < cy, ann_x < bob_x, cy_x - bob_x) == (True, True, 0)

    assert "Screens and words" in viewer.press("down").screen
    assert "Reports to  bob" in viewer.press("right", "down").screen
    viewer.press("p", "up", "p")
    assert viewer.opened == ["bob"]


def test_the_org_chart_starts_at_the_selected_agent_and_leads_to_its_conversation(company):
    viewer = PageViewer(company, "docs").press("escape")
    viewer.office.select("bob")
    viewer.open("org").press("enter", *"hello", "enter")

    assert [each["text"] for each in company["owner"].do("conversation", target="bob")] == ["hello"]


def test_a_team_too_large_for_the_window_scrolls(ville_of):
    viewer = PageViewer(ville_of(**{f"w{at:02}": None for at in range(40)}), "org")

    assert "w39  worker" not in viewer.screen
    assert "w39  worker" in viewer.press("end").screen
