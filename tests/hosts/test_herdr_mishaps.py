"""herdr changes or goes away between two calls that belong together."""

import pytest

from tests.support.ville import Ville
from tomville.hosts import herdr as herdr_host
from tomville.hosts.herdr import Herdr
from tomville.hosts.panes import PaneRefused

# Claude Code gets it in two pastes, and then the Enter.
TEXT = "one\ntwo\nthree"


@pytest.fixture
def herdr(herdr_site):
    return herdr_site.fake


@pytest.fixture
def host(herdr):
    return Herdr(str(herdr.socket_path))


def start_by_hand(herdr, herdr_site):
    pane = herdr.open_pane()
    herdr.run(pane, herdr_site.by_hand_command())
    herdr.wait_for_status(pane, "idle")
    return pane


@pytest.mark.parametrize("carried_out", [False, True])
@pytest.mark.parametrize("step", ["first paste", "second paste", "enter"])
def test_a_message_arrives_once_though_herdr_hangs_up_on_a_step(
    sandbox, fake_agents, herdr, step, carried_out
):
    ville, boss = Ville(sandbox, "boss=claude"), fake_agents["boss"]
    ville.up("--no-office")
    ville.wait_until_settled("boss")
    earlier = len(herdr.sent("pane.send_input"))
    skip = ["first paste", "second paste", "enter"].index(step)
    herdr.hang_up_on("pane.send_input", carried_out=carried_out, skip=skip)

    ville.wait_for_message(ville.send("boss", TEXT), state="delivered")

    (prompt,) = boss.prompts[1:]
    assert [prompt.count(word) for word in TEXT.split()] == [1, 1, 1]
    assert (boss.draft, len(herdr.sent("pane.send_input")) - earlier) == ("", 3 if carried_out else 4)


def test_what_never_reached_herdr_is_refused_and_so_can_be_sent_again(
    fake_agents, herdr, herdr_site, host, monkeypatch
):
    start_by_hand(herdr, herdr_site)
    (occupant,) = host.occupants()
    call = herdr_host.call

    def stop_before_the_prompt(server, method, **params):
        if method == "agent.prompt":
            herdr.stop()
        return call(server, method, **params)

    monkeypatch.setattr(herdr_host, "call", stop_before_the_prompt)
    with pytest.raises(PaneRefused, match="does not answer"):
        host.prompt(occupant.pane, "hello")


def test_a_pane_that_gets_its_shell_amid_a_look_is_not_shown_under_its_old_address(
    fake_agents, herdr, herdr_site, host
):
    pane = start_by_hand(herdr, herdr_site)
    herdr.report_conversation(pane, "0e9d5a52-5c0b-4a7e-9d1c-3f6f1b6f2a10")
    herdr.restart(keep_processes=False)
    (waiting,) = host.occupants()

    herdr.before_next("agent.list", lambda: herdr.resume(pane, herdr_site.by_hand_command()))
    assert host.look([waiting.pane], [waiting.pane]) == {}

    (resumed,) = host.occupants()
    assert resumed.pane != waiting.pane
    assert host.look([resumed.pane], [resumed.pane])[resumed.pane].handle == pane
