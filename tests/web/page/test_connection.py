"""The page when its server goes away, when its link may only watch, and when text looks like markup."""

import signal

from playwright.sync_api import expect

from tests.apps.email.helpers import write_account
from tests.cli.running import data
from tests.support.asking import Asking
from tests.support.browser_page import PHONE, go_to
from tests.support.waiting import wait_for
from tests.web.page.looking import (
    MARKUP,
    card,
    close,
    expect_in,
    expect_plain_and_fitting,
    open_need,
    press,
    stop_the_clock,
)

ANN = {"TOMVILLE_AGENT": "ann"}


def test_the_page_says_that_its_server_is_gone_and_then_catches_up(ville, server, visit):
    data("mode", "all")
    asking = Asking(ville, "boss", "PermissionRequest.Bash")
    page = visit(server.link)
    page.evaluate("location.hash = '#chat/ann'")
    box = page.get_by_label("Write to ann")
    box.fill("Half a thought")
    sheet = open_need(page, "touch a.txt")
    expect(sheet.get_by_role("button", name="Allow")).to_be_enabled()

    server.stop()
    expect(page.locator("#notice")).to_contain_text("Disconnected.")
    expect(page).to_have_title("(offline) project ville · Tomville")
    expect(sheet.get_by_role("button", name="Allow")).to_be_disabled()
    sheet.get_by_role("button", name="Allow").click(force=True)
    data("task", "new", "Made meanwhile")
    data("send", "human:default", "Written meanwhile", env=ANN)
    server.start()

    expect(page).to_have_title("(2) project ville · Tomville")
    expect(page.locator("#notice")).to_be_empty()
    expect(page.locator(".bubble")).to_have_count(1)
    expect(page.locator("#events li").filter(has_text="Made meanwhile")).to_have_count(1)
    assert asking.request["state"] == "pending"
    press(sheet, "Allow once")
    assert asking.decision() == {"behavior": "allow"}

    # The server takes the message, and its answer is lost on the way.
    page.route("**/api/v1/send", lambda route: (route.fetch(), route.abort()), times=1)
    box.press("Enter")
    expect(page.locator(".thread").get_by_text("may not be sent")).to_be_visible()
    page.reload()
    press(page, "Send again")
    expect(page.locator(".bubble")).to_have_count(2)
    assert [each["text"] for each in data("conversation", "ann")] == ["Written meanwhile", "Half a thought"]

    # A tunnel answers in its place, and only once the owner has turned to something else.
    held = {}
    page.route("**/api/v1/send", lambda route: held.update(route=route), times=1)
    box.fill("Kept")
    box.press("Enter")
    go_to(page, "Board")
    wait_for(lambda: page.title() and held)
    held["route"].fulfill(status=502, json={"detail": "Bad gateway"})
    expect(page.locator("#toast")).to_contain_text("Your message to ann may not be sent.")
    expect(page.locator("#tabs")).to_contain_text("1 unread or not sent")
    go_to(page, "Chat")
    expect(page.locator(".people")).to_contain_text("may not be sent: Kept")
    press(page, "Take back")
    expect(page.locator(".bubble")).to_have_count(2)
    expect(page.locator("#tabs")).not_to_contain_text("not sent")

    data("web", "--revoke")
    expect(page.locator("#notice")).to_contain_text("This link is no longer valid.")
    server.stop()
    page.context.new_page().goto(server.start()["url"])
    expect(page.locator("#lamp")).to_have_text("live")
    expect(box).to_have_value("Kept")


def test_a_page_whose_address_passes_to_another_ville_starts_afresh(ville, server, serve, visit):
    data("task", "new", "Fix the login")
    page = visit(server.link)
    go_to(page, "Board")
    card(page, "T1").click()
    expect(page.get_by_role("dialog")).to_contain_text("Fix the login")
    server.stop()
    page.context.new_page().goto(serve("--demo", "--port", str(server.port)).link)
    expect(page.locator("#ville-name")).to_have_text("demo")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_hidden_tab_counts_what_needs_you_but_asks_for_no_picture_and_reads_no_message(
    ville, server, visit
):
    page = visit(server.link)
    # Playwright keeps every tab visible.
    hide = """(hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with page.expect_request(lambda sent: "page/stream" in sent.url and "columns" not in sent.url):
        page.evaluate(hide, True)
    page.evaluate("location.hash = '#chat/ann'")
    data("send", "human:default", "The build is green", env=ANN)
    expect(page).to_have_title("(1) project ville · Tomville")
    data("config", "set", "theme", "day")
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    assert ville.needs() == [("message", "ann")]

    with page.expect_request("**/page/stream?*"):
        page.evaluate(hide, False)
    page.locator(".bubble").click()
    expect(page).to_have_title("project ville · Tomville")
    assert page.evaluate("[...document.images].every((portrait) => portrait.naturalWidth)")


def test_a_quiet_server_is_told_from_one_that_has_fallen_silent(server, visit):
    page = visit(server.link)
    go_to(page, "Board")
    stop_the_clock(page)
    page.reload()
    expect(page.locator("#lamp")).to_have_text("live")

    server.process.send_signal(signal.SIGSTOP)
    try:
        page.clock.run_for(20_000)
        expect(page.locator("#lamp")).to_have_text("live")
        page.clock.run_for(20_000)
        expect(page.locator("#notice")).to_contain_text("Disconnected.")
    finally:
        server.process.send_signal(signal.SIGCONT)
    page.clock.resume()
    expect(page.locator("#lamp")).to_have_text("live")


def test_a_read_only_link_shows_everything_but_screens_and_offers_no_write(ville, serve, visit):
    data("mode", "all")
    data("task", "new", "Fix the login")
    data("send", "human:default", "The build is green", env=ANN)
    Asking(ville, "boss", "PermissionRequest.AskUserQuestion")
    page = visit(serve("--read-only").link)
    writes = []
    page.on("request", lambda sent: sent.method == "GET" or writes.append(sent.url))
    sheet = page.get_by_role("dialog")

    def expect_only(text, *buttons):
        expect(sheet).to_contain_text(text)
        expect(sheet.locator("button:visible").filter(has_not_text="Next")).to_have_text(["", *buttons])
        expect(sheet.locator("input, textarea, select, .screen")).to_have_count(0)
        close(sheet)

    expect(page.locator("#link-kind")).to_have_text("watching")
    open_need(page, "Which database?")
    expect_only("Postgres")
    press(open_need(page, "Which database?"), "Next")
    expect_only("The build is green", "Conversation")
    page.locator("#mode").click()
    expect_only("This link can only watch.")
    page.locator("#team").get_by_role("button", name="bob").click()
    expect_only("bob", "Conversation")
    go_to(page, "Board")
    card(page, "T1").drag_to(page.get_by_role("region", name="Doing"))
    card(page, "T1").press("Shift+ArrowRight")
    expect(page.get_by_role("button", name="New card")).to_have_count(0)
    card(page, "T1").click()
    expect_only("Fix the login")
    expect_in(page, "T1", "Todo")
    go_to(page, "Chat")
    page.locator(".bubble").click()
    expect(page.get_by_role("textbox")).to_have_count(0)
    assert writes == []
    assert len(ville.needs()) == 2


def test_markup_stays_text_everywhere_and_long_words_fit_a_phone(ville, server, visit):
    text = f"{MARKUP} {'W' * 150}"
    data("config", "set", "name", MARKUP)
    data("mode", "all")
    data("task", "new", text, "--body", text, "--agent", "ann")
    data("task", "block", "T1", text)
    data("send", "human:default", text, env=ANN)
    data("browser", "request-help", text, env=ANN)
    write_account({"address": "me@example.com", "smtp": "127.0.0.1:9", "password": "unused"})
    data("email", "send", "new@example.com", text, text, env=ANN)
    Asking(ville, "boss", "PermissionRequest.Bash", tool_input={"command": text, "description": text})
    question = {"question": text, "header": text, "options": [{"label": text, "description": text}]}
    Asking(ville, "ann", "PermissionRequest.AskUserQuestion", tool_input={"questions": [question]})
    page = visit(server.link, **PHONE)
    sheet = page.get_by_role("dialog")

    expect(page).to_have_title(f"(5) {MARKUP} · Tomville")
    expect_plain_and_fitting(page.locator("#first-need"))
    go_to(page, "Team")
    expect_plain_and_fitting(page.locator("#events"))
    for need in reversed(page.locator("#needs").get_by_role("button").all()):
        need.tap()
        expect_plain_and_fitting(sheet)
        close(sheet)
    go_to(page, "Board")
    expect_plain_and_fitting(card(page, "T1"))
    card(page, "T1").tap()
    expect_plain_and_fitting(sheet)
    close(sheet)
    go_to(page, "Chat")
    expect_plain_and_fitting(page.locator(".people"))
    page.locator(".people").get_by_role("link", name="ann").tap()
    expect_plain_and_fitting(page.locator(".thread"))
