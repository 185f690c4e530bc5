"""A machine can describe its requests in any way, and every surface must still show them."""

import json
import random
import re

from tests.tui.viewer import Viewer
from tomville.apps.agents import elsewhere
from tomville.apps.machines import calls, records
from tomville.apps.requests import actions, ledger, relaying
from tomville.phone import cards

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e\ud800"
CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\ud800]")
ODD = [None, True, -1, 1e400, "", "x" * 300, ESCAPES, [], [[]], [{}], {}, [{"options": [7, {}]}]]
TOOLS = ["", "Bash", "Edit", "Write", "apply_patch", "ExitPlanMode", "AskUserQuestion", ESCAPES]
KEYS = ["command", "message", "plan", "questions", "file_path", "old_string", "content", ESCAPES]


def relayed(ville, monkeypatch, report):
    """Its address, once it has come."""
    need = {"kind": "request", "id": report["id"], "agent": "chief", "text": "", "held": True, "holds_up": 0}
    seen = elsewhere.link(ville.other, "server")["seen"]
    records.save(ville.other, "server", seen=seen | {"needs_you": [need | {"since": "2026-01-01T00:00:00Z"}]})
    report = {"agent": "chief", "state": "pending", "is_genuine": True, "held": True} | report
    monkeypatch.setattr(calls, "call", lambda *_, **__: {"requests": [report]})
    relaying.exchange(ville.other, ville.other.settings.machines["server"], [report["id"]])
    return f"{report['id']}@server"


def test_a_far_request_of_any_shape_is_plain_text_in_the_shell_the_office_and_the_phone(
    ville_of, monkeypatch
):
    ville, dice = ville_of(boss="working"), random.Random(0)
    ville.machine("server", chief="working")
    viewer = Viewer(ville, (80, 24))
    for number in range(30):
        report = {
            "id": f"{number:012x}",
            "kind": dice.choice(["permission", "plan", "question", "safety"]),
            "tool": dice.choice(TOOLS),
            "input": json.dumps({key: dice.choice(ODD) for key in dice.sample(KEYS, dice.randrange(6))}),
            **{key: dice.choice(ODD) for key in ("summary", "folder", "blocked_because", "age", "hold")},
        }
        address = relayed(ville, monkeypatch, report)
        shown = ville["owner"].do("request show", id=address)
        json.dumps(shown, allow_nan=False)
        cards.make(ville.other, ledger.find(ville.other, address))
        viewer.office.recheck()
        assert "chief@server" in viewer.open_next().screen
        assert CONTROLS.findall(actions._whole_text(shown) + viewer.screen) == [], report


def test_an_input_too_deep_to_lay_out_cannot_be_allowed(ville_of, monkeypatch):
    ville = ville_of(boss="working")
    ville.machine("server", chief="working")
    report = {"id": "0" * 12, "tool": "Bash", "input": '{"command": ' + "[" * 150 + "]" * 150 + "}"}
    shown = ville["owner"].do("request show", id=relayed(ville, monkeypatch, report))
    assert [choice["action"] for choice in shown["choices"]] == ["deny"]
