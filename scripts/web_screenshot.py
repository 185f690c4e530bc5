"""Photographs the demo in Chromium: `python scripts/web_screenshot.py docs/images`.

It writes web.png, web-phone.png and editor.png, and needs Chromium and the DejaVu Sans Mono font.
"""

import io
import sys
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.support.browser_page import DESKTOP, PHONE, go_to, launched
from tests.support.sandbox import Sandbox
from tests.support.web import Web

# With the moon in the window.
HOUR = 21
# While one pet asks, the lead carries the last card to its worker.
MOMENT = "T3 is yours"
WALK_SECONDS = 1.3


def evening_zone() -> str:
    return f"DEMO{time.gmtime().tm_hour - HOUR:+}"


def keep(png: bytes, file: Path) -> None:
    """With a palette, it is a third of the size."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(
        file, optimize=True
    )


def open_fox(page: Page) -> None:
    go_to(page, "Pets")
    page.get_by_role("button", name="Open…").click()
    page.get_by_role("dialog").get_by_role("button", name="fox").click()
    page.get_by_role("heading", name="fox").hover()


def main(folder: Path) -> None:
    with launched() as browser, Sandbox() as sandbox:
        desktop, phone = browser.new_page(**DESKTOP), browser.new_page(**PHONE, device_scale_factor=2)
        sandbox.env["TZ"] = evening_zone()
        with Web(sandbox, "--demo") as web:
            for page in desktop, phone:
                page.goto(web.link)
            desktop.locator("#events").get_by_text(MOMENT).wait_for(timeout=60_000)
            shots = {}
            for name, page in ("web", desktop), ("web-phone", phone):
                page.wait_for_timeout(WALK_SECONDS * 1000)
                shots[name] = page.screenshot()
            open_fox(desktop)
            shots["editor"] = desktop.locator("#pets-view").screenshot()
    for name, png in shots.items():
        keep(png, folder / f"{name}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
