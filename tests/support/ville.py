"""A sandbox's ville, as a test sees it through `tmv`."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from tests.support import captures
from tests.support.sandbox import Sandbox
from tests.support.waiting import PATIENCE_SECONDS, wait_for

DEFAULT_TEAM = ("boss=claude", "ann=claude:tab", "bob=codex:tab")


class Ville:
    def __init__(self, sandbox: Sandbox, *agents: str) -> None:
        """Makes it with `tmv new`. Each agent is NAME=KIND[:PLACE]."""
        self.sandbox = sandbox
        sandbox.tmv("new", "--yes", *(f"--agent={agent}" for agent in agents or DEFAULT_TEAM))
        self.folder = sandbox.project / ".tomville"
        self.settings_file = self.folder / "ville.toml"
        self.store_file = self.folder / "state/ville.db"

    @property
    def private(self) -> Path:
        return Path(self.sandbox.json("config", "path")["private"])

    def up(self, *args: str, **options: Any) -> dict[str, dict[str, Any]]:
        """What `tmv up` reports, by agent."""
        return {agent["name"]: agent for agent in self.sandbox.json("up", *args, **options)["agents"]}

    def agent(self, name: str) -> dict[str, Any]:
        return next(agent for agent in self.sandbox.json("status")["agents"] if agent["name"] == name)

    def pane(self, name: str) -> str:
        return self.agent(name)["pane_id"]

    def pid(self, name: str) -> int:
        return int(self.sandbox.tmux("display-message", "-p", "-t", self.pane(name), "#{pane_pid}"))

    def wait_for_agent(self, name: str, timeout: float = PATIENCE_SECONDS, **wanted: Any) -> dict[str, Any]:
        """Until each named field has that value, or one of a tuple of them."""
        __tracebackhide__ = True
        return wait_for(lambda: self.agent(name), timeout, f"{name} to be {wanted}", until=_matches(wanted))

    def wait_until_settled(self, *names: str) -> None:
        """Until these agents have had their mail and ended their turn."""
        __tracebackhide__ = True
        for name in names:
            self.wait_for_agent(name, 90, status=("idle", "done"), unread=0)

    def send(self, target: str, text: str, *args: str) -> dict[str, Any]:
        return self.sandbox.json("send", target, text, *args)

    def message(self, sent: dict[str, Any]) -> dict[str, Any]:
        """A sent message as it is now."""
        history = self.sandbox.json("conversation", sent["to"], "--limit", "0")
        return next(message for message in history if message["id"] == sent["id"])

    def wait_for_message(self, sent: dict[str, Any], timeout: float = 60, **wanted: Any) -> dict[str, Any]:
        __tracebackhide__ = True
        return wait_for(
            lambda: self.message(sent), timeout, f"{sent['id']}: {wanted}", until=_matches(wanted)
        )

    def needs(self) -> list[tuple[str, str]]:
        """The kind and the agent of each entry in Needs you."""
        return [(need["kind"], need["agent"]) for need in self.sandbox.json("status")["needs_you"]]

    def sql(self, statement: str, *values: object) -> list[Any]:
        """Goes straight to the store, as an agent in a sandbox can."""
        with closing(sqlite3.connect(self.store_file, timeout=PATIENCE_SECONDS)) as store, store:
            return store.execute(statement, values).fetchall()

    def events(self, kind: str = "") -> list[dict[str, Any]]:
        lines = self.sandbox.tmv("log", "--json", "--since", "0").stdout.splitlines()
        return [event for event in map(json.loads, lines) if event["type"].startswith(kind)]

    def hook(
        self, name: str, capture: str, *, kind: str = "claude", pid: int | None = None, **changes: Any
    ) -> str:
        """Sends a captured payload as this agent's hook would, and returns the reply."""
        payload = captures.payload(
            kind, capture, **{"cwd": str(self.sandbox.project), "session_id": f"talk-{name}"} | changes
        )
        env = {"TOMVILLE_AGENT": name, "CLAUDE_PID": str(pid) if pid else None}
        return self.sandbox.tmv("hook", kind, stdin=json.dumps(payload), env=env).stdout


def _matches(wanted: dict[str, Any]) -> Any:
    allowed = {key: value if isinstance(value, tuple) else (value,) for key, value in wanted.items()}
    return lambda found: all(found[key] in values for key, values in allowed.items())
