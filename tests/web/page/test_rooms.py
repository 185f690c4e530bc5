"""The rooms of two villes that a real sshd joins, in the browser."""

from playwright.sync_api import expect

from tests.support.asking import Asking
from tests.support.browser_page import PHONE
from tests.support.sshd import Far
from tests.web.page.looking import close, open_need

_IS_DRAWN = """(canvas) => canvas.width > 0 &&
  new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size > 20"""


def test_rooms_stand_side_by_side_or_alone_and_a_lost_one_says_since_when(sandbox, ville, server, visit):
    page = visit(server.link)
    strip = page.get_by_role("navigation", name="Rooms")
    here, there = (page.get_by_role("group", name=label, exact=True) for label in ("here", "@server"))
    tab = strip.get_by_role("button", name="@server")
    expect(strip).to_be_hidden()
    with Far("chief=claude") as far:
        far.link_from(sandbox)
        Asking(far.ville, "chief", "PermissionRequest.Bash")
        expect(tab).to_contain_text("!1 needs you")
        expect(there.get_by_role("img", name="chief@server needs you")).to_be_visible()
        page.wait_for_function(_IS_DRAWN, arg=there.locator("canvas").element_handle())
        assert here.bounding_box()["x"] + here.bounding_box()["width"] <= there.bounding_box()["x"]

        page.keyboard.press("r")
        expect(there).to_be_hidden()
        close(open_need(page, "chief@server"))
        expect(there).to_be_visible()
        expect(here).to_be_hidden()
        strip.get_by_role("button", name="All").click()
        expect(here).to_be_visible()

        phone = visit(server.link, **PHONE | {"viewport": {"width": 390, "height": 664}})
        expect(phone.get_by_role("group", name="@server")).to_be_hidden()
        phone.get_by_role("navigation", name="Rooms").get_by_role("button", name="@server").tap()
        expect(phone.get_by_role("img", name="chief@server needs you")).to_be_visible()

        far.sshd.cut()
        expect(there).to_contain_text("No link to server since")
        ville.send("chief@server", "Still there?")
        expect(there).to_contain_text("1 message queued")
        expect(tab).to_contain_text("× lost")
        expect(there.locator("canvas")).to_have_css("filter", "grayscale(1) brightness(0.7)")
        expect(here.locator("canvas")).to_have_css("filter", "none")
