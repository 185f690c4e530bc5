"""The board in the browser."""

from playwright.sync_api import expect

from tests.cli.running import data
from tests.support.browser_page import PHONE, go_to
from tests.support.waiting import wait_for
from tests.web.page.looking import Finger, card, close, expect_in, middle, press, stop_the_clock


def expect_moved(page, name, column):
    wait_for(lambda: data("task", "show", name)["column"], until=column.lower().__eq__)
    expect_in(page, name, column)


def carry(page, name, column):
    card(page, name).hover()
    page.mouse.down()
    page.mouse.move(*middle(page.get_by_role("region", name=column)), steps=4)
    expect(page.locator(".lane.aimed")).to_have_attribute("aria-label", column)


def test_the_mouse_and_the_keyboard_move_a_card_and_a_refused_move_springs_back(ville, server, visit):
    for title in ("Fix the login", "Write the guide", "Ship it"):
        data("task", "new", title)
    page = visit(server.link)
    go_to(page, "Board")

    carry(page, "T1", "Review")
    page.keyboard.press("Escape")
    page.mouse.up()
    expect_in(page, "T1", "Todo")
    carry(page, "T1", "Doing")
    page.mouse.up()
    expect_moved(page, "T1", "Doing")
    expect(page.get_by_role("dialog")).to_have_count(0)

    card(page, "T2").press("ArrowDown")
    expect(card(page, "T3")).to_be_focused()
    for key in ("Space", "ArrowRight", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect_moved(page, "T3", "Review")
    expect(page.locator("#spoken")).to_have_text("T3 is in Review.")
    expect(card(page, "T3")).to_be_focused()
    page.keyboard.press("Shift+ArrowRight")
    expect_moved(page, "T3", "Done")

    ville.sql("CREATE TRIGGER stuck BEFORE UPDATE ON tasks BEGIN SELECT raise(FAIL, 'disk trouble'); END")
    carry(page, "T2", "Done")
    page.mouse.up()
    expect(page.locator("#toast")).to_contain_text("T2 was not moved.")
    expect_in(page, "T2", "Todo")
    assert len(ville.events("task.moved")) == 3


def test_the_release_after_escape_is_no_click_however_late_it_comes(ville, server, visit):
    data("task", "new", "Fix the login")
    page = visit(server.link)
    go_to(page, "Board")

    carry(page, "T1", "Review")
    page.keyboard.press("Escape")
    page.wait_for_timeout(300)
    page.mouse.move(*middle(card(page, "T1")))
    page.mouse.up()
    page.wait_for_timeout(300)
    expect(page.get_by_role("dialog")).to_have_count(0)

    for open_it in (lambda: card(page, "T1").press("Enter"), card(page, "T1").click):
        open_it()
        expect(page.get_by_role("dialog")).to_contain_text("Fix the login")
        close(page.get_by_role("dialog"))


def test_a_finger_scrolls_the_board_and_drags_by_the_grip_or_after_a_rest(ville, server, visit):
    for number in range(27):
        data("task", "new", f"Chore {number + 1}")
    page = visit(server.link, **PHONE)
    go_to(page, "Board")
    finger, names = Finger(page), page.locator(".lane-tabs")

    expect_in(page, "T1", "Todo")
    finger.down(middle(card(page, "T1").locator(".grip")))
    finger.slide(middle(names.get_by_role("button", name="Doing")))
    finger.up()
    expect_moved(page, "T1", "Doing")

    card(page, "T4").hover()
    finger.down(middle(card(page, "T4")))
    expect(page.locator(".ghost")).to_be_visible()
    finger.slide(middle(names.get_by_role("button", name="Review")))
    finger.up()
    expect_moved(page, "T4", "Review")

    data("task", "new", "The last chore", "--priority", "urgent")
    expect(page.locator(".card").first).to_contain_text("The last chore")
    expect(names.get_by_role("button", name="Todo")).to_have_text("Todo 26")
    expect(card(page, "T27")).to_have_count(0)
    press(page, "Show more")
    expect_in(page, "T27", "Todo")
    page.get_by_role("searchbox").fill("last")
    expect(page.locator(".card")).to_have_count(1)
    page.get_by_role("searchbox").fill("")

    card(page, "T7").hover()
    x, y = middle(card(page, "T7"))
    stop_the_clock(page)
    finger.down((x, y))
    finger.slide((x, y - 300))
    finger.up()
    expect(card(page, "T2")).not_to_be_in_viewport()
    assert len(ville.events("task.moved")) == 2


def test_a_card_is_made_assigned_noted_blocked_edited_and_moved_in_its_dialog(ville, server, visit):
    page = visit(server.link)
    go_to(page, "Board")
    sheet = page.get_by_role("dialog")
    press(page, "New card")
    page.keyboard.type("Fix the login")
    sheet.get_by_label("Priority").select_option("urgent")
    sheet.get_by_label("Due").fill("some day")
    press(sheet, "Add to Todo")
    expect(sheet.get_by_role("status")).to_contain_text("some day")
    page.reload()
    press(page, "New card")
    expect(sheet.get_by_label("Title")).to_have_value("Fix the login")
    expect(sheet.get_by_label("Due")).to_have_value("some day")
    sheet.get_by_label("Due").fill("tomorrow")
    sheet.get_by_label("Priority").select_option("urgent")
    press(sheet, "Add to Todo")

    expect(card(page, "T1")).to_contain_text("urgent")
    card(page, "T1").press("Enter")
    sheet.get_by_label("Agent").select_option("ann")
    press(sheet, "Assign")
    press(sheet, "Doing")
    expect_moved(page, "T1", "Doing")
    assert "T1 is yours." in data("inbox", env={"TOMVILLE_AGENT": "ann"})[0]["text"]
    for text, button in (("Look at the cookie", "Add note"), ("Needs a key", "Block")):
        sheet.get_by_role("textbox", name="Note").fill(text)
        press(sheet, button)
        expect(sheet.get_by_role("list", name="Notes")).to_contain_text(text)
    press(sheet, "Edit")
    sheet.get_by_label("Title").fill("Fix the logout")
    press(sheet, "Save")
    expect(sheet.get_by_role("heading", name="Fix the logout")).to_be_visible()
    close(sheet)
    expect(card(page, "T1")).to_contain_text("blocked: Needs a key")
    expect(card(page, "T1")).to_be_focused()

    data("config", "set", "theme", "day")
    data("config", "set", "apps.tasks", "false")
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    expect(page.locator("#tabs").get_by_role("link", name="Board")).to_have_count(0)
    expect(page.locator("body")).to_have_attribute("data-view", "office")
