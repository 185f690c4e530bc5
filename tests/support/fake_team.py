"""A ville whose agents are fakes, started in tmux."""

from tests.support.fake_control import FakeAgents
from tests.support.sandbox import Sandbox
from tests.support.ville import Ville


def start_fakes(sandbox: Sandbox, fake_agents: FakeAgents, *names: str) -> Ville:
    """Returns once each has had its first message. The keys that brought it are forgotten."""
    ville = Ville(sandbox, *(f"{name}=claude:tab" for name in names))
    sandbox.tmv("config", "set", "poll_seconds", "0.3")
    ville.up("--no-office")
    ville.wait_until_settled(*names)
    for name in names:
        fake_agents[name].wait_until("idle")
        fake_agents[name].forget_keys()
    return ville
