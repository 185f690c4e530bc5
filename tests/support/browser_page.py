"""The web page in real Chromium, driven by Playwright.

A test module imports the fixtures `chromium` and `visit`. An error in a page's console fails the test,
and so does a request to another server.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urljoin

import pytest
from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, Page, expect, sync_playwright

from tests.support.counterparts import require
from tests.support.system import find_program
from tests.support.waiting import PATIENCE_SECONDS

DESKTOP: dict[str, Any] = {"viewport": {"width": 1440, "height": 900}}
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}

_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


@contextmanager
def launched() -> Iterator[Browser]:
    with (
        TemporaryDirectory(prefix="tmv-", ignore_cleanup_errors=True) as home,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=find_program("chromium"),
            args=[_LOOPBACK_ONLY, "--disable-gpu"],
            env={"HOME": home, "PATH": os.defpath},
        )
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    """For one module only: while Playwright runs, no other test in the process can have an event loop."""
    require("chromium")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with launched() as browser:
        yield browser


@pytest.fixture
def visit(chromium: Browser) -> Iterator[Callable[..., Page]]:
    """`visit(link)` or `visit(link, **PHONE)` gives the page once it is live, in a profile of its own."""
    contexts: list[BrowserContext] = []
    errors: list[str] = []

    def hear(message: ConsoleMessage) -> None:
        # Chromium logs each refused call and each lost connection, which tests cause on purpose.
        is_call = "/api/v1/" in message.location["url"] or "/page/stream" in message.location["url"]
        # It also tells its inspector of a cached image as if that were fetched, and the policy refuses that.
        is_cached = message.location["url"].endswith("/dom.js") and "Connecting to 'data:" in message.text
        if message.type == "error" and not (is_call or is_cached):
            errors.append(f"{message.location['url']}: {message.text}")

    def open_page(link: str, **options: Any) -> Page:
        contexts.append(chromium.new_context(**DESKTOP | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", hear)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        ours = (urljoin(link, "/"), "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(ours) or errors.append(f"Fetched {sent.url}"))
        page.goto(link)
        expect(page.locator("#lamp")).to_have_text("live")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors, errors


def go_to(page: Page, view: str) -> None:
    """Office, Board, Chat or Pets; on a phone also Team."""
    page.locator("#tabs").get_by_role("link", name=view).click()
    expect(page.locator("body")).to_have_attribute("data-view", view.lower())
