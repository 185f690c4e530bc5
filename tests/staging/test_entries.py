from typing import get_args

import pytest

from tomville.apps.requests.ledger import Outcome
from tomville.staging.entries import entry_for

SAID = {
    "allowed": "ann was allowed",
    "denied": "ann was denied",
    "answered": "ann was answered",
    "answered_in_terminal": "ann was answered at its terminal",
    "handed_back": "ann now asks at its terminal",
    "timed_out": "ann got no answer in time",
    "cancelled": "ann no longer asks",
}


@pytest.mark.parametrize("state", get_args(Outcome))
def test_a_request_s_outcome_does_not_read_as_its_agent_s_own_decision(state):
    settled = {"type": "request.settled", "time": "2026-01-01T10:00:00Z", "agent": "ann", "state": state}
    listed = entry_for(settled | {"text": f"{state.replace('_', ' ')}: Bash: make (Not now)"})
    assert listed.text == f"{SAID[state]}: Bash: make (Not now)"
