"""Two villes that a real sshd joins, seen from the office in a real tmux."""

import re

from tests.support.counterparts import require
from tests.support.fake_control import FakeAgents
from tests.support.sshd import Far
from tests.support.ville import Ville


def test_a_far_team_is_started_written_to_visited_and_lost(sandbox):
    require("tmux")
    Ville(sandbox, "boss=claude")
    with Far("chief=claude") as far:
        FakeAgents(far.sandbox)
        far.link_from(sandbox)
        pane = sandbox.open_pane("tmv", size=(140, 40))

        def sees(pattern):
            return sandbox.wait_for(
                lambda: sandbox.screen(pane), 90, pattern, until=lambda shown: re.search(pattern, shown)
            )

        sees("@server ● 0 working")
        sandbox.press(pane, "r")
        sees("▸@server")
        sandbox.press(pane, "u")
        sees(r"chief@server ★ +(○ idle|✓ done)")
        sandbox.type(pane, "pHello from afar\r")
        far.sandbox.wait_for_screen(far.ville.pane("chief"), "Hello from afar", 60)

        sandbox.press(pane, "Tab", "Enter")
        sees(r"(?s)^(?!.*TOMVILLE).*Hello from afar")
        far.sandbox.tmux("detach-client")
        sees("▸@server")

        far.sshd.stall()
        sandbox.press(pane, "Enter")
        sees(r"(?s)Ctrl-C gives up\)\s*$")
        sandbox.press(pane, "C-c")
        sees("▸@server")

        far.sshd.cut()
        sees(r"No link to server since \d\d:\d\d")
        sandbox.type(pane, "pStill there?\r")
        sees("1 message queued")
        sandbox.press(pane, "Enter")
        sees(r"(?s)Connection (closed|reset) by.*Press Enter to go back")
        sandbox.press(pane, "Enter")
        far.sshd.restore()
        far.sandbox.wait_for_screen(far.ville.pane("chief"), "Still there?", 90)
        sees("@server ● . working")
