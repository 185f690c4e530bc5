"""When the screen overrules the last report."""

import pytest

from tomville.apps.agents.corrections import Sighting, corrected
from tomville.runtimes.screens import Reading

AGENT = {"status": "working", "source": "hook", "detail": "", "heard": True, "subagents": 0}
CASES = {
    "Esc": ({}, "ready", {}, "idle"),
    "a silent tool": ({}, "working", {"still_for": 600}, None),
    "a screen that lags behind its hook": ({}, "ready", {"age": 0.5}, None),
    "an answer that is still streaming": ({}, "ready", {"still_for": 0}, None),
    "a screen that cannot be read": ({}, "unknown", {}, None),
    "a quiet sub-agent": ({"subagents": 1}, "ready", {}, None),
    "a sub-agent that was killed": ({"subagents": 1}, "ready", {"still_for": 60}, "idle"),
    "No at a dialog": ({"status": "blocked"}, "ready", {}, "idle"),
    "Yes at a dialog": ({"status": "blocked"}, "working", {}, "working"),
    "a held request": ({"status": "blocked", "source": "request"}, "working", {}, None),
    "a sub-agent's dialog to come": ({"status": "blocked", "subagents": 1}, "ready", {}, None),
    "a sub-agent's dialog answered": (
        {"status": "blocked", "subagents": 1},
        "ready",
        {"saw": True},
        "working",
    ),
    "a dialog that fired no hook": ({"status": "idle"}, "dialog", {}, "blocked"),
    "a result not picked up": ({"status": "done"}, "ready", {}, None),
    "a turn's end with no hooks": ({"source": "screen", "heard": False}, "ready", {}, "done"),
    "an unreadable screen with no hooks": ({"source": "screen", "heard": False}, "unknown", {}, "unknown"),
}


@pytest.mark.parametrize(("agent", "shown", "circumstances", "status"), CASES.values(), ids=CASES)
def test_the_screen_corrects_only_what_it_proves_wrong(agent, shown, circumstances, status):
    sighting = Sighting(Reading(shown), circumstances.get("still_for", 2), circumstances.get("saw", False))

    verdict = corrected(AGENT | agent, sighting, circumstances.get("age", 10))

    assert (verdict and verdict[0]) == status
