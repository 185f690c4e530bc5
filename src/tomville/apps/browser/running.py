"""Starting and stopping, with the journal told. Call them only while it is the caller's turn."""

from tomville.actions.context import Context
from tomville.apps.browser import chromium, driver, programs
from tomville.apps.browser.chromium import Chromium
from tomville.apps.browser.places import Places
from tomville.base.errors import Problem
from tomville.base.files import read_record
from tomville.store import journal


def required(ctx: Context) -> Chromium:
    if browser := chromium.running(Places(ctx.ville)):
        return browser
    raise Problem("not_running", "The browser is not running. Begin with: tmv browser navigate URL")


def started(ctx: Context, *, with_window: bool | None = None) -> Chromium:
    """The browser, started if need be. Asked for in the other manner than it runs in, it starts anew."""
    places = Places(ctx.ville)
    browser = chromium.running(places)
    if browser and with_window in (None, browser.has_window):
        return browser
    if with_window and not chromium.has_display():
        raise Problem("no_display", "There is no screen for a window: DISPLAY and WAYLAND_DISPLAY are unset.")
    programs.driver()
    if with_window is None:
        with_window = chromium.has_display() and not read_record(places.choices).get("headless")
    ctx.require_store()
    stop(ctx)
    browser = chromium.start(places, with_window=with_window)
    with ctx.store.transaction():
        journal.record(ctx.store, "browser.started", {"by": ctx.caller, "window": with_window})
    return browser


def stop(ctx: Context) -> None:
    places = Places(ctx.ville)
    browser = chromium.running(places)
    if browser:
        chromium.stop(browser)
        with ctx.store.transaction():
            journal.record(ctx.store, "browser.stopped", {"by": ctx.caller})
    driver.end_sessions(places)
    places.process.unlink(missing_ok=True)
