"""Hooks that ask the owner something, as real processes with captured payloads."""

import json
import subprocess
from typing import Any

from tests.support import captures
from tests.support.ville import Ville
from tests.support.waiting import PATIENCE_SECONDS, wait_for


class Asking:
    """One `tmv hook` process, and the request that it opened."""

    def __init__(
        self, ville: Ville, name: str, capture: str, *, kind: str = "claude", **changes: Any
    ) -> None:
        self._sandbox = sandbox = ville.sandbox
        known = {request["id"] for request in sandbox.json("request", "list", "--all")}
        place = {"cwd": str(sandbox.project), "session_id": f"talk-{name}"}
        payload = sandbox.root / f"payload-{len(known)}.json"
        payload.write_text(json.dumps(captures.payload(kind, capture, **place | changes)))
        with payload.open() as stdin:
            self.process: subprocess.Popen[str] = sandbox.spawn(
                sandbox.scripts / "tmv", "hook", kind, env={"TOMVILLE_AGENT": name}, stdin=stdin
            )
        opened = wait_for(
            lambda: [each for each in sandbox.json("request", "list", "--all") if each["id"] not in known],
            what=f"{name}'s request",
        )
        self.id: str = opened[0]["id"]

    @property
    def request(self) -> dict[str, Any]:
        return self._sandbox.json("request", "show", self.id)

    def decision(self) -> dict[str, Any] | None:
        """Waits for the hook to end, and returns what it told its agent."""
        output, _ = self.process.communicate(timeout=PATIENCE_SECONDS)
        assert self.process.returncode == 0
        return json.loads(output)["hookSpecificOutput"]["decision"] if output else None

    def wait_until(self, state: str) -> dict[str, Any]:
        __tracebackhide__ = True
        return wait_for(
            lambda: self.request, what=f"it to be {state}", until=lambda now: now["state"] == state
        )


def wait_for_request(ville: Ville, agent: str, timeout: float = 60) -> dict[str, Any]:
    """This agent's oldest open request, once it has one."""
    return wait_for(
        lambda: next(
            (each for each in ville.sandbox.json("request", "list") if each["agent"] == agent), None
        ),
        timeout,
        f"a request from {agent}",
    )


def wait_for_state(ville: Ville, request: dict[str, Any], state: str) -> dict[str, Any]:
    __tracebackhide__ = True
    return wait_for(
        lambda: ville.sandbox.json("request", "show", request["id"]),
        what=f"{request['summary']} to be {state}",
        until=lambda now: now["state"] == state,
    )
