"""What the doctor says of the browser."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.browser import chromium, programs
from tomville.apps.browser.places import Places

_SECTION = "Browser"


def check(ctx: Context) -> Iterator[Finding]:
    places = Places(ctx.ville)
    if not ctx.settings["apps.browser"]:
        return
    if not places.folder.exists():
        yield Finding(_SECTION, "ok", "not set up (optional: tmv browser init)")
        return
    for find in (programs.driver, lambda: programs.chromium(places)):
        try:
            yield Finding(_SECTION, "ok", find())
        except programs.Missing as missing:
            yield Finding(_SECTION, "warning", missing.cause, missing.fix)
    if browser := chromium.running(places):
        yield Finding(_SECTION, "ok", f"running (process {browser.process.pid})")
