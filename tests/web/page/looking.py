"""What the page's tests do and look for, as its user would."""

import time

from playwright.sync_api import expect

from tests.cli.running import data
from tests.support.waiting import wait_for

MARKUP = "<img src=x onerror=alert(1)><b id=bold>&amp;</b>"

_SPILLING = """() => [...document.querySelectorAll("body *")]
  .filter((each) => each.checkVisibility() && !each.matches(".screen, #office, #office *"))
  .filter((each) => {
    const isFrame = each.matches("dialog, .sheet-body, .scroller, .lanes, .rows, #team-view, main > section");
    const isCut = isFrame && each.scrollWidth > each.clientWidth + 1;
    const isOut = each.getBoundingClientRect().right > document.documentElement.clientWidth + 1;
    return isCut || (isOut && !each.closest(".headline, .detail, h1"));
  })
  .map((each) => each.outerHTML.slice(0, 100))"""


def press(within, name):
    """Waits for the button to be on."""
    within.get_by_role("button", name=name, exact=True).click()


def open_need(page, text):
    row = page.locator("#needs").get_by_role("button").filter(has_text=text)
    expect(row).to_be_visible()
    # A row that has just been settled may have yet to leave, which would move this one under the press.
    wait_for(
        lambda: page.locator("#needs li").count() == len(data("status")["needs_you"]),
        what="the page to show the whole queue",
    )
    row.click()
    sheet = page.get_by_role("dialog")
    expect(sheet).to_be_visible()
    return sheet


def close(sheet):
    press(sheet, "Close")
    expect(sheet).to_have_count(0)


def card(page, name):
    return page.locator(f'.lane [data-card="{name}"]')


def expect_in(page, name, column):
    expect(page.get_by_role("region", name=column).locator(f'[data-card="{name}"]')).to_be_visible()


def stop_the_clock(page):
    """So that a slow machine cannot turn a touch into a rest, or a double tap into two."""
    page.clock.install(time=time.time())
    page.clock.pause_at(time.time() + 1)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def expect_plain_and_fitting(within):
    """It shows MARKUP as it was typed, and nothing on the page sticks out to the side."""
    expect(within).to_contain_text(MARKUP)
    expect(within.page.locator("#bold, img[src=x]")).to_have_count(0)
    assert within.page.evaluate(_SPILLING) == []


class Finger:
    """Real touches: Playwright itself can only tap."""

    def __init__(self, page):
        self._session = page.context.new_cdp_session(page)

    def down(self, place):
        self._place = place
        self._touch("touchStart", place)

    def slide(self, place, steps=6):
        (x, y), (to_x, to_y) = self._place, place
        for step in range(1, steps + 1):
            self._touch("touchMove", (x + (to_x - x) * step / steps, y + (to_y - y) * step / steps))
        self._place = place

    def up(self):
        self._touch("touchEnd")

    def _touch(self, kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
