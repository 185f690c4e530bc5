"""The team in the browser: conversations, screens, and agents on another machine."""

import os
import re
from unittest import mock

from playwright.sync_api import expect

from tests.apps.email.helpers import write_account
from tests.cli.running import data
from tests.support.asking import Asking
from tests.support.browser_page import PHONE, go_to
from tests.support.fake_team import start_fakes
from tests.support.sshd import Far
from tests.support.waiting import wait_for
from tests.web.page.looking import MARKUP, close, expect_plain_and_fitting, open_need, press

ANN = {"TOMVILLE_AGENT": "ann"}


def bubble(page, text):
    return page.locator(".bubble").filter(has_text=text)


def test_a_message_reaches_a_running_agent_whose_screen_can_be_watched(sandbox, fake_agents, serve, visit):
    start_fakes(sandbox, fake_agents, "boss")
    boss = fake_agents["boss"]
    page = visit(serve().link)
    go_to(page, "Chat")
    boss.show_dialog()
    box = page.get_by_label("Write to boss")
    box.fill(MARKUP)
    box.press("Shift+Enter")
    box.press_sequentially("Thanks")
    box.press("Enter")
    expect(bubble(page, "Thanks")).to_contain_text("queued: ")

    sheet = open_need(page, "is blocked")
    expect(sheet.get_by_label("boss's screen")).to_contain_text("Do you want to proceed?")
    page.keyboard.press("Enter")
    boss.close_dialog()
    expect(sheet).to_contain_text("This no longer needs you.")
    close(sheet)
    expect(bubble(page, "Thanks")).to_contain_text("delivered")
    boss.wait_to_hear(f"{MARKUP}\nThanks")
    assert boss.answers == []

    page.set_viewport_size(PHONE["viewport"])
    go_to(page, "Team")
    page.locator("#team").get_by_role("button", name="boss").click()
    expect_plain_and_fitting(sheet.get_by_label("boss's screen"))


def test_a_message_shows_once_though_the_stream_brings_it_before_its_answer(ville, server, visit):
    data("send", "ann", "Go on")
    page = visit(server.link)
    go_to(page, "Chat")
    page.locator("a[href='#chat/ann']").click()
    expect(bubble(page, "Go on")).to_have_count(1)
    held = []
    page.route("**/api/v1/send", lambda route: held.append((route, route.fetch())), times=1)
    page.get_by_label("Write to ann").fill("Go on")
    page.keyboard.press("Enter")
    # A route's handler runs only while the page is being called.
    wait_for(lambda: page.title() and held, what="the server's answer")
    data("send", "human:default", "Going", env=ANN)
    expect(bubble(page, "Going")).to_be_visible()

    expect(bubble(page, "Go on")).to_contain_text(["queued", "sending"])
    assert bubble(page, "Go on").count() == 2
    ((route, answer),) = held
    route.fulfill(response=answer)
    expect(bubble(page, "Go on")).to_contain_text(["queued", "queued"])
    assert bubble(page, "Go on").count() == 2


def test_a_reopened_conversation_does_not_take_an_earlier_message_for_one_under_way(ville, server, visit):
    data("send", "ann", "Go on")
    data("send", "human:default", "Going", env=ANN)
    page = visit(server.link)
    go_to(page, "Chat")
    page.locator("a[href='#chat/ann']").click()
    expect(bubble(page, "Go on")).to_have_count(1)
    held = []

    def hold(route):
        held.append(route)

    page.route("**/api/v1/send", hold, times=1)
    page.get_by_label("Write to ann").fill("Go on")
    page.keyboard.press("Enter")
    wait_for(lambda: page.title() and held, what="the request")

    page.locator("a[href='#chat/boss']").click()
    expect(page.get_by_label("Write to boss")).to_be_visible()
    page.locator("a[href='#chat/ann']").click()
    expect(bubble(page, "Going")).to_be_visible()

    expect(bubble(page, "Go on")).to_contain_text(["queued", "sending"])
    held[0].continue_()
    expect(bubble(page, "Go on")).to_contain_text(["queued", "queued"])
    assert bubble(page, "Go on").count() == 2


def test_a_conversation_keeps_its_draft_loads_earlier_pages_and_is_read_only_by_somebody_there(
    ville, server, visit
):
    for number in range(52):
        data("send", "ann", f"Hint {number}.")
    data("send", "channel:design", "Blue or green?", env=ANN)
    page = visit(server.link, **PHONE)
    tab = page.locator("#tabs").get_by_role("link", name="Chat")
    expect(tab).to_contain_text("1 unread")
    go_to(page, "Chat")
    page.get_by_role("link", name="design").tap()
    expect(bubble(page, "Blue or green?")).to_be_visible()
    expect(tab).not_to_contain_text("unread")
    page.get_by_role("link", name="All conversations").tap()
    page.get_by_role("link", name="Hint 51.").or_(page.locator("a[href='#chat/ann']")).tap()

    expect(bubble(page, "Hint 51.")).to_be_in_viewport()
    expect(bubble(page, "Hint 0.")).to_have_count(0)
    press(page, "Earlier messages")
    expect(bubble(page, "Hint 0.")).to_have_count(1)

    box = page.get_by_label("Write to ann")
    box.fill("One")
    box.press("Enter")
    box.press_sequentially("Two")
    page.reload()
    expect(box).to_have_value("One\nTwo")
    press(page, "Send")
    expect(bubble(page, "Two")).to_contain_text("queued")
    assert data("conversation", "ann")[-1]["text"] == "One\nTwo"

    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 16_000 }")
    data("send", "human:default", "Are you there?", env=ANN)
    expect(bubble(page, "Are you there?")).to_be_in_viewport()
    expect(tab).to_contain_text("1 unread")
    data("send", "human:default", "Hello?", env=ANN)
    expect(tab).to_contain_text("2 unread")
    bubble(page, "Hello?").tap()
    expect(page).to_have_title("project ville · Tomville")
    assert ville.needs() == []


def test_another_machine_is_written_to_and_answered_and_greys_while_its_link_is_lost(
    sandbox, ville, server, visit
):
    with Far("chief=claude") as far:
        far.sandbox.tmv("mode", "all")
        far.link_from(sandbox)
        asking = Asking(far.ville, "chief", "PermissionRequest.Bash")
        page = visit(server.link)
        team = page.locator("#team")
        expect(team).to_contain_text("linked")
        page.locator("#mode").click()
        sheet = page.get_by_role("dialog")
        press(sheet, "server")
        sheet.get_by_role("button").filter(has=page.get_by_text("full", exact=True)).click()
        expect(sheet.locator(".rung[aria-pressed=true]")).to_contain_text("full")
        assert (far.sandbox.json("mode")["mode"], data("mode")["mode"]) == ("full", "notify")
        close(sheet)
        with mock.patch.dict(os.environ, HOME=str(far.sandbox.home)):
            write_account({"address": "me@example.com", "smtp": "127.0.0.1:9", "password": "unused"})
        far.sandbox.tmv("email", "send", "new@example.com", "Offer", "Ten euros", "--as", "chief")
        expect(open_need(page, "Offer")).to_contain_text("on server: tmv email draft show d1")
        expect(sheet.locator("footer").get_by_role("button")).to_have_count(0)
        close(sheet)
        team.get_by_role("button", name="chief@server").click()
        expect(sheet).to_contain_text("Its screen is on server.")

        far.sshd.cut()
        expect(sheet).to_contain_text("No link to server since")
        press(sheet, "Write to it")
        page.get_by_label("Write to chief@server").fill("Carry on")
        page.keyboard.press("Enter")
        expect(bubble(page, "Carry on")).to_contain_text("no link to server")
        expect(team).to_contain_text(re.compile("no link since .* 1 message queued"))
        press(open_need(page, "touch a.txt"), "Allow once")
        expect(sheet).to_contain_text("is queued, and counts once server confirms it.")
        expect(sheet.locator("footer").get_by_role("button")).to_have_text(["Deny…"])
        assert asking.request["state"] == "pending"

        far.sshd.restore()
        expect(sheet).to_contain_text("Allowed in the browser.", timeout=90_000)
        assert asking.decision() == {"behavior": "allow"}
        expect(team).not_to_contain_text("queued")
        assert far.sandbox.json("conversation", "chief")[0]["text"] == "Carry on"
