"""Finds Chromium and agent-browser."""

import shutil
import sys

from tomville.apps.browser.places import Places
from tomville.base.errors import Problem
from tomville.base.files import read_record

INSTALL_DRIVER = "npm install -g agent-browser"
INSTALL_CHROMIUM = (
    "brew install --cask google-chrome" if sys.platform == "darwin" else "sudo apt install chromium"
)

_CHROMIUMS = (
    *("chromium", "google-chrome", "google-chrome-stable", "chromium-browser"),
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


class Missing(Problem):
    def __init__(self, cause: str, fix: str) -> None:
        super().__init__("not_installed", f"{cause}. Run: {fix}")
        self.cause = cause
        self.fix = fix


def driver() -> str:
    if found := shutil.which("agent-browser"):
        return found
    raise Missing("agent-browser is not installed", INSTALL_DRIVER)


def chromium(places: Places) -> str:
    chosen = read_record(places.choices).get("chromium")
    if found := next(filter(None, map(shutil.which, [chosen] if chosen else _CHROMIUMS)), None):
        return found
    if chosen:
        raise Missing(f"The chosen browser, {chosen}, is gone", "tmv browser init --chromium PROGRAM")
    raise Missing("Neither Chromium nor Chrome is installed", INSTALL_CHROMIUM)
