"""Starts and stops the ville's Chromium, and keeps its tabs through its debugging port."""

import json
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from tomville.apps.browser import programs
from tomville.apps.browser.places import Places
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.base.processes import Process, identify
from tomville.base.text import one_line

BLANK = "about:blank"

_PATIENCE_SECONDS = 60
_SETTLE_SECONDS = 15
_FLAGS = (
    # A free port, on loopback only.
    "--remote-debugging-port=0",
    # Keeps the cookies that have no date, as many logins do.
    "--restore-last-session",
    *("--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    # A keyring would stop an unattended start with a dialog.
    *("--password-store=basic", "--use-mock-keychain"),
    "--window-size=1280,900",
)


class Page(NamedTuple):
    target: str
    url: str
    title: str

    @property
    def id(self) -> str:
        return self.target[:6].lower()


class Chromium(NamedTuple):
    process: Process
    port: int
    has_window: bool

    def pages(self) -> list[Page]:
        listed = json.loads(self._ask("list"))
        return [_page(each) for each in listed if each["type"] == "page"]

    def as_it_is_now(self, page: Page) -> Page:
        """A tab has no address while it waits for its next page. One that is gone is given as it was."""

        def latest() -> Page:
            return next((each for each in self.pages() if each.target == page.target), page)

        _await(lambda: latest().url, _SETTLE_SECONDS)
        return latest()

    def open_page(self) -> Page:
        return _page(json.loads(self._ask(f"new?{BLANK}")))

    def bring_forward(self, page: Page) -> None:
        self._ask(f"activate/{page.target}")

    def close_page(self, page: Page) -> None:
        # A window quits with its last tab.
        if len(self.pages()) == 1:
            self.open_page()
        self._ask(f"close/{page.target}")
        _await(lambda: all(page.target != other.target for other in self.pages()), _SETTLE_SECONDS)

    def _ask(self, path: str) -> bytes:
        from http.client import HTTPConnection, HTTPException

        try:
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=_PATIENCE_SECONDS)) as connection:
                connection.request("PUT", f"/json/{path}")
                return connection.getresponse().read()
        except (OSError, HTTPException) as error:
            raise Problem(
                "browser_failed",
                f"Chromium does not answer ({error}). Run `tmv browser stop`, then try again.",
            ) from None


def running(places: Places) -> Chromium | None:
    record = read_record(places.process)
    if record and (process := Process(*record["process"])).is_alive():
        return Chromium(process, record["port"], record["has_window"])
    return None


def has_display() -> bool:
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def start(places: Places, *, with_window: bool) -> Chromium:
    program = programs.chromium(places)
    port_file = places.profile / "DevToolsActivePort"
    port_file.unlink(missing_ok=True)
    # Last time's tabs would come back as nobody's, more of them with each start.
    for folder in (places.run, *places.profile.glob("Default/Sessions*")):
        shutil.rmtree(folder, ignore_errors=True)
    places.profile.mkdir(mode=0o700, exist_ok=True)
    flags = [*_FLAGS, f"--user-data-dir={places.profile}"]
    flags += ["--headless"] * (not with_window) + ["--no-sandbox"] * (os.geteuid() == 0)
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, str(places.log), os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o600),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    env = environment.without_identity()
    pid = os.posix_spawn(program, [program, *flags, BLANK], env, file_actions=streams, setpgroup=0)
    process = identify(pid)

    def port() -> str:
        return port_file.read_text().partition("\n")[0] if port_file.exists() else ""

    try:
        _await(lambda: port() or os.waitpid(pid, os.WNOHANG)[0], _PATIENCE_SECONDS)
        if not port():
            said = one_line(places.log.read_text(errors="replace")[-400:]) or "it gave no reason"
            raise Problem("browser_failed", f"{program} did not start: {said}")
        started = Chromium(process, int(port()), with_window)
        write_record(places.process, started._asdict())
    except BaseException:
        # Left running without a record, it would hold the profile against every later start.
        process.end()
        raise
    return started


def stop(browser: Chromium) -> None:
    # After SIGTERM it quits in haste, and loses the cookies of the last half minute.
    with suppress(ProcessLookupError):
        os.kill(browser.process.pid, signal.SIGINT)
    _await(lambda: not browser.process.is_alive(), _SETTLE_SECONDS)
    browser.process.end()


def _page(listed: dict[str, Any]) -> Page:
    from html import unescape

    return Page(listed["id"], one_line(listed["url"], 2000), one_line(unescape(listed["title"]), 200))


def _await(is_so: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not is_so() and time.monotonic() < deadline:
        time.sleep(0.05)
