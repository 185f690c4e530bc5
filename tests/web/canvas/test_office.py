"""The office's picture in Chromium."""

import math

import pytest
from playwright.sync_api import expect

from tests.support.browser_page import PHONE, go_to
from tests.support.waiting import wait_for
from tests.web.canvas.pictures import frames_in, place_of
from tests.web.page.looking import close

MAGENTA = "#ff00fe"
ANN = {"TOMVILLE_AGENT": "ann"}

_NOTE_TEXT = """() => {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.written = new Set();
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    written.add(text);
    fillText.call(this, text, ...place);
  };
}"""


@pytest.fixture
def team(sandbox, ville):
    """Both are at work, and ann is a square of a colour that nothing else has."""
    folder = sandbox.home / ".config/tomville/sprites/square"
    folder.mkdir(parents=True)
    (folder / "blocks.txt").write_text("[pixels]\n" + "MMMMMMMM\n" * 8 + f'[palette]\nM = "{MAGENTA}"\n')
    sandbox.tmv("pets", "wear", "ann", "square")
    for name in ("boss", "ann"):
        ville.hook(name, "UserPromptSubmit")


def test_a_pet_opens_its_agent_says_markup_as_text_and_walks(sandbox, ville, team, server, visit):
    page = visit(server.link)
    picture = page.get_by_role("img", name="The office. boss is working. ann is working.")
    expect(picture).to_be_visible()
    desk = place_of(page, MAGENTA)
    page.mouse.click(*desk)
    close(page.get_by_role("dialog", name="ann"))

    page.evaluate(_NOTE_TEXT)
    # The accent has no pixel letter, so these lines are in the page's font, where they can be read back.
    sandbox.tmv("send", "boss", "<img src=x>é", env=ANN)
    wait_for(lambda: page.evaluate("written.has('<img src=x>é')"), what="her bubble")
    ville.hook("ann", "SessionStart.startup")
    wait_for(lambda: math.dist(place_of(page, MAGENTA), desk) > 100, what="ann to leave for the lounge")
    server.do("task new", title="<b id=b>é")
    wait_for(lambda: page.evaluate("written.has('T1 <b id=b>é')"), what="the card on the wall")
    expect(page.locator("#b, img[src=x]")).to_have_count(0)

    box = page.locator("#office").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 100)
    expect(page.locator("body")).to_have_attribute("data-view", "board")


def test_on_a_phone_a_pet_can_be_tapped_and_the_room_stays_put_when_somebody_asks(ville, team, server, visit):
    page = visit(server.link, **PHONE, device_scale_factor=3, reduced_motion="reduce")
    desk, room = place_of(page, MAGENTA), page.locator("#office").bounding_box()
    assert page.locator(".office-picture").evaluate("canvas => canvas.width") == 3 * 390
    page.touchscreen.tap(*desk)
    close(page.get_by_role("dialog", name="ann"))

    ville.hook("boss", "PermissionRequest.Bash")
    expect(page.get_by_role("img", name="boss needs you")).to_be_visible()
    assert page.locator("#office").bounding_box() == room
    assert place_of(page, MAGENTA) == pytest.approx(desk, abs=1)


def test_a_room_that_is_still_out_of_sight_or_asleep_is_hardly_drawn(sandbox, ville, team, server, visit):
    def expect_at_most(frames):
        wait_for(lambda: frames_in(page, 1) <= frames, what=f"at most {frames} frames a second")

    page = visit(server.link)
    place_of(page, MAGENTA)
    wait_for(lambda: frames_in(page, 1) > 2, what="the pets to type")
    go_to(page, "Board")
    expect_at_most(0)
    go_to(page, "Office")
    page.emulate_media(reduced_motion="reduce")
    expect_at_most(0)

    sandbox.tmv("config", "set", "idle_sleep_seconds", "1")
    for name in ("boss", "ann"):
        ville.hook(name, "SessionStart.startup")
    expect(page.get_by_role("img", name="boss is idle. ann is idle.")).to_be_visible()
    page.emulate_media(reduced_motion="no-preference")
    wait_for(lambda: frames_in(page, 1), what="the pets to breathe")
    expect_at_most(2)
