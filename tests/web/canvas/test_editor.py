"""The pet editor in Chromium."""

from playwright.sync_api import expect

from tests.support.browser_page import PHONE, go_to
from tests.support.waiting import wait_for
from tests.web.canvas.pictures import place_of
from tests.web.page.looking import Finger, close, press

TEAL = "#12abcd"
# As a terminal is told it.
TEAL_CODE = "2;18;171;205"

_ROWS = """(canvas) => {
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  const row = (_, y) => Array.from({ length: width }, (_, x) => (data[4 * (y * width + x) + 3] ? "#" : "."));
  return Array.from({ length: height }, row).map((dots) => dots.join(""));
}"""


def editor(visit, server, **options):
    page = visit(server.link, **options)
    go_to(page, "Pets")
    return page


def cell(page, x, y):
    easel = page.get_by_role("application", name="Frame").bounding_box()
    return easel["x"] + (x + 0.5) * easel["width"] / 8, easel["y"] + (y + 0.5) * easel["height"] / 8


def painted(page):
    return page.locator(".pet-easel canvas:not(.pet-ghost)").evaluate(_ROWS)


def save_as(page, name):
    press(page, "Save…")
    sheet = page.get_by_role("dialog")
    sheet.get_by_label("Name").fill(name)
    press(sheet, "Save")
    return sheet


def sprite_file(sandbox, pet):
    return sandbox.home / ".config/tomville/sprites" / pet / "blocks.txt"


def test_a_pet_is_painted_with_mouse_and_keys_saved_and_worn_in_both_offices(sandbox, ville, server, visit):
    ville.hook("ann", "UserPromptSubmit")
    terminal = sandbox.open_pane("tmv", env={"COLORTERM": "truecolor"})
    page = editor(visit, server)
    page.get_by_label("Add", exact=True).fill(TEAL)
    page.mouse.move(*cell(page, 1, 1))
    page.mouse.down()
    for corner in (6, 1), (6, 5), (1, 5), (1, 1):
        page.mouse.move(*cell(page, *corner))
    page.mouse.up()
    page.keyboard.press("f")
    page.mouse.click(*cell(page, 3, 3))
    for key in ("b", "m", "ArrowUp", "ArrowLeft", "Delete", *["ArrowDown"] * 3, "Shift+ArrowDown"):
        page.keyboard.press(key)
    page.mouse.click(*cell(page, 0, 0))
    page.keyboard.press("Control+z")
    blob = ["........", ".######.", ".#.##.#.", ".######.", ".######.", ".######.", "..#..#..", "........"]
    assert painted(page) == blob
    press(page, "walking")
    press(page, "Copy the frame")
    press(page, "Shift down")

    page.reload()
    expect(page.get_by_role("heading", name="A new pet")).to_contain_text("Not saved")
    press(page, "standing")
    assert painted(page) == blob
    sheet = save_as(page, "teal blob")
    expect(sheet).to_contain_text("Saved teal-blob")
    assert sandbox.json("pets", "check", "teal-blob")["ok"]
    assert TEAL in sandbox.tmv("pets", "show", "teal-blob").stdout
    drawing = sandbox.json("pets", "drawing", "teal-blob")["drawing"]
    letter = next(letter for letter, colour in drawing["palette"].items() if colour == TEAL)
    frame = [row.replace("#", letter) for row in blob]
    assert drawing["blocks"] == {"standing": [frame], "walking": [frame, frame[-1:] + frame[:-1]]}

    assert TEAL_CODE not in sandbox.screen(terminal, styles=True)
    press(sheet, "ann")
    wait_for(lambda: TEAL_CODE in sandbox.screen(terminal, styles=True), what="the pet in the terminal")
    go_to(page, "Office")
    place_of(page, TEAL)


def test_a_finger_paints_a_refusal_loses_nothing_and_no_pet_is_replaced_unasked(sandbox, server, visit):
    page, file = editor(visit, server, **PHONE), sprite_file(sandbox, "worm")
    expect(page.get_by_role("application")).to_be_visible()
    finger = Finger(page)
    finger.down(cell(page, 2, 7))
    finger.slide(cell(page, 2, 0))
    finger.up()
    wait_for(lambda: painted(page) == ["..#....."] * 8, what="the stroke")

    sheet = save_as(page, "../<b>worm")
    expect(sheet.get_by_role("status")).to_contain_text("../<b>worm")
    close(sheet)
    assert painted(page) == ["..#....."] * 8
    press(save_as(page, "worm"), "Done")
    first = file.read_text()

    # Its own last save is replaced without a question, but not what somebody has made of it since.
    page.touchscreen.tap(*cell(page, 3, 0))
    press(save_as(page, "worm"), "Done")
    assert file.read_text() != first
    typed = f"# by hand\n{first}"
    file.write_text(typed)
    page.touchscreen.tap(*cell(page, 4, 0))
    expect(save_as(page, "worm")).to_contain_text("There is a pet called worm.")
    assert file.read_text() == typed
    press(sheet, "Replace it")
    press(sheet, "Done")
    assert file.with_name("blocks.txt.1.bak").read_text() == typed
    last = file.read_text()

    page.touchscreen.tap(*cell(page, 5, 0))
    press(page, "Open…")
    press(sheet, "fox")
    expect(sheet).to_contain_text("Your drawing is not saved.")
    press(sheet, "Leave it")
    expect(page.get_by_role("heading", name="fox")).to_be_visible()
    expect(save_as(page, "worm")).to_contain_text("There is a pet called worm.")
    assert file.read_text() == last
    close(sheet)
    press(page, "Undo")
    assert painted(page)[0] == "..####.."
