"""Weighs what an agent's screen shows against what its hooks last said.

Hooks lead. But Esc, a "No" at a dialog and an API error fire none, and some agents have no hooks at all.
"""

from typing import NamedTuple

from tomville.apps.agents.presence import BETWEEN_TURNS, HOLDING, Status
from tomville.runtimes.screens import Reading
from tomville.store.database import Row

# How long the screen may lag behind a hook.
_LAG_SECONDS = 1.5
# A working agent's screen moves. A sub-agent's may not, and its dialog may be held back by a hook.
_STILL_SECONDS = 0.9
_STILL_WITH_SUBAGENTS_SECONDS = 30


class Sighting(NamedTuple):
    reading: Reading
    # How long the screen has shown exactly this.
    still_for: float
    # Whether a dialog has been on it since the agent was last reported blocked.
    saw_dialog: bool


def corrected(agent: Row, sighting: Sighting, report_age: float) -> tuple[Status, str] | None:
    """The status and detail to record instead, if the screen proves the last report wrong."""
    state, status = sighting.reading.state, agent["status"]
    if agent["source"] == HOLDING or (agent["source"] == "hook" and report_age < _LAG_SECONDS):
        return None
    if state == "dialog":
        is_known = status == "blocked" and (
            agent["source"] == "hook" or agent["detail"] == sighting.reading.detail
        )
        return None if is_known else ("blocked", sighting.reading.detail)
    if state == "unknown":
        is_screens_word = not agent["heard"] or (status == "blocked" and agent["source"] != "hook")
        return ("unknown", "") if is_screens_word and status != "unknown" else None
    if status == "blocked" and agent["subagents"] and not sighting.saw_dialog:
        return None
    if state == "working" or (status == "blocked" and agent["subagents"]):
        return None if status == "working" else ("working", "")
    if status in BETWEEN_TURNS:
        return None
    if status == "working" and sighting.still_for < (
        _STILL_WITH_SUBAGENTS_SECONDS if agent["subagents"] else _STILL_SECONDS
    ):
        return None
    # With hooks, a turn that ended well would have said so. This one was interrupted.
    return ("done" if status == "working" and not agent["heard"] else "idle"), ""
