"""Runs agent-browser. Each tab has a session of its own that is pinned to it, so no step can stray."""

import json
import subprocess
from collections.abc import Container
from contextlib import suppress
from typing import Any

from tomville.apps.browser import programs
from tomville.apps.browser.chromium import Chromium, Page
from tomville.apps.browser.places import Places
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.base.processes import Process, identify
from tomville.base.text import one_line

Command = list[str]
Result = dict[str, Any]

_PATIENCE_SECONDS = 80
_SETTINGS_FILE = "driver.json"


def end_sessions(places: Places, *, sparing: Container[str] = ()) -> None:
    """A session is a process, which outlives its tab and its browser."""
    for record in places.run.glob("*.session"):
        if record.stem not in sparing:
            Process(**read_record(record)).end()
            record.unlink()


class Driver:
    def __init__(self, places: Places, browser: Chromium, page: Page, *, only_looks: bool) -> None:
        self._places = places
        self._browser = browser
        self._page = page
        self._only_looks = only_looks

    def attach(self) -> None:
        record = self._places.run / f"{self._page.id}.session"
        if not (record.exists() and Process(**read_record(record)).is_alive()):
            write_record(self._places.run / _SETTINGS_FILE, {})
            # Pinned from its first call, a session would open one more tab for itself.
            self._batch([["tab", self._page.target]])
            write_record(record, identify(int(record.with_suffix(".pid").read_text()))._asdict())
            # Each session offers the page's picture and input on a port of its own.
            with suppress(Problem):
                self.run(["stream", "disable"])

    def run(self, *commands: Command) -> list[Result]:
        return self._batch(list(commands), "--pin-tab")

    def answer_dialog(self, *, accept: bool) -> Result | None:
        """An open `confirm` or `prompt` would hold up every later step."""
        dialog = self.run(["dialog", "status"])[0]
        if not dialog["hasDialog"]:
            return None
        if self._only_looks:
            raise Problem(
                "busy", f"The tab {self._page.id} is not yours, and waits for an answer to its page."
            )
        self.run(["dialog", "accept" if accept else "dismiss"])
        return {"text": one_line(dialog["message"], 500), "accepted": accept}

    def await_loading(self) -> None:
        """Chromium holds a script back for the next page, but only once the tab has set out for it."""
        # A form is sent from the page's queue of tasks, which a script of ours would overtake.
        # Not a timer, which never fires where scripts are off. It fails there, or if the page goes first.
        with suppress(Problem):
            self.run(["eval", "scheduler.postTask(() => {})"])
        self.run(["wait", "--fn", "document.readyState != 'loading'"])

    def _batch(self, commands: list[Command], *options: str) -> list[Result]:
        """The commands go by stdin, where no process list shows them and no text is taken for an option."""
        session = ["--config", _SETTINGS_FILE, "--session", self._page.id, "--cdp", str(self._browser.port)]
        argv = [programs.driver(), *session, *options, "--json", "batch", "--bail", "--omit-command"]
        inherited = environment.without_identity()
        env = {name: value for name, value in inherited.items() if not name.startswith("AGENT_BROWSER_")}
        # Relative, because the whole path may be too long for a socket.
        env |= {"AGENT_BROWSER_SOCKET_DIR": ".", "AGENT_BROWSER_NO_VERSION_CHECK": "1"}
        try:
            done = subprocess.run(
                argv,
                input=json.dumps(commands).encode(),
                capture_output=True,
                cwd=self._places.run,
                env=env,
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Problem("timeout", f"The page did not answer within {_PATIENCE_SECONDS} seconds.") from None
        try:
            rows = json.loads(done.stdout)
        except ValueError:
            said = one_line((done.stderr or done.stdout).decode(errors="replace"), 400)
            raise Problem("browser_failed", f"agent-browser failed: {said}") from None
        # A failure to connect is one object in place of the list.
        for row in rows if isinstance(rows, list) else [rows]:
            if row.get("code") == "tab_gone":
                raise Problem("no_tab", f"The tab {self._page.id} was closed meanwhile.")
            if not row.get("success"):
                raise Problem("step_failed", one_line(str(row.get("error")), 400))
        return [row["result"] for row in rows]
