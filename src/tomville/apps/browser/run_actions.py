"""Sets up, starts and stops the shared browser."""

import os
import shutil
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.browser import chromium, needs, programs, running, text
from tomville.apps.browser.places import Places
from tomville.apps.browser.tabs import Tabs
from tomville.base.errors import Conflict, WrongUsage
from tomville.base.files import read_record, write_record

Record = dict[str, Any]


@action(
    "browser init",
    text=lambda made: f"The browser is {made['chromium']}.\nIts profile: {made['profile']}",
    writes="outside",
    examples=("tmv browser init", "tmv browser init --chromium brave-browser --headless"),
)
def init(
    ctx: Context,
    *,
    chromium: Annotated[str | None, "The browser's program. Default: Chromium or Chrome"] = None,
    headless: Annotated[bool, "From now on, start without a window"] = False,
    window: Annotated[bool, "From now on, start with a window where there is a screen"] = False,
) -> Record:
    """Check the programs, and make this ville's profile."""
    ctx.require_ville()
    places = Places(ctx.ville)
    choices: Record = {}
    if (with_window := _wants_window(window, headless)) is not None:
        choices["headless"] = not with_window
    if chromium:
        callers.check_allowed(ctx, "owner", "choose the browser's program")
        if not (found := shutil.which(os.path.expanduser(chromium))):
            raise WrongUsage(f"There is no program `{chromium}`.")
        choices["chromium"] = os.path.abspath(found)
    program = choices.get("chromium") or programs.chromium(places)
    programs.driver()
    if not ctx.dry_run:
        with places.turn():
            places.profile.mkdir(mode=0o700, exist_ok=True)
            write_record(places.choices, read_record(places.choices) | choices)
    return {"chromium": program, "profile": str(places.profile)}


@action(
    "browser start",
    text=text.status,
    writes="outside",
    examples=("tmv browser start", "tmv browser start --window"),
)
def start(
    ctx: Context,
    *,
    window: Annotated[bool, "With a window. Default: where there is a screen"] = False,
    headless: Annotated[bool, "Without a window"] = False,
) -> Record:
    """Start the shared browser.

    If it runs in the other manner, it starts anew: the tabs close and the logins stay.
    """
    ctx.require_ville()
    with_window = _wants_window(window, headless)
    if not ctx.dry_run:
        with (places := Places(ctx.ville)).turn():
            browser = chromium.running(places)
            if browser and with_window not in (None, browser.has_window):
                _check_may_stop(ctx, browser)
            running.started(ctx, with_window=with_window)
    return _state(ctx)


@action("browser stop", text=text.status, writes="outside", examples=("tmv browser stop",))
def stop(ctx: Context) -> Record:
    """Stop the browser. The tabs close and the logins stay.

    An agent can stop it only while nobody else has a tab.
    """
    ctx.require_ville()
    if not ctx.dry_run:
        with (places := Places(ctx.ville)).turn():
            if browser := chromium.running(places):
                _check_may_stop(ctx, browser)
            running.stop(ctx)
    return _state(ctx)


@action("browser status", text=text.status, examples=("tmv browser status",))
def status(ctx: Context) -> Record:
    """Say whether the browser runs, and who waits for help."""
    return _state(ctx)


def _state(ctx: Context) -> Record:
    places = Places(ctx.ville)
    browser = chromium.running(places)
    if not browser and places.process.exists():
        # A sandbox hides other processes, so from there it only seems to have stopped.
        places.check_reach()
    return {
        "running": bool(browser),
        "pid": browser.process.pid if browser else None,
        "window": bool(browser and browser.has_window),
        "profile": str(places.profile),
        "help": needs.needing_owner(ctx),
    }


def _wants_window(window: bool, headless: bool) -> bool | None:
    if window and headless:
        raise WrongUsage("Give --window or --headless, not both.")
    return window if window or headless else None


def _check_may_stop(ctx: Context, browser: chromium.Chromium) -> None:
    if not ctx.by_owner and (others := Tabs(ctx, browser).other_holders()):
        raise Conflict("busy", f"The browser is in use by {', '.join(others)}. Close only your own tabs.")
