"""Needs you in the browser, with requests from the real hook."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.apps.email.helpers import write_account
from tests.cli.running import data
from tests.support import captures
from tests.support.asking import Asking
from tests.support.browser_page import PHONE, go_to
from tests.support.mail_servers import MailServers, dovecot_program
from tests.web.page.looking import close, middle, open_need, press, stop_the_clock

ANN = {"TOMVILLE_AGENT": "ann"}
# With a space of no width, a Cyrillic e, quotes that a shell takes for letters, and stacked accents.
DISGUISED = "make\u200b t\u0435st #\n\u201c; id; \u201d e" + "\u0301" * 4


def test_the_owner_chooses_the_mode_and_the_hook_obeys_an_allow_a_denial_and_a_handback(ville, server, visit):
    page = visit(server.link)
    expect(page).to_have_title("project ville · Tomville")
    unheld = Asking(ville, "boss", "PermissionRequest.Bash")
    sheet = open_need(page, "touch a.txt")
    expect(sheet.get_by_role("button", name="Allow once")).to_have_count(0)
    press(sheet, "Mode")
    sheet.get_by_role("button", name="all").filter(has=page.get_by_text("all", exact=True)).click()
    expect(page.locator("#mode")).to_contain_text("all")
    assert (data("mode")["mode"], unheld.decision()) == ("all", None)
    close(sheet)
    ville.hook("boss", "Stop")

    allowed = Asking(ville, "boss", "PermissionRequest.Bash", tool_input={"command": DISGUISED})
    denied = Asking(ville, "ann", "PermissionRequest.Edit")
    handed_back = Asking(ville, "bob", "PermissionRequest-Bash", kind="codex")
    expect(page).to_have_title("(3) project ville · Tomville")
    assert "%3E3%3C" in page.locator("link[rel=icon]").get_attribute("href")

    page.locator("#team").get_by_role("button", name="bob").click()
    sheet.get_by_role("list", name="Needs you").get_by_role("button").click()
    press(sheet, "Answer at the terminal instead")
    assert (handed_back.decision(), handed_back.request["state"]) == (None, "handed_back")

    sheet = open_need(page, "make")
    expect(sheet.locator("pre")).to_have_text(DISGUISED.replace("\u200b", "\\u200b")[:-1] + "\\u0301")
    expect(sheet.locator("pre > span").last).to_have_css("border-top-style", "dashed")
    expect(sheet.locator("pre u")).to_have_text(["\u0435", "\u201c", "\u201d", "\u0301" * 3])
    expect(sheet).to_contain_text("Not ASCII: \u0435 \\u0435 \u201c \\u201c")
    expect(sheet).to_contain_text(str(ville.sandbox.project))
    press(sheet, "Allow once")
    assert allowed.decision() == {"behavior": "allow"}

    sheet = open_need(page, "app.py")
    expect(sheet.locator(".removed")).to_have_text("-x = 1")
    expect(sheet.locator(".added")).to_have_text("+x = 2")
    press(sheet, "Deny…")
    page.keyboard.type("Use a constant")
    press(sheet, "Deny")
    assert denied.decision() == {"behavior": "deny", "message": "The owner said no: Use a constant"}
    expect(page.locator("#needs")).not_to_contain_text("app.py")
    expect(page.locator("#events")).to_contain_text("ann was denied: Edit")


def test_nothing_is_allowed_unread_or_by_a_press_that_came_too_early_or_once_it_is_settled(
    ville, server, visit
):
    data("mode", "all")
    steps = "\n".join(f"{number}. Step" for number in range(120))
    plan = Asking(ville, "boss", "PermissionRequest.ExitPlanMode", tool_input={"plan": steps})
    command = Asking(ville, "ann", "PermissionRequest.Bash")
    page = visit(server.link, **PHONE)

    page.locator("#first-need").get_by_role("button").tap()
    sheet = page.get_by_role("dialog")
    approve, read_on = sheet.locator(".primary"), sheet.get_by_role("button", name="Read on")
    sheet.locator(".sheet-body").evaluate("body => body.scrollTo(0, body.scrollHeight)")
    expect(sheet.get_by_text("119. Step")).to_be_in_viewport()
    expect(sheet.get_by_role("button", name="…")).to_be_enabled()
    expect(approve).to_be_disabled()
    approve.click(force=True)
    expect(sheet).to_contain_text("Read it all first.")
    pages = 0
    while read_on.is_visible():
        read_on.tap()
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        pages += 1
    assert pages >= 3
    assert plan.request["state"] == "pending"
    approve.tap()
    assert plan.decision()["behavior"] == "allow"
    expect(sheet).to_have_count(0)

    first = page.locator("#first-need").get_by_role("button", name="touch a.txt")
    allow = sheet.get_by_role("button", name="Allow once")
    stop_the_clock(page)
    first.dispatch_event("click")
    for _ in range(3):
        allow.click(force=True)
        page.clock.run_for(500)
    expect(allow).to_be_disabled()
    page.clock.resume()
    expect(allow).to_be_enabled()
    stop_the_clock(page)
    page.set_viewport_size({"width": 844, "height": 340})
    expect(allow).to_be_disabled()
    page.clock.resume()

    press(sheet, "Deny…")
    page.keyboard.type("Use the other fol")
    data("request", "deny", command.id, "--reason", "Not now")
    expect(sheet).to_contain_text("You had written: Use the other fol")
    expect(sheet).to_contain_text("Denied from the shell: Not now")
    expect(sheet.get_by_role("button", name="Allow once")).to_have_count(0)
    assert command.decision()["behavior"] == "deny"
    close(sheet)
    expect(page.locator("#needs")).to_be_in_viewport()
    assert page.locator("#office").bounding_box()["height"] > 280


def test_the_second_tap_of_a_double_one_presses_nothing_in_what_the_first_has_opened(ville, server, visit):
    Asking(ville, "boss", "PermissionRequest.Bash")
    page = visit(server.link, **PHONE)
    sheet = page.get_by_role("dialog")
    page.locator("#first-need").get_by_role("button", name="touch a.txt").tap()
    mode = sheet.get_by_role("button", name="Mode")
    mode.tap(trial=True)
    x, y = middle(mode)
    writes = []
    page.on("request", lambda sent: sent.method == "GET" or writes.append(sent.url))

    stop_the_clock(page)
    page.touchscreen.tap(x, y - 12)
    expect(sheet.locator(".rung")).to_have_count(4)
    page.evaluate(
        "Promise.all(document.querySelector('dialog').getAnimations().map((each) => each.finished))"
    )
    page.touchscreen.tap(x, y - 32)
    page.clock.run_for(1000)
    assert writes == []
    page.touchscreen.tap(x, y - 32)
    expect(page.locator("#mode")).to_contain_text("all")


def test_a_crash_and_stuck_mail_say_what_to_do_and_when_they_are_over(ville, server, visit):
    for name in ("ann", "boss"):
        ville.hook(name, "SessionStart.startup")
    data("send", "ann", "Hello")
    long_ago = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-5 minutes')"
    ville.sql(f"UPDATE messages SET time = {long_ago}")
    ville.sql(f"UPDATE agents SET since = {long_ago}")
    ville.sql("UPDATE agents SET presence = 'crashed' WHERE name = 'boss'")
    page = visit(server.link, **PHONE)
    go_to(page, "Team")

    sheet = open_need(page, "crashed")
    expect(sheet).to_contain_text("boss has crashed: tmv up restarts it, tmv down boss clears it")
    expect(sheet.get_by_label("boss's screen")).not_to_be_empty()
    press(sheet, "Next")
    expect(sheet).to_contain_text("ann has not got m1")
    expect(sheet.get_by_label("ann's screen")).not_to_be_empty()
    data("inbox", env=ANN)
    expect(sheet).to_contain_text("This no longer needs you.")
    close(sheet)


def test_questions_a_safety_block_a_message_and_help_are_answered(ville, server, visit):
    data("mode", "all")
    questions = Asking(ville, "boss", "PermissionRequest.AskUserQuestion.multi")
    ville.hook("ann", "PermissionDenied.Bash")
    data("send", "human:default", "The build is green", env=ANN)
    data("browser", "request-help", "Log in to the shop", env=ANN)
    page = visit(server.link)

    sheet = open_need(page, "Which database?")
    sheet.get_by_label("Or in your own words").fill("DuckDB")
    sheet.get_by_label("Postgres").check()
    expect(sheet.get_by_label("Or in your own words")).to_have_value("")
    expect(sheet.get_by_role("button", name="Decline…")).to_be_enabled()
    expect(sheet.locator(".primary")).to_be_disabled()
    sheet.get_by_label("Lint").check()
    sheet.get_by_label("Types").check()
    sheet.locator(".primary").click()
    accepted = captures.payload("claude", "reply.AskUserQuestion.multi")
    assert questions.decision() == accepted["hookSpecificOutput"]["decision"]

    press(open_need(page, "Safety block"), "Approve, retry")
    expect(sheet).to_have_count(0)
    expect(page.locator("#needs").get_by_role("button")).to_have_count(2)
    expect(page.locator("#needs").get_by_role("button").first).to_be_focused()
    sheet = open_need(page, "Log in to the shop")
    sheet.get_by_role("textbox").fill("Use the test shop.")
    press(sheet, "Won't do it")
    expect(sheet).to_have_count(0)
    retry, declined = (message["text"] for message in data("inbox", env=ANN))
    assert "print(1)" in retry
    assert declined.endswith("will not do what you asked for in the browser (h1). Use the test shop.")

    sheet = open_need(page, "The build is green")
    expect(page.locator("#needs")).not_to_contain_text("The build is green")
    press(sheet, "Reply")
    expect(page.get_by_label("Write to ann")).to_be_focused()


@pytest.fixture
def mail_servers():
    if not dovecot_program():
        pytest.skip("needs dovecot: not on PATH")
    servers = MailServers()
    # Playwright has this thread's event loop.
    with ThreadPoolExecutor() as elsewhere:
        yield elsewhere.submit(servers.__enter__).result()
        elsewhere.submit(servers.__exit__).result()


def test_a_mail_goes_out_only_as_it_was_shown(ville, server, visit, mail_servers):
    write_account(mail_servers.account())
    for subject in ("Offer", "Invoice"):
        data("email", "send", "new@example.com", subject, "Ten euros to p\u0430ypal, нет", env=ANN)
    page = visit(server.link, **PHONE)
    go_to(page, "Team")

    sheet = open_need(page, "Offer")
    expect(sheet).to_contain_text("Ten euros")
    expect(sheet.locator("u")).to_have_text(["\u0430"])
    ville.sql("UPDATE email_drafts SET body = 'A million' WHERE subject = 'Offer'")
    press(sheet, "Send")
    expect(sheet).to_contain_text("not as you last saw it")
    press(sheet, "Discard…")
    sheet.get_by_role("textbox").fill("Too dear")
    press(sheet, "Discard")
    expect(sheet).to_have_count(0)
    assert data("inbox", env=ANN)[0]["text"] == "The owner will not send your mail d1. Too dear"
    assert "Too dear" not in page.evaluate("Object.values(localStorage)")

    press(open_need(page, "Invoice"), "Send")
    expect(page.locator("#needs")).to_contain_text("Nothing needs you.")
    expect(sheet).to_have_count(0)
    assert [mail["Subject"] for mail in mail_servers.mails] == ["Invoice"]
